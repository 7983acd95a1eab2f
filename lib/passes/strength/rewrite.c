/* Replaces the divisions of a plan: in a copy of the loop if it needs a guard, or else in place. */
#include "emit/advance.h"
#include "emit/build.h"
#include "emit/integer.h"
#include "loopx/glue/reshape.h"
#include "passes/strength/division.h"
#include "version/guard.h"

/* What is worked out for a division before the loop. Those with one divisor share it. */
typedef struct {
  LLVMValueRef divisor, start;
  LLVMValueRef position; /* Of the set-up, if that is before an outer loop. */
  Reciprocal reciprocal;
  LLVMValueRef quotient, remainder; /* Counters. */
  LLVMValueRef result;
} Setup;

typedef struct {
  Context *context;
  const DivisionPlan *plan;
  Setup *setups;
  LoopxValueMapRef copy; /* Empty if the loop is changed in place. */
  LLVMBasicBlockRef preheader, header, latch;
  Map rough;
} Rewriter;

static LLVMValueRef in_copy(const Rewriter *rewriter, LLVMValueRef value) {
  return LoopxGetMappedValue(rewriter->copy, value);
}

static LLVMBasicBlockRef block_in_copy(const Rewriter *rewriter, LLVMBasicBlockRef block) {
  return LLVMValueAsBasicBlock(in_copy(rewriter, LLVMBasicBlockAsValue(block)));
}

static bool must_check_start(const Division *division) {
  return division->form == FORM_COUNTER && division->is_signed && division->top_bit;
}

bool needs_guard(const DivisionPlan *plan) {
  FOR_EACH (division, plan->divisions)
    if (must_check_start(&division))
      return true;
  return plan->length || plan->rough.divisor;
}

static bool share_setup(const Division *a, const Division *b) {
  if (a->form == FORM_WRAP || a->form != b->form || UNSAFE(a->divisor != b->divisor) ||
      UNSAFE(a->is_signed != b->is_signed))
    return false;
  return a->form == FORM_COUNTER ? SAFE(a->counter.evolution == b->counter.evolution)
                                 : SAFE(a->method == b->method);
}

static Setup *setup_of(const Rewriter *rewriter, unsigned index) {
  const Division *divisions = rewriter->plan->divisions.items;
  unsigned first = 0;
  while (first < index && !share_setup(&divisions[first], &divisions[index]))
    first++;
  return &rewriter->setups[first];
}

static void expand_operands(Rewriter *rewriter, LoopxLoopRef loop) {
  Context *context = rewriter->context;
  FOR_EACH (division, rewriter->plan->divisions) {
    Setup *setup = setup_of(rewriter, division_index);
    if (division.form == FORM_WRAP || setup->divisor)
      continue;
    LoopxLoopRef outermost = outermost_for(context, loop, division.divisor);
    setup->divisor = expand_frozen(context, outermost, division.divisor);
    setup->position = outermost == loop ? NULL : loop_entry(outermost);
    if (division.form == FORM_COUNTER)
      setup->start = expand_frozen(context, loop, division.counter.start);
  }
}

static void enter_guarded_copy(Rewriter *rewriter, LoopxLoopRef loop) {
  Context *context = rewriter->context;
  const DivisionPlan *plan = rewriter->plan;
  LLVMValueRef length = plan->length ? expand_frozen(context, loop, plan->length) : NULL;
  Guard guard = guard_begin(context, loop);
  if (length)
    guard_require(&guard, build_compare(context, length, LLVMIntUGE, (int64_t)plan->least_length));
  guard_stage(&guard);
  int64_t small = (INT64_C(1) << plan->rough.bits) - 1;
  FOR_EACH (division, plan->divisions) {
    const Setup *setup = setup_of(rewriter, division_index);
    if (must_check_start(&division))
      guard_require(&guard, build_compare(context, setup->start, LLVMIntSGE, 0));
    if (division.form == FORM_ROUGH)
      guard_require(&guard, build_compare(context, setup->divisor, LLVMIntULE, small / 2 + 1));
  }
  FOR_EACH (input, plan->rough.inputs) {
    /* An input that is narrower than the chain may be sign-extended later. */
    LLVMValueRef wide =
        LLVMBuildSExt(context->builder, LLVMBuildFreeze(context->builder, input, ""),
                      LLVMInt64TypeInContext(context->llvm), "");
    guard_require(&guard, build_compare(context, wide, LLVMIntULE, small));
  }
  guard_copy_loop(&guard, rewriter->copy);
  rewriter->preheader = LLVMGetInsertBlock(context->builder);
  rewriter->header = block_in_copy(rewriter, rewriter->header);
  rewriter->latch = block_in_copy(rewriter, rewriter->latch);
}

static void build_counters(const Rewriter *rewriter, const Division *division, Setup *setup) {
  Context *context = rewriter->context;
  LLVMBuilderRef builder = context->builder;
  LLVMTypeRef type = LLVMTypeOf(setup->divisor);
  LLVMValueRef width = build_safe_magnitude(context, setup->divisor, division->is_signed);
  LLVMValueRef rows = LLVMBuildUDiv(builder, setup->start, width, "");
  LLVMValueRef columns = LLVMBuildURem(builder, setup->start, width, "");
  /* A step of 1 is never more than the width, and so needs no division. */
  LLVMValueRef step = constant_of(type, division->counter.constant_step);
  bool is_unit = division->counter.constant_step == 1;
  LLVMValueRef row_step = is_unit ? LLVMConstNull(type) : LLVMBuildUDiv(builder, step, width, "");
  LLVMValueRef column_step = is_unit ? step : LLVMBuildURem(builder, step, width, "");
  LLVMValueRef edge = LLVMBuildSub(builder, width, column_step, "");

  setup->quotient = insert_phi(context, rewriter->header, type);
  setup->remainder = insert_phi(context, rewriter->header, type);
  add_incoming(setup->quotient, rows, rewriter->preheader);
  add_incoming(setup->remainder, columns, rewriter->preheader);
  build_before(context, LLVMGetBasicBlockTerminator(rewriter->latch));
  LLVMValueRef wraps = LLVMBuildICmp(builder, LLVMIntUGE, setup->remainder, edge, "");
  LLVMValueRef carry = LLVMBuildAdd(builder, LLVMBuildZExt(builder, wraps, type, ""), row_step, "");
  add_incoming(setup->quotient, LLVMBuildAdd(builder, setup->quotient, carry, "row"),
               rewriter->latch);
  LLVMValueRef back = LLVMBuildSub(builder, setup->remainder, edge, "");
  LLVMValueRef onward = LLVMBuildAdd(builder, setup->remainder, column_step, "");
  add_incoming(setup->remainder, LLVMBuildSelect(builder, wraps, back, onward, "column"),
               rewriter->latch);
}

static void build_setups(Rewriter *rewriter) {
  Context *context = rewriter->context;
  FOR_EACH (division, rewriter->plan->divisions) {
    Setup *setup = &rewriter->setups[division_index];
    if (!setup->divisor)
      continue;
    bool counts = division.form == FORM_COUNTER;
    build_before(context, setup->position && !counts
                              ? setup->position
                              : LLVMGetBasicBlockTerminator(rewriter->preheader));
    if (counts)
      build_counters(rewriter, &division, setup);
    else
      setup->reciprocal = build_reciprocal(context, division.method, setup->divisor,
                                           division.is_signed && division.form != FORM_ROUGH);
  }
}

static LLVMValueRef build_rough(Rewriter *rewriter, LLVMValueRef value, LLVMValueRef user);

static LLVMValueRef build_rough_phi(Rewriter *rewriter, LLVMValueRef phi, LLVMTypeRef type) {
  Context *context = rewriter->context;
  LLVMValueRef rough = insert_phi(context, LLVMGetInstructionParent(in_copy(rewriter, phi)), type);
  map_put(context->arena, &rewriter->rough, phi, rough);
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMBasicBlockRef from = block_in_copy(rewriter, LLVMGetIncomingBlock(phi, i));
    LLVMValueRef value = incoming_from(rough, from);
    if (!value)
      value =
          build_rough(rewriter, LLVMGetIncomingValue(phi, i), LLVMGetBasicBlockTerminator(from));
    add_incoming(rough, value, from);
  }
  return rough;
}

/* A twin of one of the original's values that is equal modulo the divisor, for use at `user`. */
static LLVMValueRef build_rough(Rewriter *rewriter, LLVMValueRef value, LLVMValueRef user) {
  Context *context = rewriter->context;
  const RoughChain *chain = &rewriter->plan->rough;
  LLVMTypeRef type = LoopxGetScevType(chain->divisor);
  LLVMValueRef here = in_copy(rewriter, value), rough = map_get(&rewriter->rough, value);
  if (rough)
    return rough;
  if (!map_get(&chain->inner, value)) {
    build_before(context, user);
    return LLVMBuildZExt(context->builder, here, type, "");
  }
  if (map_get(&chain->same_as, value))
    return build_rough(rewriter, map_get(&chain->same_as, value), user);
  if (LLVMIsAPHINode(value))
    return build_rough_phi(rewriter, value, type);
  bool is_select = opcode_of(value) == LLVMSelect;
  LLVMValueRef a = build_rough(rewriter, LLVMGetOperand(value, is_select), here);
  LLVMValueRef b = build_rough(rewriter, LLVMGetOperand(value, is_select + 1), here);
  build_before(context, here);
  rough = is_select ? LLVMBuildSelect(context->builder, LLVMGetOperand(here, 0), a, b, "")
                    : LLVMBuildBinOp(context->builder, opcode_of(value), a, b, "");
  map_put(context->arena, &rewriter->rough, value, rough);
  return rough;
}

/* The remainders feed each other, so each is built first, and given its dividend afterwards. */
static void build_rough_chain(Rewriter *rewriter) {
  Context *context = rewriter->context;
  ValueList dividends = {0};
  FOR_EACH (division, rewriter->plan->divisions) {
    LLVMValueRef here = in_copy(rewriter, division.instruction), dividend = NULL;
    if (division.form == FORM_ROUGH) {
      const Reciprocal *reciprocal = &setup_of(rewriter, division_index)->reciprocal;
      build_before(context, here);
      dividend = LLVMBuildFreeze(context->builder, LLVMGetOperand(here, 0), "");
      LLVMValueRef rough = build_rough_remainder(context, reciprocal, dividend);
      map_put(context->arena, &rewriter->rough, division.instruction, rough);
      rewriter->setups[division_index].result =
          build_reduced(context, rough, reciprocal->magnitude);
    }
    LIST_PUSH(context->arena, dividends, dividend);
  }
  FOR_EACH (dividend, dividends) {
    LLVMValueRef original = rewriter->plan->divisions.items[dividend_index].instruction;
    if (dividend)
      LLVMSetOperand(dividend, 0, build_rough(rewriter, LLVMGetOperand(original, 0), dividend));
  }
}

/* A dividend below twice the divisor needs one subtraction. Any other takes the division. */
static void rewrite_wrap(Context *context, LoopxLoopRef loop, LLVMValueRef remainder) {
  LLVMBuilderRef builder = context->builder;
  LLVMBasicBlockRef before = LLVMGetInstructionParent(remainder);
  LLVMBasicBlockRef rare = LoopxSplitBlockBefore(remainder);
  LLVMBasicBlockRef after = LoopxSplitBlockBefore(LLVMGetNextInstruction(remainder));
  open_block(context, before);
  LLVMValueRef dividend = LLVMGetOperand(remainder, 0);
  PRECAUTION(dividend = LLVMBuildFreeze(builder, dividend, ""));
  LLVMValueRef divisor = LLVMGetOperand(remainder, 1), limit = divisor;
  bool is_signed = opcode_of(remainder) == LLVMSRem;
  if (is_signed)
    PRECAUTION(limit = build_binary_intrinsic(context, "llvm.smax", limit,
                                              LLVMConstNull(LLVMTypeOf(limit))));
  limit =
      build_binary_intrinsic(context, is_signed ? "llvm.sadd.sat" : "llvm.uadd.sat", limit, limit);
  LLVMValueRef reduced = build_reduced(context, dividend, divisor);
  build_branch(context, LLVMBuildICmp(builder, LLVMIntULT, dividend, limit, ""), ODDS_LIKELY, after,
               rare);
  LLVMValueRef result = insert_phi(context, after, LLVMTypeOf(remainder));
  LLVMReplaceAllUsesWith(remainder, result);
  add_incoming(result, reduced, before);
  add_incoming(result, remainder, rare);
  LLVMSetMetadata(remainder, kept_division_kind(context),
                  LLVMMetadataAsValue(context->llvm, LLVMMDNodeInContext2(context->llvm, NULL, 0)));
  if (context->in_loop_pipeline) {
    LoopxAddBlockToLoop(context->function, loop, rare);
    LoopxAddBlockToLoop(context->function, loop, after);
  }
}

static LLVMValueRef build_result(const Rewriter *rewriter, unsigned index, LLVMValueRef here) {
  Context *context = rewriter->context;
  const Division *division = &rewriter->plan->divisions.items[index];
  const Setup *setup = setup_of(rewriter, index);
  build_before(context, here);
  if (division->form == FORM_ROUGH)
    return rewriter->setups[index].result;
  if (division->form == FORM_RECIPROCAL)
    return build_divided(context, &setup->reciprocal, LLVMGetOperand(here, 0), division->top_bit,
                         division->is_remainder);
  if (division->is_remainder)
    return setup->remainder;
  return division->is_signed ? build_with_sign(context, setup->quotient, setup->divisor)
                             : setup->quotient;
}

void rewrite_divisions(Context *context, LoopxLoopRef loop, const DivisionPlan *plan) {
  Rewriter rewriter = {.context = context,
                       .plan = plan,
                       .setups = NEW_ARRAY(context->arena, Setup, plan->divisions.count),
                       .copy = LoopxCreateValueMap(),
                       .preheader = LoopxGetLoopPreheader(loop),
                       .header = LoopxGetLoopHeader(loop),
                       .latch = LoopxGetLoopLatch(loop)};
  expand_operands(&rewriter, loop);
  if (needs_guard(plan))
    enter_guarded_copy(&rewriter, loop);
  build_setups(&rewriter);
  build_rough_chain(&rewriter);
  FOR_EACH (division, plan->divisions) {
    LLVMValueRef here = in_copy(&rewriter, division.instruction);
    if (division.form == FORM_WRAP)
      rewrite_wrap(context, loop, here);
    else
      replace_instruction(here, build_result(&rewriter, division_index, here));
  }
  LoopxDisposeValueMap(rewriter.copy);
}
