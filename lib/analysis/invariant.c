#include "analysis/invariant.h"

#include "analysis/counted.h"
#include "analysis/places.h"
#include "loopx/glue/calls.h"

/* Alias queries grow with the product of readers and writers. */
enum { MAX_WRITERS = 64 };

bool is_integer_division(LLVMValueRef instruction) {
  LLVMOpcode opcode = opcode_of(instruction);
  return (opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem) &&
         integer_bits(LLVMTypeOf(instruction));
}

unsigned measured_character(Context *context, LLVMValueRef call) {
  size_t length = 0;
  const char *name =
      LLVMIsACallInst(call) ? LoopxGetLibraryCallName(context->function, call, &length) : NULL;
  if (length != strlen("strlen"))
    return 0;
  if (memcmp(name, "wcslen", length) == 0)
    return LoopxGetWideCharacterSize(context->function);
  return memcmp(name, "strlen", length) == 0;
}

bool is_invariant(const Invariants *invariants, LoopxLoopRef loop, LLVMValueRef value) {
  return !defined_in_loop(loop, value) || map_get(&invariants->is_hoistable, value);
}

bool has_invariant_operands(const Invariants *invariants, LoopxLoopRef loop,
                            LLVMValueRef instruction) {
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    if (!is_invariant(invariants, loop, LLVMGetOperand(instruction, i)))
      return false;
  return true;
}

bool is_writer(LLVMValueRef instruction) {
  return is_annotation(instruction) ? UNSAFE(is_lifetime_marker(instruction))
                                    : LoopxMayWriteMemory(instruction);
}

bool may_disturb(Context *context, LLVMValueRef writer, LLVMValueRef reader) {
  if (LLVMIsALoadInst(reader))
    return may_overwrite(context, writer, reader);
  return !is_plain_access(writer) || LoopxMayTouch(context->function, reader, writer);
}

static bool gives_one_value(Context *context, const Invariants *invariants,
                            LLVMValueRef instruction) {
  if (LLVMIsAPHINode(instruction) || LLVMIsATerminatorInst(instruction) ||
      UNSAFE(LLVMIsAAllocaInst(instruction)) || LLVMIsALandingPadInst(instruction) ||
      UNSAFE(LoopxMayWriteMemory(instruction)) || UNSAFE(!LoopxAlwaysContinues(instruction)) ||
      LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMVoidTypeKind)
    return false;
  if (!LoopxMayReadMemory(instruction))
    return true;
  if ((LLVMIsALoadInst(instruction) && !is_plain_access(instruction)) ||
      invariants->writers.count > MAX_WRITERS)
    return false;
  FOR_EACH (writer, invariants->writers)
    if (UNSAFE(may_disturb(context, writer, instruction)))
      return false;
  return true;
}

/* The block that the first trip is sure to run after this one, or null. */
static LLVMBasicBlockRef sure_successor(LLVMBasicBlockRef block) {
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
  return SAFE(LLVMGetNumSuccessors(terminator) == 1) ? LLVMGetSuccessor(terminator, 0) : NULL;
}

static bool can_speculate(Context *context, LoopxLoopRef loop, const Invariants *invariants,
                          LLVMValueRef instruction) {
  LLVMValueRef load = LLVMIsALoadInst(instruction);
  int64_t offset;
  /* An address is known to be valid only where the program works it out. */
  if (load && UNSAFE(map_get(&invariants->is_speculated,
                             LoopxStripOffsets(context->layout, access_pointer(load), &offset))))
    return false;
  return SAFE(
      LoopxIsSafeToSpeculate(context->function, instruction, load ? loop_entry(loop) : NULL));
}

Invariants find_invariants(Context *context, LoopxLoopRef loop, bool divisions) {
  Invariants result = {0};
  ValueList instructions = loop_instructions(context, loop);
  FOR_EACH (instruction, instructions)
    if (is_writer(instruction))
      LIST_PUSH(context->arena, result.writers, instruction);
  LLVMBasicBlockRef sure = LoopxGetLoopHeader(loop);
  FOR_EACH (instruction, instructions) {
    bool is_sure = LLVMGetInstructionParent(instruction) == sure;
    if (has_invariant_operands(&result, loop, instruction) &&
        (is_sure || can_speculate(context, loop, &result, instruction) ||
         (divisions && is_integer_division(instruction))) &&
        gives_one_value(context, &result, instruction)) {
      LIST_PUSH(context->arena, result.instructions, instruction);
      map_put(context->arena, &result.is_hoistable, instruction, instruction);
      if (!is_sure)
        map_put(context->arena, &result.is_speculated, instruction, instruction);
    }
    if (is_sure && LLVMIsATerminatorInst(instruction))
      sure = sure_successor(sure);
    else if (is_sure && UNSAFE(!LoopxAlwaysContinues(instruction)))
      sure = NULL;
  }
  return result;
}
