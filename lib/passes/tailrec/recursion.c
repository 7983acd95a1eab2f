#include "passes/tailrec/recursion.h"

#include "emit/build.h"
#include "loopx/glue/edit.h"

enum { MAX_BLOCKS_TO_RETURN = 16, MAX_ADDRESS_DEPTH = 8 };

LLVMValueRef resolve(const Return *way, LLVMValueRef value) {
  LLVMValueRef resolved = map_get(&way->resolved, value);
  return resolved ? resolved : value;
}

bool follow_to_return(Context *context, LLVMValueRef call, Return *way) {
  *way = (Return){.call = call};
  LLVMBasicBlockRef from = NULL;
  unsigned blocks = 0;
  LLVMValueRef at = LLVMGetNextInstruction(call);
  while (!LLVMIsAReturnInst(at)) {
    if (LLVMIsATerminatorInst(at)) {
      if (!LLVMIsABranchInst(at) || UNSAFE(LLVMIsConditional(at)) ||
          ++blocks > MAX_BLOCKS_TO_RETURN)
        return false;
      from = LLVMGetInstructionParent(at);
      at = LLVMGetFirstInstruction(LLVMGetSuccessor(at, 0));
      continue;
    }
    if (LLVMIsAPHINode(at))
      map_put(context->arena, &way->resolved, at, resolve(way, incoming_from(at, from)));
    else if (!is_annotation(at))
      LIST_PUSH(context->arena, way->steps, at);
    at = LLVMGetNextInstruction(at);
  }
  way->result = LLVMGetNumOperands(at) ? resolve(way, LLVMGetOperand(at, 0)) : NULL;
  return true;
}

bool is_tail_call(const Return *way) {
  return SAFE(!way->steps.count) && (!way->result || SAFE(way->result == way->call));
}

bool has_parameter_attribute(LLVMValueRef function, unsigned index, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, index + 1, attribute_kind(name));
}

static bool copies_arguments(LLVMValueRef function) {
  static const char *const names[] = {"byval", "inalloca", "preallocated", "swifterror"};
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    for (unsigned j = 0; j < COUNT_OF(names); j++)
      if (has_parameter_attribute(function, i, names[j]))
        return true;
  return false;
}

ValueList direct_calls(Context *context, LLVMValueRef function, LLVMValueRef callee) {
  ValueList calls = {0};
  FOR_EACH_BLOCK (block, function)
    FOR_EACH_INSTRUCTION (call, block) {
      LLVMValueRef target =
          LLVMIsACallInst(call) ? LLVMIsAFunction(LLVMGetCalledValue(call)) : NULL;
      if (target && (!callee || target == callee) && SAFE(!LLVMGetNumOperandBundles(call)) &&
          SAFE(LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(target)) &&
          SAFE(!LLVMIsFunctionVarArg(LLVMGlobalGetValueType(target))) &&
          SAFE(!copies_arguments(target)) &&
          SAFE(LLVMGetTailCallKind(call) != LLVMTailCallKindNoTail))
        LIST_PUSH(context->arena, calls, call);
    }
  return calls;
}

static bool stays_local(LLVMValueRef address, unsigned depth) {
  for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsALoadInst(user) && !(LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != address) &&
        !is_annotation(user) && !LLVMIsAMemIntrinsic(user) &&
        !(LLVMIsAGetElementPtrInst(user) && depth < MAX_ADDRESS_DEPTH &&
          stays_local(user, depth + 1)))
      return false;
  }
  return true;
}

bool frames_can_be_shared(LLVMValueRef function) {
  FOR_EACH_BLOCK (block, function)
    FOR_EACH_INSTRUCTION (instruction, block) {
      if (UNSAFE(is_intrinsic(instruction, "llvm.returnaddress") ||
                 is_intrinsic(instruction, "llvm.frameaddress")))
        return false;
      if (LLVMIsAAllocaInst(instruction) &&
          (UNSAFE(block != LLVMGetEntryBasicBlock(function)) ||
           UNSAFE(!LLVMIsAConstant(LLVMGetOperand(instruction, 0))) ||
           UNSAFE(!stays_local(instruction, 0))))
        return false;
    }
  return true;
}

bool is_recursive_call(Context *context, LLVMValueRef instruction) {
  return LLVMIsACallInst(instruction) &&
         LLVMGetCalledValue(instruction) == LoopxGetFunctionValue(context->original);
}

bool only_reads(Context *context) {
  LLVMValueRef function = LoopxGetFunctionValue(context->function);
  FOR_EACH_BLOCK (block, function)
    FOR_EACH_INSTRUCTION (instruction, block)
      if (!is_recursive_call(context, instruction) && !is_annotation(instruction) &&
          !LLVMIsAReturnInst(instruction) &&
          (UNSAFE(LoopxMayWriteMemory(instruction)) || UNSAFE(!LoopxAlwaysContinues(instruction))))
        return false;
  return SAFE(!LoopxHasCycle(context->function)) || has_attribute(function, "mustprogress");
}

void jump_instead(Context *context, LLVMValueRef call, LLVMBasicBlockRef target, ValueList values) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(call);
  LoopxSplitBlockBefore(call);
  LLVMSetSuccessor(LLVMGetBasicBlockTerminator(block), 0, target);
  LLVMValueRef phi = LLVMGetFirstInstruction(target);
  FOR_EACH (value, values) {
    LLVMAddIncoming(phi, &value, &block, 1);
    phi = LLVMGetNextInstruction(phi);
  }
  LLVMClearInsertionPosition(context->builder);
}

ValueList call_arguments(Context *context, LLVMValueRef call) {
  ValueList arguments = {0};
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    LIST_PUSH(context->arena, arguments, LLVMGetOperand(call, i));
  return arguments;
}

LLVMValueRef build_copy(Context *context, LLVMValueRef model, const LLVMValueRef *operands) {
  LLVMValueRef copy = LLVMInstructionClone(model);
  for (int i = 0; i < LLVMGetNumOperands(model); i++)
    LLVMSetOperand(copy, i, operands[i]);
  LLVMInsertIntoBuilder(context->builder, copy);
  return copy;
}

ValueList returns_of(Context *context) {
  ValueList returns = {0};
  FOR_EACH_BLOCK (block, LoopxGetFunctionValue(context->function))
    if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
      LIST_PUSH(context->arena, returns, LLVMGetBasicBlockTerminator(block));
  return returns;
}

LLVMBasicBlockRef make_header(Context *context, ValueList extra, ValueList *phis) {
  LLVMValueRef function = LoopxGetFunctionValue(context->function);
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
  LLVMBasicBlockRef header = LoopxSplitBlockBefore(LLVMGetFirstInstruction(entry));
  for (LLVMValueRef slot = LLVMGetFirstInstruction(header), next; slot; slot = next) {
    next = LLVMGetNextInstruction(slot);
    if (LLVMIsAAllocaInst(slot))
      LoopxMoveBefore(slot, LLVMGetBasicBlockTerminator(entry));
  }
  build_before(context, LLVMGetFirstInstruction(header));
  unsigned count = LLVMCountParams(function);
  for (unsigned i = 0; i < count + extra.count; i++) {
    LLVMValueRef initial = i < count ? LLVMGetParam(function, i) : extra.items[i - count];
    LLVMValueRef phi = LLVMBuildPhi(context->builder, LLVMTypeOf(initial), "");
    if (i < count)
      LLVMReplaceAllUsesWith(initial, phi);
    LLVMAddIncoming(phi, &initial, &entry, 1);
    LIST_PUSH(context->arena, *phis, phi);
  }
  return header;
}
