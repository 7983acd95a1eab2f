#include "analysis/freeing.h"

#include "analysis/function.h"
#include "loopx/glue/facts.h"

bool may_free(LLVMValueRef function) {
  FOR_EACH_BLOCK (block, function)
    FOR_EACH_INSTRUCTION (call, block)
      if (is_call_site(call) && !intrinsic_of(call) && LoopxMayWriteMemory(call) &&
          !LLVMIsAUnreachableInst(LLVMGetBasicBlockTerminator(block)))
        return !has_attribute(function, "nofree");
  return false;
}

bool may_be_freed(Context *context, LLVMValueRef pointer) {
  uint64_t size;
  LLVMValueRef object = LoopxGetReadableObject(context->function, pointer, &size);
  return !LLVMIsAConstant(object) && !LLVMIsAAllocaInst(object) &&
         may_free(LoopxGetFunctionValue(context->function));
}
