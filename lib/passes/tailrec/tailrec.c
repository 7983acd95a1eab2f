/* loopx-tailrec: turns recursion into loops that run in constant stack.

     opt -load-pass-plugin=libloopx.so -passes='sroa,loopx-tailrec' */
#include "passes/pass.h"
#include "passes/tailrec/recursion.h"
#include "support/decision.h"

/* LLVM's code generator makes mutual tail calls jumps, so only the named pass merges them. */
static bool may_recurse(Context *context) {
  LLVMValueRef function = LoopxGetFunctionValue(context->original);
  return direct_calls(context, function, context->weigh_cost ? function : NULL).count &&
         !has_attribute(function, "norecurse");
}

/* Each call has its own stack slots and its own `restrict` promises. */
static bool belongs_to_frame(LLVMValueRef instruction) {
  return UNSAFE(LLVMIsAAllocaInst(instruction)) ||
         UNSAFE(is_intrinsic(instruction, "llvm.experimental.noalias.scope.decl"));
}

static bool is_forced_tail_call(LLVMValueRef instruction) {
  return LLVMIsACallInst(instruction) &&
         LLVMGetTailCallKind(instruction) == LLVMTailCallKindMustTail;
}

static bool has_instruction(LLVMValueRef function, bool (*matches)(LLVMValueRef)) {
  FOR_EACH_BLOCK (block, function)
    FOR_EACH_INSTRUCTION (instruction, block)
      if (matches(instruction))
        return true;
  return false;
}

static bool merge_mutual_calls(Context *context) {
  PartnerList partners = find_partners(context);
  unsigned growth = 0;
  FOR_EACH (partner, partners)
    growth += function_size(LoopxGetFunctionValue(partner.copy));
  bool merges =
      partners.count &&
      decide(context, NULL, growth, "merged the tail calls of %u functions", partners.count + 1);
  if (merges)
    merge_partners(context, partners);
  dispose_partners(partners);
  return merges;
}

static bool remove_own_calls(Context *context) {
  LLVMValueRef function = LoopxGetFunctionValue(context->function);
  ValueList calls = direct_calls(context, function, LoopxGetFunctionValue(context->original));
  if (!calls.count)
    return false;
  Descent descent = find_descent(context, calls);
  bool is_whole = descent.calls.count == calls.count;
  /* No step can follow a `musttail` call. */
  bool takes_steps = SAFE(!has_instruction(function, is_forced_tail_call));
  Ascent ascent;
  if (calls.count == 1 && takes_steps && !has_instruction(function, belongs_to_frame) &&
      (!is_whole || descent.has_factor) && find_ascent(context, calls.items[0], &ascent) &&
      (!is_whole || ascent.is_countable)) {
    if (!decide(context, NULL, function_size(function),
                "turned the recursion into a loop that runs back from the base case"))
      return false;
    emit_ascent(context, &ascent);
    return true;
  }
  if (!descent.calls.count || (descent.has_steps && !takes_steps))
    return decline(context, NULL, REASON_ILLEGAL, "pass the partial result down as an argument",
                   "the work after the recursive call needs a stack");
  if (context->weigh_cost && (!is_whole || !descent.has_steps))
    return decline(context, NULL, REASON_NO_GAIN, NULL,
                   "a loop would save no more calls than LLVM does");
  if (!decide(context, NULL, 0, "turned %u %s call%s into a loop", descent.calls.count,
              descent.has_steps ? "accumulating" : "tail", descent.calls.count == 1 ? "" : "s"))
    return false;
  emit_descent(context, &descent);
  return true;
}

static bool keeps_frames(LLVMValueRef function) {
  const char *name = "disable-tail-calls";
  LLVMAttributeRef attribute =
      LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
  unsigned length = 0;
  const char *value = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
  return length && value[0] == 't';
}

static bool remove_recursion(Context *context) {
  LLVMValueRef function = LoopxGetFunctionValue(context->function);
  bool recurses = direct_calls(context, function, LoopxGetFunctionValue(context->original)).count;
  if (UNSAFE(keeps_frames(function)))
    return recurses &&
           decline(context, NULL, REASON_LIMIT, NULL, "tail calls are turned off for the function");
  if (!frames_can_be_shared(function))
    return recurses && decline(context, NULL, REASON_ILLEGAL, NULL,
                               "a deeper call may use the address of a local variable");
  bool merged = !context->weigh_cost && merge_mutual_calls(context);
  return remove_own_calls(context) || merged;
}

/* indvars counts the way down, which leaves that loop empty. */
const Pass tailrec_pass = {
    .name = "loopx-tailrec",
    .wants_function = may_recurse,
    .run_on_function = remove_recursion,
    .clean_up = "simplifycfg,instcombine<no-verify-fixpoint>,loop(indvars,loop-deletion),"
                "simplifycfg,loop(loop-rotate),"
                "simplifycfg,instcombine<no-verify-fixpoint>",
};
