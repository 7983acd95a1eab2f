/* LLVM keeps `a[j + 1]` in a register to be the next iteration's `a[j]`, which ties the iterations
   together. Such a phi is read as the load that it replaced. */
#include "nest/lift/lifter.h"

#include <stdlib.h>

enum { MAX_CARRIED_TRIPS = 8, MAX_BLOCKS_BACK = 4 };

static bool is_plain_load(LLVMValueRef value) {
  return LLVMIsALoadInst(value) && is_plain_access(value);
}

static bool is_loaded_just_before(Lifter *lifter, LoopxLoopRef loop, LLVMValueRef load) {
  LLVMBasicBlockRef block = LoopxGetLoopPreheader(loop);
  for (unsigned i = 0; i < MAX_BLOCKS_BACK; i++) {
    for (LLVMValueRef each = LLVMGetLastInstruction(block); each;
         each = LLVMGetPreviousInstruction(each)) {
      if (each == load)
        return true;
      if (UNSAFE(LoopxMayWriteMemory(each) &&
                 LoopxMayModify(lifter->context->function, each, load)))
        return false;
    }
    BlockList before = predecessors_of(lifter->context, block);
    if (before.count != 1)
      return false;
    block = before.items[0];
  }
  return false;
}

static bool is_fresh_at_entry(Lifter *lifter, LoopxLoopRef loop, LLVMValueRef load) {
  if (is_loaded_just_before(lifter, loop, load))
    return true;
  FOR_EACH (writer, lifter->writers)
    if (UNSAFE(LoopxMayModify(lifter->context->function, writer, load)))
      return false;
  return SAFE(is_in_region(lifter, load) ||
              is_loaded_just_before(lifter, lifter->nest->loops.items[0], load));
}

static bool survives_a_trip(Lifter *lifter, LoopxLoopRef loop, LLVMValueRef load, Affine address) {
  Nest *nest = lifter->nest;
  FOR_EACH (writer, lifter->writers) {
    if (!defined_in_loop(loop, writer) || !LoopxMayModify(lifter->context->function, writer, load))
      continue;
    Affine stored;
    int64_t distance;
    if (!LLVMIsAStoreInst(writer) || LLVMGetTypeKind(LLVMTypeOf(load)) == LLVMPointerTypeKind ||
        !evaluate(lifter, access_pointer(writer), &stored) || !same_base(stored, address) ||
        !poly_distance(stored.poly, address.poly, &distance) ||
        llabs(distance) < MAX(size_of(nest, access_type(writer)), size_of(nest, access_type(load))))
      return false;
  }
  return true;
}

/* Returns the load in the loop from which the value stems. */
static LLVMValueRef find_address(Lifter *lifter, LoopxLoopRef loop, LLVMValueRef value,
                                 unsigned trips, Affine *address) {
  Nest *nest = lifter->nest;
  Iterator iterator = iterator_of(lifter, loop);
  if (!defined_in_loop(loop, value))
    return NULL;
  if (is_plain_load(value))
    return evaluate(lifter, access_pointer(value), address) && poly_uses(address->poly, iterator)
               ? value
               : NULL;
  if (!LLVMIsAPHINode(value) || LLVMGetInstructionParent(value) != LoopxGetLoopHeader(loop) ||
      trips == MAX_CARRIED_TRIPS)
    return NULL;
  LLVMValueRef first = incoming_from(value, LoopxGetLoopPreheader(loop));
  LLVMValueRef next = incoming_from(value, LoopxGetLoopLatch(loop));
  LLVMValueRef load =
      is_plain_load(first) ? find_address(lifter, loop, next, trips + 1, address) : NULL;
  if (!load || !SAFE(survives_a_trip(lifter, loop, load, *address)))
    return NULL;
  address->poly = POLY(substitute, nest, address->poly, iterator,
                       POLY(plus, nest, POLY(iterator, nest, iterator), -1));
  Affine start;
  return evaluate(lifter, access_pointer(first), &start) &&
                 SAFE(same_base(start, *address) &&
                      poly_equal(start.poly,
                                 POLY(substitute, nest, address->poly, iterator, (Poly){0}))) &&
                 SAFE(LLVMGetAlignment(first) >= LLVMGetAlignment(load)) &&
                 is_fresh_at_entry(lifter, loop, first)
             ? load
             : NULL;
}

bool find_carried_address(Lifter *lifter, LoopxLoopRef loop, LLVMValueRef phi, Affine *address) {
  /* The present case says nothing about earlier iterations. */
  Choices *choices = lifter->choices;
  lifter->choices = NULL;
  bool found = !lifter->bindings && find_address(lifter, loop, phi, 0, address);
  lifter->choices = choices;
  return found;
}

bool lift_as_load(Lifter *lifter, const Place *place, LoopxLoopRef loop, LLVMValueRef phi) {
  Affine address;
  begin_evaluation(lifter);
  LLVMValueRef load = find_address(lifter, loop, phi, 0, &address);
  if (!load || !commit_needs(lifter, lifter->needs, &place->node))
    return false;
  snapshot(lifter, place,
           affine_access(lifter, address, load, LLVMTypeOf(phi), LLVMGetAlignment(load)), phi);
  NodeList *statements = NEW(lifter->arena, NodeList), body = place->node.parent->body;
  LIST_PUSH(lifter->arena, *statements, body.items[body.count - 1]);
  map_put(lifter->arena, &lifter->statements_of, phi, statements);
  return true;
}
