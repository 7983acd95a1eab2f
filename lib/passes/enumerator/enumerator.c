/* loopx-enumerator: takes the indirect calls out of a move-next/current loop. Exits and landing
   pads are shared with the original, so whatever disposes of the enumerator still runs.

     opt -load-pass-plugin=libloopx.so -passes='sroa,loopx-enumerator' */
#include "analysis/counted.h"
#include "analysis/pragma.h"
#include "loopx/glue/calls.h"
#include "passes/enumerator/inline.h"
#include "passes/pass.h"
#include "support/decision.h"

enum { PARAMETER_IMPLEMENTATIONS, PARAMETER_SIZE };
enum { MAX_PAYING_LOOP = 150, MAX_BLOCKS_BEFORE = 4 };

static bool is_call(LLVMValueRef instruction) {
  return is_call_site(instruction) && !intrinsic_of(instruction);
}

/* If the instruction reads the object as far out as the key, the first load on the way there. */
static LLVMValueRef read_of_object(Context *context, LLVMValueRef instruction,
                                   const Method *method) {
  int64_t offset;
  if (!LLVMIsALoadInst(instruction))
    return NULL;
  LLVMValueRef base = LoopxStripOffsets(context->layout, access_pointer(instruction), &offset);
  if (UNSAFE(method->key_offset < 0 ? offset > method->key_offset : offset < method->key_offset))
    return NULL;
  if (!method->object_load)
    return base == method->holder ? instruction : NULL;
  return LLVMIsALoadInst(base) &&
                 LoopxStripOffsets(context->layout, access_pointer(base), &offset) ==
                     method->holder &&
                 offset == method->object_offset
             ? base
             : NULL;
}

static bool is_read_first(Context *context, LoopxLoopRef loop, const Method *method) {
  FOR_EACH_INSTRUCTION (instruction, LoopxGetLoopHeader(loop)) {
    LLVMValueRef read = read_of_object(context, instruction, method);
    if (read && SAFE(defined_in_loop(loop, read)))
      return true;
    if (UNSAFE(!LoopxAlwaysContinues(instruction)) ||
        (!is_annotation(instruction) && UNSAFE(LoopxMayWriteMemory(instruction))))
      break;
  }
  return false;
}

static bool calls_slot(Context *context, LLVMValueRef call, int64_t slot) {
  LLVMValueRef callee = LLVMIsALoadInst(LLVMGetCalledValue(call));
  int64_t offset;
  return callee && LoopxStripOffsets(context->layout, access_pointer(callee), &offset) &&
         offset == slot;
}

/* Since the object was read, only a step whose result led to the loop may have run. */
static bool was_just_read(Context *context, LoopxLoopRef loop, const Method *method,
                          Enumerator *enumerator) {
  LLVMBasicBlockRef block = LoopxGetLoopPreheader(loop);
  LLVMValueRef step = NULL, read = NULL;
  for (unsigned i = 0; i < MAX_BLOCKS_BEFORE; i++) {
    step = step ? step : deciding_call(LLVMGetBasicBlockTerminator(block));
    for (LLVMValueRef at = LLVMGetLastInstruction(block); at; at = LLVMGetPreviousInstruction(at)) {
      read = read ? read : read_of_object(context, at, method);
      if (at == read) {
        enumerator->entry_object = method->object_load ? read : NULL;
        return !enumerator->entry_step ||
               calls_slot(context, step, enumerator->methods.items[0].slot);
      }
      if (at == step)
        PRECAUTION(enumerator->entry_step = step);
      if (at != step && (UNSAFE(is_call(at)) || (method->object_load && !is_annotation(at) &&
                                                 UNSAFE(LoopxMayWriteMemory(at)))))
        return false;
    }
    if (LoopxGetPredecessors(block, NULL) != 1)
      break;
    LoopxGetPredecessors(block, &block);
  }
  return false;
}

/* The guard reads the first key, so the program must be about to, or have just done so. */
static bool is_in_use_on_entry(Context *context, LoopxLoopRef loop, Enumerator *enumerator) {
  FOR_EACH (method, enumerator->methods)
    if (method.holder)
      return is_read_first(context, loop, &method) ||
             was_just_read(context, loop, &method, enumerator);
  return true;
}

static bool writes_memory(const Implementation *implementation) {
  for (unsigned i = 0; i < MAX_METHODS; i++)
    if (implementation->functions[i])
      FOR_EACH_BLOCK (block, implementation->functions[i])
        FOR_EACH_INSTRUCTION (instruction, block)
          if (LLVMIsAStoreInst(instruction))
            return true;
  return false;
}

/* Unlike a callback that refills a buffer now and then. */
static bool calls_in_every_trip(Context *context, LoopxLoopRef loop) {
  ValueList instructions = loop_instructions(context, loop);
  FOR_EACH (call, instructions)
    if (is_call(call) && LoopxBlockDominates(context->function, LLVMGetInstructionParent(call),
                                             LoopxGetLoopLatch(loop)))
      return true;
  return false;
}

static bool inline_enumerator(Context *context, LoopxLoopRef loop) {
  Enumerator enumerator;
  if ((context->weigh_cost && !calls_in_every_trip(context, loop)) ||
      !find_enumerator(context, loop, &enumerator))
    return false;
  unsigned size = loop_size(context, loop), growth = 0;
  if (context->weigh_cost && size > MAX_PAYING_LOOP)
    return decline(context, loop, REASON_NO_GAIN, NULL,
                   "its body costs far more than the calls of its enumerator");
  if (!is_in_use_on_entry(context, loop, &enumerator))
    return decline(context, loop, REASON_ILLEGAL, NULL,
                   "the enumerator may not exist when the loop is entered");

  ImplementationList implementations =
      find_implementations(context, &enumerator, context->parameters[PARAMETER_SIZE]);
  /* A callback that keeps no state, such as a comparison, is not an enumerator's step. */
  for (unsigned i = implementations.count; context->weigh_cost && i-- > 0;)
    if (!writes_memory(&implementations.items[i]))
      LIST_REMOVE(implementations, i);
  if (!implementations.count)
    return decline(context, loop, REASON_UNSUPPORTED,
                   "define one in this file, or use link-time optimisation",
                   "no small implementation of its enumerator is visible");
  implementations.count =
      MIN(implementations.count, context->parameters[PARAMETER_IMPLEMENTATIONS]);
  FOR_EACH (implementation, implementations)
    growth += 2 * (size + implementation.size);
  if (!pragmas_allow(context, loop, CHANGE_HOIST) ||
      !decide(context, loop, growth, "inlined %u implementation%s of its enumerator",
              implementations.count, implementations.count == 1 ? "" : "s"))
    return false;
  emit_implementations(context, loop, &enumerator, implementations);
  return true;
}

/* LICM moves the state to registers, and stores it back at every exit. */
const Pass enumerator_pass = {
    .name = "loopx-enumerator",
    .parameters = {{"implementations", 1, 16, 4}, {"size", 1, 10000, 100}},
    .run_on_loop = inline_enumerator,
    .order = INNER_FIRST,
    .clean_up = "simplifycfg,instcombine<no-verify-fixpoint>,jump-threading,simplifycfg,"
                "loop-mssa(licm,loop-rotate,licm),gvn,instcombine<no-verify-fixpoint>,simplifycfg,"
                "loop-mssa(licm),loop(indvars),instcombine<no-verify-fixpoint>,simplifycfg",
};
