#include "analysis/misvectorized.h"

#include "analysis/counted.h"
#include "analysis/target.h"
#include "analysis/traits.h"

enum { SHORT_PERIOD_BITS = 8, MAX_ADDRESS_DEPTH = 6, MANY_ACCESSES = 64 };

static bool has_short_period(LoopxLoopRef loop, LoopxScevRef address, unsigned depth) {
  if (LoopxGetScevLoop(address) == loop)
    return LLVMGetTypeKind(LoopxGetScevType(address)) == LLVMIntegerTypeKind &&
           integer_bits(LoopxGetScevType(address)) <= SHORT_PERIOD_BITS;
  for (unsigned i = 0; depth < MAX_ADDRESS_DEPTH && i < LoopxCountScevOperands(address); i++)
    if (has_short_period(loop, LoopxGetScevOperand(address, i), depth + 1))
      return true;
  return false;
}

/* `b[i & 7]`, or a subscript of one byte that wraps, is taken for consecutive elements, behind a
 * test for wrapping that can be wrong. */
static bool has_masked_subscript(Context *context, LoopxLoopRef loop, ValueList instructions) {
  FOR_EACH (each, instructions)
    if (is_plain_access(each) &&
        has_short_period(loop, LoopxGetScev(context->function, access_pointer(each)), 0))
      return true;
  return false;
}

static bool is_counter(LoopxLoopRef loop, LLVMValueRef value) {
  FOR_EACH_PHI (phi, LoopxGetLoopHeader(loop))
    if (value == phi || value == incoming_from(phi, LoopxGetLoopLatch(loop)))
      return true;
  return false;
}

static bool is_used_after(LoopxLoopRef loop, LLVMValueRef value) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
    if (!defined_in_loop(loop, LLVMGetUser(use)))
      return true;
  return false;
}

/* Where one trip's stores fill a vector, the loop is narrowed to one trip at a time, but a value
   that is used after it is still read from the last lane. Counters are computed afresh, and a loop
   that carries anything else is not narrowed. */
static bool has_group_and_result(Context *context, LoopxLoopRef loop, ValueList instructions) {
  unsigned stores = 0;
  bool has_result = false;
  Induction induction;
  FOR_EACH (each, instructions) {
    if (is_header_phi(loop, each) && !find_induction(context, loop, each, &induction))
      return false;
    stores += opcode_of(each) == LLVMStore;
    has_result = has_result || (is_used_after(loop, each) && !is_counter(loop, each));
  }
  return stores > 1 && has_result;
}

static bool is_added_to(LLVMValueRef value) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (opcode_of(user) == LLVMAdd || opcode_of(user) == LLVMSub ||
        (LLVMIsACastInst(user) && is_added_to(user)))
      return true;
  }
  return false;
}

/* On AArch64, `count -= a[i] != key` in a byte becomes a dot product that has the wrong sign. */
static bool has_byte_tally(Context *context, LoopxLoopRef loop, ValueList instructions) {
  unsigned tests = 0;
  bool has_tally = false;
  Induction induction;
  FOR_EACH (each, instructions) {
    tests += integer_bits(LLVMTypeOf(each)) == 1;
    has_tally =
        has_tally || (is_header_phi(loop, each) && integer_bits(LLVMTypeOf(each)) == 8 &&
                      is_added_to(each) && !find_induction(context, loop, each, &induction));
  }
  return has_tally && tests > 1 && describe_target(context).architecture == ARCHITECTURE_AARCH64;
}

/* Whether each link from the phi to its next value has only one operand that varies. */
static bool steps_always(LoopxLoopRef loop, LLVMValueRef phi) {
  LLVMValueRef link = incoming_from(phi, LoopxGetLoopLatch(loop));
  while (link != phi) {
    LLVMValueRef varying = NULL;
    if (!defined_in_loop(loop, link) || LLVMIsAPHINode(link) || integer_bits(LLVMTypeOf(link)) == 1)
      return false;
    for (int i = 0; i < LLVMGetNumOperands(link); i++) {
      if (!defined_in_loop(loop, LLVMGetOperand(link, i)))
        continue;
      if (varying)
        return false;
      varying = LLVMGetOperand(link, i);
    }
    if (!varying)
      return false;
    link = varying;
  }
  return true;
}

static bool meets_fixed_limit(LoopxLoopRef loop, LLVMValueRef value) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsACastInst(user)
            ? meets_fixed_limit(loop, user)
            : LLVMIsAICmpInst(user) && !(defined_in_loop(loop, LLVMGetOperand(user, 0)) &&
                                         defined_in_loop(loop, LLVMGetOperand(user, 1))))
      return true;
  }
  return false;
}

/* `if (at < last) at++; else done = true` is taken to step in its last trip too. */
static bool has_inclusive_counter(LoopxLoopRef loop) {
  FOR_EACH_PHI (phi, LoopxGetLoopHeader(loop)) {
    LLVMValueRef next = incoming_from(phi, LoopxGetLoopLatch(loop));
    if (meets_fixed_limit(loop, phi) && !steps_always(loop, phi) &&
        (is_used_after(loop, phi) || (defined_in_loop(loop, next) && is_used_after(loop, next))))
      return true;
  }
  return false;
}

/* Each may become an access for each lane, and LLVM then spends minutes on comparing them all.
   Where costs are weighed, such a loop is not copied often. */
static bool has_too_many_accesses(Context *context, ValueList instructions) {
  unsigned accesses = 0;
  FOR_EACH (each, instructions)
    accesses += is_plain_access(each);
  return !context->weigh_cost && accesses > MANY_ACCESSES;
}

bool llvm_may_misvectorize(Context *context, LoopxLoopRef loop) {
  if (!is_innermost(context, loop) || !LoopxIsLoopSimplified(loop))
    return false;
  ValueList instructions = loop_instructions(context, loop);
  return UNSAFE(has_masked_subscript(context, loop, instructions)) ||
         UNSAFE(has_group_and_result(context, loop, instructions)) ||
         UNSAFE(has_byte_tally(context, loop, instructions)) ||
         UNSAFE(has_inclusive_counter(loop)) || has_too_many_accesses(context, instructions);
}
