/* loopx-parallel: runs independent iterations on several cores, through OpenMP.

     clang -O3 -fopenmp -fpass-plugin=libloopx.so -mllvm -loopx-parallel
     opt -load-pass-plugin=libloopx.so -passes='sroa,loopx-parallel,loopx-nest'

   The nest is lowered as it stands, with each divided loop bounded by a thread's range. Neither
   that copy nor the original, which is the serial path, is marked done: the later passes optimise
   both. */
#include "analysis/pragma.h"
#include "emit/body.h"
#include "emit/build.h"
#include "loopx/glue/edit.h"
#include "loopx/glue/extract.h"
#include "nest/lift.h"
#include "nest/lower.h"
#include "nest/plan.h"
#include "nest/plan/cost.h"
#include "nest/range.h"
#include "passes/parallel/shares.h"
#include "passes/parallel/team.h"
#include "passes/pass.h"
#include "support/decision.h"
#include "version/copies.h"

#include <llvm-c/DebugInfo.h>

#define SERIAL_MARK "loopx.serial"

/* Of the nest's cycles: what one share must have, and what all must have together. */
#define LEAST_SHARE 0.05
#define LEAST_TOTAL 0.4

enum { WORK };
enum { INSTRUCTIONS_PER_SHARE = 80, MAX_PARENT_INSTRUCTIONS = 4000 };

/* Stand-ins in the tree, by which the places that the threads' code needs are found afterwards. */
typedef struct {
  LLVMValueRef entry, first, last;
} Anchors;

static LLVMValueRef new_anchor(Nest *nest, LLVMTypeRef type) {
  build_before(nest->context,
               LLVMGetBasicBlockTerminator(LoopxGetLoopPreheader(nest->loops.items[0])));
  return LLVMBuildFreeze(nest->context->builder, constant_of(type, 1), "");
}

/* Lowering freezes an anchor and joins it to other conditions. Null if it left the place out. */
static LLVMValueRef find_user(LLVMValueRef value, LLVMOpcode opcode) {
  while (value && opcode_of(value) != opcode)
    value = LLVMGetFirstUse(value) ? LLVMGetUser(LLVMGetFirstUse(value)) : NULL;
  return value;
}

static Poly end_of_range(Nest *nest, const Node *loop, Side side) {
  return bound_over(nest, loop, POLY(iterator, nest, loop->iterator), side);
}

/* Bounds the loop by a new symbol: the anchor, clamped to that end of the loop's range. */
static void bound_by_anchor(Nest *nest, Node *loop, Side side, LLVMValueRef anchor) {
  LLVMTypeRef type = index_type(nest);
  Poly end = end_of_range(nest, loop, side), counter = POLY(iterator, nest, loop->iterator);
  Expr *clamped =
      expr_operation(nest, LLVMCall, intrinsic_named(side == LEAST ? "llvm.smax" : "llvm.smin"),
                     type, expr_value(nest, anchor), expr_poly(nest, type, NULL, end), NULL);
  LIST_PUSH(nest->arena, nest->symbols, (SymbolInfo){clamped, false, INT64_MIN, INT64_MAX});
  Poly implied = POLY(scale, nest, POLY(subtract, nest, counter, end), side);
  for (unsigned i = loop->constraints.count; i-- > 0;)
    if (poly_equal(loop->constraints.items[i], implied))
      LIST_REMOVE(loop->constraints, i);
  Poly bound = POLY(symbol, nest, (Symbol)nest->symbols.count);
  LIST_PUSH(nest->arena, loop->constraints,
            POLY(scale, nest, POLY(subtract, nest, counter, bound), side));
}

static Anchors place_anchors(Nest *nest, const Share *share) {
  Anchors anchors;
  anchors.entry = new_anchor(nest, LLVMInt1TypeInContext(nest->context->llvm));
  anchors.first = new_anchor(nest, index_type(nest));
  anchors.last = new_anchor(nest, index_type(nest));
  share->whole->predicate =
      expr_and(nest, share->whole->predicate, expr_value(nest, anchors.entry));
  bound_by_anchor(nest, share->divided, LEAST, anchors.first);
  bound_by_anchor(nest, share->divided, GREATEST, anchors.last);
  return anchors;
}

static void mark_serial(LLVMValueRef latch, unsigned forbidden) {
  static const struct {
    Change change;
    int value;
    const char *name;
  } options[] = {
      {CHANGE_UNROLL, -1, "llvm.loop.unroll.disable"},
      {CHANGE_VECTORIZE, 1, "llvm.loop.vectorize.width"},
      {CHANGE_INTERLEAVE, 1, "llvm.loop.interleave.count"},
      {CHANGE_JAM, -1, "llvm.loop.unroll_and_jam.disable"},
      {CHANGE_DISTRIBUTE, 0, "llvm.loop.distribute.enable"},
  };
  LoopxAddLoopOption(latch, SERIAL_MARK, -1);
  for (unsigned i = 0; i < COUNT_OF(options); i++)
    if (forbidden & options[i].change)
      LoopxAddLoopOption(latch, options[i].name, options[i].value);
}

/* New blocks follow `old_end`: first the guard's, which can fall back, and then the fast path's. */
static void reopen_fast_path(Context *context, LLVMBasicBlockRef old_end,
                             LLVMBasicBlockRef fallback, unsigned forbidden) {
  LLVMValueRef function = LoopxGetFunctionValue(context->function);
  for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(function); block != old_end;
       block = LLVMGetPreviousBasicBlock(block)) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (LLVMGetNumSuccessors(branch) == 2 && LLVMGetSuccessor(branch, 1) == fallback)
      return;
    if (!take_loop_metadata(context, branch))
      continue;
    /* Remarks find a loop's line in its metadata, whose first entry is replaced by itself. */
    LLVMMetadataRef entries[] = {NULL, LLVMInstructionGetDebugLoc(branch)};
    if (entries[1])
      set_loop_metadata(
          context, branch,
          LLVMMetadataAsValue(context->llvm, LLVMMDNodeInContext2(context->llvm, entries, 2)));
    mark_serial(branch, forbidden);
  }
}

/* As lower_nest, but leaves the loops of both paths open to every pass except this one. */
static void lower_without_marks(Nest *nest) {
  Context *context = nest->context;
  LLVMValueRef entry = LLVMGetBasicBlockTerminator(LoopxGetLoopPreheader(nest->loops.items[0]));
  ValueList latches = {0}, options = {0};
  unsigned forbidden = 0;
  FOR_EACH (block, nest->blocks) {
    LoopxLoopRef loop = LoopxGetLoopFor(context->function, block);
    if (LoopxGetLoopHeader(loop) != block)
      continue;
    forbidden |= forbidden_changes(loop);
    LLVMValueRef latch = LLVMGetBasicBlockTerminator(LoopxGetLoopLatch(loop));
    LIST_PUSH(nest->arena, latches, latch);
    mark_serial(latch, 0);
    LIST_PUSH(nest->arena, options, take_loop_metadata(context, latch));
    set_loop_metadata(context, latch, options.items[options.count - 1]);
  }
  LLVMBasicBlockRef old_end = new_block(context, "");
  lower_nest(nest);
  FOR_EACH (latch, latches)
    set_loop_metadata(context, latch, options.items[latch_index]);
  reopen_fast_path(context, old_end, LLVMGetInstructionParent(entry), forbidden);
  LLVMDeleteBasicBlock(old_end);
}

static void ask_for_team_at(Context *context, LLVMValueRef stand_in) {
  LLVMBasicBlockRef before = LLVMGetInstructionParent(stand_in);
  LLVMBasicBlockRef after = LoopxSplitBlockBefore(stand_in);
  open_block(context, before);
  LLVMValueRef available = build_team_is_available(context);
  LLVMBuildBr(context->builder, after);
  replace_instruction(stand_in, available);
}

static void lower_with_threads(Nest *nest, ShareList shares) {
  Context *context = nest->context;
  LLVMValueRef available = new_anchor(nest, LLVMInt1TypeInContext(context->llvm));
  LIST_PUSH(nest->arena, nest->steps, (GuardStep){expr_value(nest, available), NULL});
  Anchors *anchors = NEW_ARRAY(nest->arena, Anchors, shares.count);
  FOR_EACH (share, shares)
    anchors[share_index] = place_anchors(nest, &share);
  lower_without_marks(nest);
  ask_for_team_at(context, LLVMGetUser(LLVMGetFirstUse(available)));
  LIST(JobBlocks) jobs = {0};
  FOR_EACH (share, shares) {
    Job job = {.branch = find_user(anchors[share_index].entry, LLVMBr),
               .first = find_user(anchors[share_index].first, LLVMCall),
               .last = find_user(anchors[share_index].last, LLVMCall),
               .is_uneven = share.is_uneven,
               .sets_errno = share.sets_errno,
               .may_store_errno = share.stores_once};
    job.low = LLVMGetOperand(job.first, 1);
    job.high = LLVMGetOperand(job.last, 1);
    if (job.branch)
      LIST_PUSH(nest->arena, jobs, divide_job(context, &job));
  }
  /* Scalars become private to each thread by becoming registers. */
  refresh_function(context, "sroa<preserve-cfg>");
  FOR_EACH (job, jobs)
    outline_job(context, &job);
}

static ShareList keep_heavy(Nest *nest, ShareList shares) {
  ShareList heavy = {0};
  double all = tree_cycles(nest, nest->root), shared = 0;
  FOR_EACH (share, shares) {
    double cycles = tree_cycles(nest, share.whole);
    if (cycles >= LEAST_SHARE * all) {
      shared += cycles;
      LIST_PUSH(nest->arena, heavy, share);
    }
  }
  return shared >= LEAST_TOTAL * all ? heavy : (ShareList){0};
}

/* Has the guard check each share's work, and drops those that never have enough. */
static ShareList keep_large(Nest *nest, ShareList shares) {
  Context *context = nest->context;
  int64_t work = context->options->ignore_cost ? 0 : context->parameters[WORK];
  ShareList large = {0};
  PolyList conditions = {0};
  FOR_EACH (share, shares) {
    PRECAUTION(assume_no_wrap(nest, share.divided, POLY(iterator, nest, share.divided->iterator)));
    Poly spare =
        POLY(plus, nest, share_trips(nest, &share), -work / operations_per_trip(nest, &share));
    if (static_bound(nest, spare, GREATEST) < 0)
      continue;
    LIST_PUSH(nest->arena, large, share);
    if (work) {
      poly_list_merge(&nest->algebra, &conditions, spare, 1);
      poly_list_merge(&nest->algebra, &conditions,
                      POLY(plus, nest, most_trips(nest, share.divided), -2), 1);
    }
  }
  FOR_EACH (condition, conditions)
    LIST_PUSH(nest->arena, nest->worthwhile, condition);
  return large;
}

static const char *describe(Nest *nest, ShareList shares) {
  const Share *first = &shares.items[0];
  unsigned line = first->divided->location ? LLVMDILocationGetLine(first->divided->location) : 0;
  bool by_fission = false;
  FOR_EACH (share, shares)
    by_fission |= share.by_fission;
  const char *what = shares.count > 1 ? arena_format(nest->arena, "%u loops", shares.count)
                     : first->divided->parent == nest->root
                         ? (by_fission ? "one part" : "the iterations")
                     : line ? arena_format(nest->arena, "the loop at line %u", line)
                            : "an inner loop";
  return arena_format(
      nest->arena, "%sshared %s among threads%s", by_fission ? "split the loop and " : "", what,
      nest->disjoint.count ? ", after checking that the arrays do not overlap" : "");
}

static bool share_out(Nest *nest) {
  Context *context = nest->context;
  LoopxLoopRef loop = nest->loops.items[0];
  ShareList shares = find_shares(nest);
  if (!shares.count)
    return decline(context, loop, REASON_ILLEGAL, NULL,
                   "its iterations depend on one another, so threads cannot share them");
  shares = keep_large(nest, context->weigh_cost ? keep_heavy(nest, shares) : shares);
  if (!shares.count)
    return decline(context, loop, REASON_NO_GAIN, NULL, "it has too little work for threads");
  if (nest->algebra.failed || nest->symbols.count + 2 * shares.count > MAX_SYMBOLS)
    return decline(context, loop, REASON_UNSUPPORTED, NULL, "its bounds are too complicated");
  const char *clash = find_runtime_clash(context);
  if (UNSAFE(clash))
    return decline(context, loop, REASON_LIMIT, NULL, "the program has its own %s", clash);
  if (LoopxMayBeInCallGraphWalk(context->original))
    return decline(context, loop, REASON_LIMIT, "run it outside cgscc(...), after invalidate<lcg>",
                   "loopx-parallel cannot add functions while the call graph is in use");
  if (!decide(context, loop, lowered_size(nest) + INSTRUCTIONS_PER_SHARE * shares.count, "%s",
              describe(nest, shares)))
    return false;
  FOR_EACH (block, nest->blocks)
    decision_covers(context, LoopxGetLoopFor(context->function, block));
  lower_with_threads(nest, shares);
  return true;
}

static bool is_liftable(Nest *nest) { return nest != NULL; }

/* A loop that could be lifted has been judged already, with all that is inside it. */
static bool was_judged_with_parent(Context *context, LoopxLoopRef loop) {
  LoopxLoopRef parent = LoopxGetParentLoop(loop);
  return parent && loop_size(context, parent) <= MAX_PARENT_INSTRUCTIONS &&
         !LoopxIsLoopIrreducibleInside(context->function, parent) &&
         with_nest(context, parent, 1, is_liftable);
}

static bool is_in_openmp_region(Context *context) {
  size_t length;
  const char *name = LLVMGetValueName2(LoopxGetFunctionValue(context->original), &length);
  return strstr(name, ".omp_outlined") || strstr(name, "..omp_par");
}

static bool run(Context *context, LoopxLoopRef loop) {
  int64_t is_serial;
  return (!context->automatic || context->options->parallel) &&
         !LoopxGetLoopOption(loop, SERIAL_MARK, &is_serial) && !is_in_openmp_region(context) &&
         (forbidden_changes(loop) != ~0U || pragmas_allow(context, loop, ~0U)) &&
         !was_judged_with_parent(context, loop) && with_nest(context, loop, 1, share_out);
}

const Pass parallel_pass = {
    .name = "loopx-parallel",
    .parameters = {{"work", 0, 1L << 30, 1L << 19}},
    .run_on_loop = run,
    .order = OUTER_FIRST,
    .clean_up = NEST_CLEAN_UP,
};
