#include "emit/build.h"

#include "analysis/ir.h"
#include "analysis/pragma.h"
#include "loopx/glue/target.h"

#include <llvm-c/DebugInfo.h>

LLVMValueRef constant_of(LLVMTypeRef type, int64_t value) {
  if (LLVMGetTypeKind(type) != LLVMVectorTypeKind) {
    unsigned bits = LLVMGetIntTypeWidth(type);
    return bits < 64 ? LLVMConstInt(type, (uint64_t)value & ((UINT64_C(1) << bits) - 1), false)
                     : LLVMConstInt(type, (uint64_t)value, true);
  }
  unsigned lanes = LLVMGetVectorSize(type);
  LLVMValueRef elements[lanes];
  for (unsigned i = 0; i < lanes; i++)
    elements[i] = constant_of(LLVMGetElementType(type), value);
  return LLVMConstVector(elements, lanes);
}

LLVMValueRef constant_i64(Context *context, int64_t value) {
  return constant_of(LLVMInt64TypeInContext(context->llvm), value);
}

void build_before(Context *context, LLVMValueRef instruction) {
  LLVMPositionBuilderBefore(context->builder, instruction);
  LLVMSetCurrentDebugLocation2(context->builder, LLVMInstructionGetDebugLoc(instruction));
}

void build_at_end(Context *context, LLVMBasicBlockRef block) {
  LLVMPositionBuilderAtEnd(context->builder, block);
}

LLVMBasicBlockRef new_block(Context *context, const char *name) {
  return LLVMAppendBasicBlockInContext(context->llvm, LoopxGetFunctionValue(context->function),
                                       name);
}

LLVMValueRef build_binary_intrinsic(Context *context, const char *name, LLVMValueRef a,
                                    LLVMValueRef b) {
  return LoopxBuildIntrinsic(context->builder, intrinsic_named(name), LLVMTypeOf(a),
                             (LLVMValueRef[]){a, b}, 2);
}

LLVMValueRef build_offset(Context *context, LLVMValueRef pointer, LLVMValueRef offset) {
  return LLVMBuildGEP2(context->builder, LLVMInt8TypeInContext(context->llvm), pointer, &offset, 1,
                       "");
}

LLVMValueRef build_variable(Context *context, LLVMTypeRef type, LLVMValueRef initial) {
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(LoopxGetFunctionValue(context->function));
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context->llvm);
  LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
  LLVMValueRef variable = LLVMBuildAlloca(builder, type, "");
  LLVMDisposeBuilder(builder);
  if (initial)
    build_set(context, variable, initial);
  return variable;
}

LLVMValueRef build_get(Context *context, LLVMValueRef variable) {
  return LLVMBuildLoad2(context->builder, LLVMGetAllocatedType(variable), variable, "");
}

void build_set(Context *context, LLVMValueRef variable, LLVMValueRef value) {
  LLVMBuildStore(context->builder, value, variable);
}

LLVMValueRef build_branch(Context *context, LLVMValueRef condition, Odds odds,
                          LLVMBasicBlockRef if_true, LLVMBasicBlockRef if_false) {
  LLVMValueRef branch = LLVMBuildCondBr(context->builder, condition, if_true, if_false);
  if (odds == ODDS_UNKNOWN)
    return branch;
  LLVMTypeRef i32 = LLVMInt32TypeInContext(context->llvm);
  LLVMMetadataRef weights[] = {
      LLVMMDStringInContext2(context->llvm, "branch_weights", strlen("branch_weights")),
      LLVMValueAsMetadata(constant_of(i32, odds == ODDS_LIKELY ? 31 : 1)),
      LLVMValueAsMetadata(constant_of(i32, odds == ODDS_LIKELY ? 1 : 31))};
  LLVMSetMetadata(
      branch, LLVMGetMDKindIDInContext(context->llvm, "prof", strlen("prof")),
      LLVMMetadataAsValue(context->llvm, LLVMMDNodeInContext2(context->llvm, weights, 3)));
  return branch;
}

Branch begin_if(Context *context, LLVMValueRef condition, Odds odds) {
  LLVMBasicBlockRef arm = new_block(context, "then");
  Branch branch = {new_block(context, "join")};
  build_branch(context, condition, odds, arm, branch.next);
  build_at_end(context, arm);
  return branch;
}

void begin_else(Context *context, Branch *branch) {
  LLVMBasicBlockRef arm = branch->next;
  branch->next = new_block(context, "join");
  LLVMBuildBr(context->builder, branch->next);
  build_at_end(context, arm);
}

void end_if(Context *context, const Branch *branch) {
  LLVMMoveBasicBlockAfter(branch->next, LLVMGetInsertBlock(context->builder));
  LLVMBuildBr(context->builder, branch->next);
  build_at_end(context, branch->next);
}

CountedLoop begin_counted_loop(Context *context, LLVMValueRef first, LLVMValueRef last,
                               int64_t step) {
  LLVMBuilderRef builder = context->builder;
  CountedLoop loop = {.last = last, .step = step};
  loop.body = new_block(context, "loop");
  loop.after = new_block(context, "after");
  LLVMBasicBlockRef before = LLVMGetInsertBlock(builder);
  LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntSLE, first, last, ""), loop.body,
                  loop.after);
  build_at_end(context, loop.body);
  loop.counter = LLVMBuildPhi(builder, LLVMTypeOf(first), "counter");
  LLVMAddIncoming(loop.counter, &first, &before, 1);
  return loop;
}

LLVMValueRef end_counted_loop(Context *context, const CountedLoop *loop) {
  LLVMBuilderRef builder = context->builder;
  LLVMBasicBlockRef latch = LLVMGetInsertBlock(builder);
  LLVMValueRef next =
      LLVMBuildNSWAdd(builder, loop->counter, constant_of(LLVMTypeOf(loop->last), loop->step), "");
  LLVMAddIncoming(loop->counter, &next, &latch, 1);
  LLVMValueRef branch = LLVMBuildCondBr(
      builder, LLVMBuildICmp(builder, LLVMIntSLE, next, loop->last, ""), loop->body, loop->after);
  LLVMMoveBasicBlockAfter(loop->after, latch);
  build_at_end(context, loop->after);
  return branch;
}

void mark_done(LLVMValueRef latch_branch) { LoopxAddLoopOption(latch_branch, LOOPX_DONE_MARK, -1); }

void mark_vectorized(LLVMValueRef latch_branch) {
  LoopxAddLoopOption(latch_branch, "llvm.loop.isvectorized", 1);
}

void mark_finished(LLVMValueRef latch_branch) {
  mark_done(latch_branch);
  mark_vectorized(latch_branch);
  LoopxAddLoopOption(latch_branch, "llvm.loop.unroll.disable", -1);
}
