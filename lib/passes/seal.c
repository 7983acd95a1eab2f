#include "passes/seal.h"

#include "analysis/function.h"
#include "analysis/misvectorized.h"
#include "analysis/pragma.h"
#include "analysis/traits.h"
#include "emit/build.h"
#include "emit/zeros.h"

/* The loop that the block heads, if that has one latch. */
static LoopxLoopRef loop_at(Context *context, LLVMBasicBlockRef block) {
  LoopxLoopRef loop = loop_headed_by(context, block);
  return loop && LoopxGetLoopLatch(loop) ? loop : NULL;
}

static void avoid_misvectorizing(Context *context, LoopxLoopRef loop) {
  if (!(forbidden_changes(loop) & CHANGE_VECTORIZE) && llvm_may_misvectorize(context, loop))
    mark_vectorized(LLVMGetBasicBlockTerminator(LoopxGetLoopLatch(loop)));
}

/* A link runs the pipeline again. It must not copy our copies, nor take a loop whose share of the
   work only we have changed. It is for loops that call what it may by then have inlined. */
static void seal_loops(Context *context, const Map *untouched) {
  FOR_EACH_BLOCK (block, LoopxGetFunctionValue(context->function)) {
    LoopxLoopRef loop = loop_at(context, block);
    if (!loop)
      continue;
    bool is_changed = !map_get(untouched, block);
    if (context->automatic && !is_done(loop) && (is_changed || !has_call(context, loop)))
      mark_done(LLVMGetBasicBlockTerminator(LoopxGetLoopLatch(loop)));
    if (is_changed)
      avoid_misvectorizing(context, loop);
  }
}

/* The functions that were cut out of the working copy follow it in the module. */
static void seal_parts(Context *context) {
  for (LLVMValueRef function = LLVMGetNextFunction(LoopxGetFunctionValue(context->function));
       function; function = LLVMGetNextFunction(function)) {
    if (LLVMIsDeclaration(function))
      continue;
    Context part = *context;
    part.function = LoopxOpenFunction(context->function, function);
    FOR_EACH_BLOCK (block, function) {
      LoopxLoopRef loop = loop_at(&part, block);
      if (loop)
        PRECAUTION(avoid_misvectorizing(&part, loop));
    }
    hide_extreme_zeros(&part);
    LoopxCloseFunction(part.function);
  }
}

static bool is_in_restrict_scope(Context *context, LLVMValueRef call) {
  LLVMValueRef function = LoopxGetFunctionValue(context->function);
  unsigned attribute = attribute_kind("noalias");
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    if (LLVMGetEnumAttributeAtIndex(function, i + 1, attribute))
      return true;
  return LLVMGetMetadata(call,
                         LLVMGetMDKindIDInContext(context->llvm, "noalias", strlen("noalias")));
}

/* LLVM takes a store through a `restrict` pointer for dead if every path that returns overwrites
   it. Our copies of a loop's body make such stores. The fence has no machine code. */
static void seal_departures(Context *context) {
  FOR_EACH_BLOCK (block, LoopxGetFunctionValue(context->function)) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block), call = LLVMGetPreviousInstruction(last);
    if (!LLVMIsAUnreachableInst(last) || !LLVMIsACallInst(call) || intrinsic_of(call) ||
        !LoopxMayWriteMemory(call) || !is_in_restrict_scope(context, call))
      continue;
    build_before(context, call);
    PRECAUTION(LLVMBuildFence(context->builder, LLVMAtomicOrderingAcquireRelease, true, ""));
  }
}

void seal_function(Context *context, const Map *untouched) {
  seal_loops(context, untouched);
  seal_parts(context);
  seal_departures(context);
  hide_extreme_zeros(context);
}
