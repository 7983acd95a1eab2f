#include "version/guard.h"

#include "emit/build.h"

static void collect_latches(Guard *guard, LoopxLoopRef loop) {
  Context *context = guard->context;
  BlockList predecessors = predecessors_of(context, LoopxGetLoopHeader(loop));
  FOR_EACH (block, predecessors)
    if (LoopxLoopContainsBlock(loop, block))
      LIST_PUSH(context->arena, guard->latch_branches, LLVMGetBasicBlockTerminator(block));
  for (unsigned i = 0; i < LoopxCountSubLoops(context->function, loop); i++)
    collect_latches(guard, LoopxGetSubLoop(context->function, loop, i));
}

Guard guard_begin(Context *context, LoopxLoopRef loop) {
  Guard guard = {.context = context, .blocks = loop_blocks(context, loop)};
  collect_latches(&guard, loop);
  LLVMMetadataRef location = LoopxGetLoopLocation(loop);
  LLVMBasicBlockRef preheader = LoopxGetLoopPreheader(loop);
  guard.fallback = LoopxSplitBlockBefore(LLVMGetBasicBlockTerminator(preheader));
  LLVMSetValueName2(LLVMBasicBlockAsValue(guard.fallback), "fallback", strlen("fallback"));
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(preheader));
  build_at_end(context, preheader);
  LLVMSetCurrentDebugLocation2(context->builder, location);
  return guard;
}

void guard_require(Guard *guard, LLVMValueRef condition) {
  if (LLVMIsAConstantInt(condition) && !LLVMIsNull(condition))
    return;
  guard->pending = guard->pending
                       ? LLVMBuildAnd(guard->context->builder, guard->pending, condition, "")
                       : condition;
}

static LLVMValueRef build_distance(Context *context, LLVMValueRef from, LLVMValueRef to) {
  LLVMBuilderRef builder = context->builder;
  if (integer_bits(LLVMTypeOf(from)))
    return LLVMBuildSub(builder, to, from, "");
  LLVMTypeRef type = LLVMIntPtrTypeInContext(context->llvm, context->layout);
  return LLVMBuildSub(builder, LLVMBuildPtrToInt(builder, to, type, ""),
                      LLVMBuildPtrToInt(builder, from, type, ""), "");
}

/* They overlap if a ends after b begins, by less than their two lengths. Counted modulo the address
   space that is one comparison, and holds also for a loose range that reaches below address 0. */
LLVMValueRef build_disjoint(Context *context, ByteRange a, ByteRange b) {
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef reach = build_distance(context, b.begin, a.end);
  LLVMValueRef lengths = LLVMBuildAdd(builder, build_distance(context, a.begin, a.end),
                                      build_distance(context, b.begin, b.end), "");
  LLVMValueRef one = constant_of(LLVMTypeOf(reach), 1);
  return LLVMBuildICmp(builder, LLVMIntUGE, LLVMBuildSub(builder, reach, one, ""),
                       LLVMBuildSub(builder, lengths, one, ""), "disjoint");
}

void guard_stage(Guard *guard) {
  if (!guard->pending)
    return;
  Context *context = guard->context;
  LLVMBasicBlockRef next = new_block(context, "guarded");
  PRECAUTION(guard->pending = LLVMBuildFreeze(context->builder, guard->pending, ""));
  build_branch(context, guard->pending, ODDS_UNKNOWN, next, guard->fallback);
  build_at_end(context, next);
  guard->pending = NULL;
}

void guard_enter(Guard *guard) {
  guard_stage(guard);
  FOR_EACH (branch, guard->latch_branches)
    mark_done(branch);
}

/* The loop is in LCSSA form, so only the phis of its exits see its values. */
static void join_exits(Guard *guard, LoopxValueMapRef map) {
  FOR_EACH (block, guard->blocks) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    LLVMBasicBlockRef copy =
        LLVMValueAsBasicBlock(LoopxGetMappedValue(map, LLVMBasicBlockAsValue(block)));
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
      LLVMValueRef successor = LLVMBasicBlockAsValue(LLVMGetSuccessor(branch, i));
      if (LoopxGetMappedValue(map, successor) != successor)
        continue;
      FOR_EACH_PHI (phi, LLVMValueAsBasicBlock(successor)) {
        LLVMValueRef value = LoopxGetMappedValue(map, incoming_from(phi, block));
        LLVMAddIncoming(phi, &value, &copy, 1);
      }
    }
  }
}

void guard_copy_loop(Guard *guard, LoopxValueMapRef map) {
  Context *context = guard->context;
  guard_stage(guard);
  LoopxMapValue(map, LLVMBasicBlockAsValue(guard->fallback),
                LLVMBasicBlockAsValue(LLVMGetInsertBlock(context->builder)));
  LoopxCloneBlocks(guard->blocks.items, guard->blocks.count, map);
  join_exits(guard, map);
  guard_enter(guard);
  LLVMValueRef header = LoopxGetMappedValue(map, LLVMBasicBlockAsValue(guard->blocks.items[0]));
  build_before(context, LLVMBuildBr(context->builder, LLVMValueAsBasicBlock(header)));
}
