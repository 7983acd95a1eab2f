/* Joins a scan to its loop:

     again:  if the counted tests allow only a few more iterations, go to the original loop
             run `patience` iterations of a copy without those tests
             scan, and step over the quiet iterations (or do their work, in a loop without exits)
             if only an exit can have stopped the scan, go to the original loop; else go again

   Most searches end within the first few iterations, and never meet the vector code. */
#include "emit/body.h"
#include "emit/build.h"
#include "passes/search/search.h"

/* A scan costs about as much as this many scalar iterations. */
enum { SCAN_COST = 12, GREATEST_PATIENCE = 1024 };

typedef struct {
  Search *search;
  Context *context;
  LoopBody body;
  ValueList variables; /* The state with which the original loop goes on. */
  LLVMBasicBlockRef finish;
} Rewrite;

/* Whether the test's count is known before any iteration has run, whichever paths they take. */
static bool is_known_ahead(Search *search, const Test *test) {
  return test->kind == TEST_COUNT && SAFE(!form_of(search, test->condition).sources);
}

static void write_variables(const Rewrite *rewrite, ValueList state) {
  FOR_EACH (value, state)
    build_set(rewrite->context, rewrite->variables.items[value_index], value);
}

static void finish_if(const Rewrite *rewrite, LLVMValueRef condition, ValueList state) {
  write_variables(rewrite, state);
  if (!condition) {
    LLVMBuildBr(rewrite->context->builder, rewrite->finish);
    return;
  }
  LLVMBasicBlockRef next = new_block(rewrite->context, "search");
  build_branch(rewrite->context, condition, ODDS_LIKELY, rewrite->finish, next);
  build_at_end(rewrite->context, next);
}

static void finish_if_short(const Rewrite *rewrite, ValueList state, LLVMValueRef patience) {
  Search *search = rewrite->search;
  Context *context = rewrite->context;
  Scalars scalars = scalars_at(search, state, NULL);
  LLVMValueRef limit = NULL;
  FOR_EACH (test, search->tests) {
    test.time = 0;
    if (is_known_ahead(search, &test))
      limit = build_lesser(context, limit, build_test_limit(&scalars, &test));
  }
  LLVMValueRef least = LLVMBuildAdd(context->builder, patience,
                                    constant_i64(context, SCAN_COST / search->copies), "");
  if (limit)
    finish_if(rewrite, LLVMBuildICmp(context->builder, LLVMIntULT, limit, least, ""), state);
}

static void pass_known_tests(const Rewrite *rewrite, const Map *trip) {
  FOR_EACH (test, rewrite->search->tests)
    if (is_known_ahead(rewrite->search, &test))
      LLVMReplaceAllUsesWith(copy_of(trip, test.condition),
                             constant_of(LLVMTypeOf(test.condition), test.stays_if));
}

static void remove_exits(const Rewrite *rewrite, const Map *trip) {
  Context *context = rewrite->context;
  Search *search = rewrite->search;
  LLVMBasicBlockRef open = LLVMGetInsertBlock(context->builder);
  FOR_EACH (block, search->blocks) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    LLVMBasicBlockRef copy = copy_of_block(trip, block), never = NULL;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
      if (stays_quiet(search, block, LLVMGetSuccessor(branch, i)))
        continue;
      LLVMValueRef copied = LLVMGetBasicBlockTerminator(copy);
      if (LLVMIsABranchInst(branch)) {
        fold_branch(context, copied, !i);
        break;
      }
      if (!never) {
        never = new_block(context, "never");
        build_at_end(context, never);
        LLVMBuildUnreachable(context->builder);
      }
      remove_incoming(LLVMGetSuccessor(copied, i), copy);
      LLVMSetSuccessor(copied, i, never);
    }
  }
  build_at_end(context, open);
}

/* Runs `count` iterations, at least one. Returns the latch's branch. */
static LLVMValueRef run_iterations(const Rewrite *rewrite, ValueList *state, LLVMValueRef count,
                                   bool all_quiet) {
  Context *context = rewrite->context;
  ValueList first = *state, counted = LIST_COPY(context->arena, *state);
  LIST_PUSH(context->arena, counted, count);
  Repeat repeat = begin_repeat(context, &counted);
  *state = LIST_COPY(context->arena, counted);
  LLVMValueRef left = state->items[--state->count];
  Map trip = copy_trip(&rewrite->body, state, NULL);
  left = LLVMBuildSub(context->builder, left, constant_i64(context, 1), "");
  counted = LIST_COPY(context->arena, *state);
  LIST_PUSH(context->arena, counted, left);
  LLVMValueRef branch =
      end_repeat(context, &repeat, counted, LLVMBuildIsNotNull(context->builder, left, ""));
  if (all_quiet)
    remove_exits(rewrite, &trip);
  else
    pass_known_tests(rewrite, &trip);
  /* Computed afresh, the inductions do not tie later code to this loop's registers. */
  FOR_EACH (value, first) {
    const Variable *variable = &rewrite->search->variables.items[value_index];
    if (variable->role == ROLE_INDUCTION && SAFE(!variable->form.sources))
      state->items[value_index] = build_advance(context, value, variable->form.step, count);
  }
  return branch;
}

static ValueList read_variables(const Rewrite *rewrite) {
  ValueList state = {0};
  FOR_EACH (variable, rewrite->variables)
    LIST_PUSH(rewrite->context->arena, state, build_get(rewrite->context, variable));
  return state;
}

static void do_work(const Rewrite *rewrite, ValueList *state, LLVMValueRef count) {
  Context *context = rewrite->context;
  write_variables(rewrite, *state);
  Branch branch = begin_if(context, LLVMBuildIsNotNull(context->builder, count, ""), ODDS_LIKELY);
  LLVMValueRef latch = run_iterations(rewrite, state, count, true);
  mark_done(latch);
  /* One vector a trip keeps up with the scan, in far less code. */
  LoopxAddLoopOption(latch, "llvm.loop.interleave.count", 1);
  LoopxAddLoopOption(latch, "llvm.loop.unroll.disable", -1);
  write_variables(rewrite, *state);
  end_if(context, &branch);
  *state = read_variables(rewrite);
}

static void step_over(const Rewrite *rewrite, ValueList *state, LLVMValueRef count) {
  Search *search = rewrite->search;
  Context *context = rewrite->context;
  Scalars last = scalars_at(search, *state,
                            LLVMBuildSub(context->builder, count, constant_i64(context, 1), ""));
  *state = LIST_COPY(context->arena, *state);
  FOR_EACH (variable, search->variables) {
    LLVMValueRef *value = &state->items[variable_index];
    if (variable.role == ROLE_INDUCTION)
      *value = build_advance(context, *value, variable.form.step, count);
    if (variable.role == ROLE_CARRIED)
      *value = build_scalar(&last, variable.next, 0);
  }
}

/* Returns how many iterations were skipped. */
static LLVMValueRef skip_ahead(const Rewrite *rewrite, ValueList *state) {
  Search *search = rewrite->search;
  Context *context = rewrite->context;
  Scalars scalars =
      scalars_at(search, *state, search->looks_back ? constant_i64(context, -1) : NULL);
  LLVMValueRef count = LLVMBuildUDiv(context->builder, build_scan(&scalars),
                                     constant_i64(context, search->copies), "");
  if (search->looks_back)
    PRECAUTION(
        count = build_binary_intrinsic(context, "llvm.usub.sat", count, constant_i64(context, 1)));
  if (search->has_work)
    do_work(rewrite, state, count);
  else
    step_over(rewrite, state, count);
  return count;
}

/* After a long skip the scalar loop runs the event alone. After a short one it runs for longer each
   time, so frequent events cost next to nothing. Work goes on in whole vectors. */
static LLVMValueRef build_patience(const Rewrite *rewrite, LLVMValueRef patience,
                                   LLVMValueRef skipped, unsigned prefix) {
  Context *context = rewrite->context;
  LLVMBuilderRef builder = context->builder;
  const Search *search = rewrite->search;
  LLVMValueRef longer = LLVMBuildAdd(builder, LLVMBuildAdd(builder, patience, patience, ""),
                                     constant_i64(context, prefix), "");
  return LLVMBuildSelect(
      builder,
      LLVMBuildICmp(builder, LLVMIntUGE, skipped, constant_i64(context, WORTHWHILE_SKIP), ""),
      constant_i64(context, search->has_work ? prefix : 1U + search->looks_back),
      build_lesser(context, longer, constant_i64(context, GREATEST_PATIENCE)), "");
}

static void search_repeatedly(const Rewrite *rewrite, ValueList state, unsigned prefix) {
  Context *context = rewrite->context;
  write_variables(rewrite, state);
  LLVMValueRef patience_variable =
      build_variable(context, LLVMInt64TypeInContext(context->llvm), constant_i64(context, prefix));
  LLVMBasicBlockRef again = new_block(context, "search.again");
  LLVMBuildBr(context->builder, again);
  build_at_end(context, again);
  state = read_variables(rewrite);
  LLVMValueRef patience = build_get(context, patience_variable);
  finish_if_short(rewrite, state, patience);
  mark_finished(run_iterations(rewrite, &state, patience, false));
  LLVMValueRef skipped = skip_ahead(rewrite, &state);
  build_set(context, patience_variable, build_patience(rewrite, patience, skipped, prefix));
  write_variables(rewrite, state);
  mark_finished(LLVMBuildBr(context->builder, again));
}

static void search_once(const Rewrite *rewrite, ValueList state, unsigned prefix) {
  LLVMValueRef patience = constant_i64(rewrite->context, prefix);
  finish_if_short(rewrite, state, patience);
  mark_finished(run_iterations(rewrite, &state, patience, false));
  skip_ahead(rewrite, &state);
  finish_if(rewrite, NULL, state);
}

void rewrite_search(Search *search, unsigned prefix) {
  Context *context = search->context;
  Rewrite rewrite = {search, context, .body = read_body(context, search->loop)};
  ValueList state = open_entry(&rewrite.body);
  FOR_EACH (value, state)
    LIST_PUSH(context->arena, rewrite.variables, build_variable(context, LLVMTypeOf(value), NULL));
  rewrite.finish = new_block(context, "search.finish");
  if (search->has_events || search->has_work)
    search_repeatedly(&rewrite, state, prefix);
  else
    search_once(&rewrite, state, prefix);
  build_at_end(context, rewrite.finish);
  enter_original(&rewrite.body, read_variables(&rewrite));
  mark_finished(LLVMGetBasicBlockTerminator(search->latch));
}
