#include "passes/seal.h"

#include "analysis/function.h"
#include "analysis/misvectorized.h"
#include "analysis/pragma.h"
#include "analysis/traits.h"
#include "emit/build.h"

/* A link runs the pipeline again. It must not copy our copies, nor take a loop whose share of the
   work only we have changed. It is for loops that call what it may by then have inlined. */
void seal_loop(Context *context, LoopxLoopRef loop, bool is_changed) {
  LLVMValueRef latch_branch = LLVMGetBasicBlockTerminator(LoopxGetLoopLatch(loop));
  if (context->automatic && !is_done(loop) && (is_changed || !has_call(context, loop)))
    mark_done(latch_branch);
  if (is_changed && !(forbidden_changes(loop) & CHANGE_VECTORIZE) &&
      llvm_may_misvectorize(context, loop))
    mark_vectorized(latch_branch);
}

static bool is_in_restrict_scope(Context *context, LLVMValueRef call) {
  LLVMValueRef function = LoopxGetFunctionValue(context->function);
  unsigned attribute = LLVMGetEnumAttributeKindForName("noalias", strlen("noalias"));
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    if (LLVMGetEnumAttributeAtIndex(function, i + 1, attribute))
      return true;
  return LLVMGetMetadata(call,
                         LLVMGetMDKindIDInContext(context->llvm, "noalias", strlen("noalias")));
}

/* LLVM takes a store through a `restrict` pointer for dead if every path that returns overwrites
   it. Our copies of a loop's body make such stores. The fence has no machine code. */
void seal_departures(Context *context) {
  FOR_EACH_BLOCK (block, LoopxGetFunctionValue(context->function)) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block), call = LLVMGetPreviousInstruction(last);
    if (!LLVMIsAUnreachableInst(last) || !LLVMIsACallInst(call) || intrinsic_of(call) ||
        !LoopxMayWriteMemory(call) || !is_in_restrict_scope(context, call))
      continue;
    build_before(context, call);
    PRECAUTION(LLVMBuildFence(context->builder, LLVMAtomicOrderingAcquireRelease, true, ""));
  }
}
