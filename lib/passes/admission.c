#include "passes/admission.h"

#include "analysis/function.h"
#include "analysis/ir.h"
#include "analysis/pragma.h"
#include "passes/settings.h"
#include "support/decision.h"

enum { MAX_LOOP_INSTRUCTIONS = 4000, MAX_LOOP_DEPTH = 12 };

static bool is_gpu(const char *triple) {
  return strstr(triple, "nvptx") == triple || strstr(triple, "amdgcn") == triple ||
         strstr(triple, "r600") == triple || strstr(triple, "spir") == triple;
}

/* Sanitizers instrument after us. A wider or an earlier access would make them report what the
   program does not do, and a `freeze` would hide a value that is not set. */
static bool is_sanitized(LLVMValueRef function) {
  static const char *const attributes[] = {"sanitize_address",
                                           "sanitize_hwaddress",
                                           "sanitize_memory",
                                           "sanitize_memtag",
                                           "sanitize_thread",
                                           "sanitize_type",
                                           "sanitize_numerical_stability"};
  for (unsigned i = 0; i < COUNT_OF(attributes); i++)
    if (has_attribute(function, attributes[i]))
      return true;
  return false;
}

/* A call that is added to a handler must name it, or the back end deletes the call. */
static bool has_funclets(LLVMValueRef function) {
  if (!LLVMHasPersonalityFn(function))
    return false;
  FOR_EACH_BLOCK (block, function)
    FOR_EACH_INSTRUCTION (instruction, block)
      if (LLVMIsAFuncletPadInst(instruction))
        return true;
  return false;
}

bool may_change_function(Context *context) {
  LLVMValueRef function = LoopxGetFunctionValue(context->original);
  const char *why = NULL;
  if (has_attribute(function, "optnone"))
    why = "the function is optnone";
  else if (!function_is_selected(context->options, function))
    why = "an option or LOOPX_OFF excludes the function";
  else if (context->automatic && has_attribute(function, "optsize"))
    why = "the function is cold or optimised for size";
  else if (UNSAFE(has_attribute(function, "strictfp")))
    why = "the function observes the floating-point environment";
  else if (UNSAFE(has_attribute(function, "presplitcoroutine")))
    why = "the function is a coroutine that is not yet split";
  else if (UNSAFE(is_sanitized(function)))
    why = "a sanitizer is to see each access as written";
  else if (UNSAFE(has_funclets(function)))
    why = "the function handles exceptions with funclets";
  else if (LLVMPointerSize(context->layout) < 8 &&
           (context->weigh_cost || UNSAFE(is_freestanding(context))))
    why = "the target's pointers are not 64 bits wide, so 64-bit division may be slow or missing";
  else if (UNSAFE(LLVMByteOrder(context->layout) == LLVMBigEndian))
    why = "the target is big-endian";
  else if (UNSAFE(is_gpu(LLVMGetTarget(context->module))))
    why = "the target is a GPU";
  else if (UNSAFE(LoopxHasAddressTakenBlock(context->original)))
    why = "the function uses computed goto";
  else if (UNSAFE(LoopxUsesScalableVectors(context->original)))
    why = "the function uses vectors whose size is known only at run time";
  else if (UNSAFE(LoopxCallsReturnsTwice(context->original)))
    why = "the function calls setjmp";
  return !why || decline(context, NULL, REASON_LIMIT, NULL, "%s", why);
}

static bool is_convergent(LLVMValueRef call) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  unsigned kind = attribute_kind("convergent");
  return LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, kind) ||
         (LLVMIsAFunction(callee) && has_attribute(callee, "convergent"));
}

/* Guards compare addresses as numbers, which holds only within the ordinary address space. */
static bool has_unusual_pointer(LLVMValueRef instruction) {
  LLVMTypeRef type = LLVMTypeOf(LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)
                                    ? access_pointer(instruction)
                                    : instruction);
  return LLVMGetTypeKind(type) == LLVMPointerTypeKind && LLVMGetPointerAddressSpace(type);
}

bool may_change_loop(Context *context, LoopxLoopRef loop) {
  if (is_done(loop))
    return false;
  if (context->automatic && LoopxGetBlockCount(context->function, LoopxGetLoopHeader(loop)) == 0)
    return decline(context, loop, REASON_LIMIT, NULL, "the profile says that it never runs");
  if (loop_height(context, loop) > MAX_LOOP_DEPTH)
    return decline(context, loop, REASON_LIMIT, NULL, "the nest is past the limit of %d loops deep",
                   MAX_LOOP_DEPTH);
  unsigned size = 0;
  BlockList blocks = loop_blocks(context, loop);
  FOR_EACH (block, blocks) {
    FOR_EACH_INSTRUCTION (instruction, block) {
      bool is_call = is_call_site(instruction);
      if (UNSAFE(is_call && is_convergent(instruction)) || UNSAFE(LLVMIsACallBrInst(instruction)) ||
          UNSAFE(LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMTokenTypeKind))
        return decline(context, loop, REASON_UNSUPPORTED, NULL,
                       "it has a call that cannot be copied");
      if (UNSAFE(has_unusual_pointer(instruction)))
        return decline(context, loop, REASON_UNSUPPORTED, NULL, "it uses another address space");
      if (!(is_call && is_annotation(instruction)) && ++size > MAX_LOOP_INSTRUCTIONS)
        return decline(context, loop, REASON_LIMIT, NULL,
                       "the loop is past the limit of %d instructions", MAX_LOOP_INSTRUCTIONS);
    }
  }
  if (!LoopxIsLoopSimplified(loop) || !SAFE(LoopxIsLoopSafeToClone(loop)) ||
      UNSAFE(blocks.count > 2 && LoopxIsLoopIrreducibleInside(context->function, loop)))
    return decline(context, loop, REASON_UNSUPPORTED, NULL, "its control flow is irregular");
  return true;
}
