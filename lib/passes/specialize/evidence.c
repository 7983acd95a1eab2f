/* Which small values a root is likely to have. */
#include "emit/widen.h"
#include "loopx/glue/facts.h"
#include "passes/specialize/specialize.h"

#include <stdlib.h>

enum { MAX_USES = 64, MAX_GUESSED_BODY = 40 };

static void add_value(Evidence *evidence, int64_t value) {
  for (unsigned i = 0; i < evidence->count; i++)
    if (evidence->values[i] == value)
      return;
  if (value >= 1 && value <= GREATEST_VALUE && evidence->count < MAX_VALUES)
    evidence->values[evidence->count++] = value;
}

/* Returns whether there is a profile, which then overrules all else. */
static bool read_profile(Context *context, const Root *root, Evidence *evidence) {
  int64_t trips = LoopxGetBlockCount(context->function, LoopxGetLoopHeader(root->loop));
  int64_t entries = LoopxGetBlockCount(context->function, LoopxGetLoopPreheader(root->loop));
  if (root->use != USE_COUNT || trips < 0 || entries <= 0 || is_triangular(context, root->loop))
    return false;
  double mean = (double)trips / (double)entries;
  if (mean > GREATEST_VALUE + 0.1)
    return true;
  add_value(evidence, (int64_t)(mean + 0.9));
  add_value(evidence, (int64_t)(mean + 0.1));
  evidence->source = "the profile";
  evidence->rules_out_large = true;
  return true;
}

/* The constants that the calls in this module pass. Returns whether one of them is large. */
static bool read_callers(Context *context, LLVMValueRef root, Evidence *evidence) {
  if (!LLVMIsAArgument(root))
    return false;
  LLVMValueRef callee = LoopxGetFunctionValue(context->original);
  unsigned position = 0, uses = 0;
  while (LLVMGetParam(LLVMGetParamParent(root), position) != root)
    position++;
  for (LLVMUseRef use = LLVMGetFirstUse(callee); use && uses++ < MAX_USES;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef call = LLVMGetUser(use);
    int64_t value = 0;
    if (!is_call_site(call) || LLVMGetCalledValue(call) != callee ||
        position >= LLVMGetNumArgOperands(call) ||
        !get_constant(LLVMGetOperand(call, position), &value))
      continue;
    if (value > GREATEST_VALUE)
      return true;
    add_value(evidence, value);
  }
  evidence->source = "the callers' constants";
  return false;
}

/* A switch on the root names its values. Returns whether the nest is such a switch's default, and
   so has been specialised by hand. */
static bool read_switches(Context *context, const Root *root, Evidence *evidence) {
  unsigned uses = 0;
  for (LLVMUseRef use = LLVMGetFirstUse(root->value); use && uses++ < MAX_USES;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsASwitchInst(user) || LLVMGetMetadata(user, specialized_kind(context)))
      continue;
    LLVMBasicBlockRef fallback = LLVMGetSwitchDefaultDest(user);
    if (LoopxGetPredecessors(fallback, NULL) == 1 &&
        LoopxBlockDominates(context->function, fallback, LoopxGetLoopHeader(root->loop)))
      return true;
    for (unsigned i = 1; i < LLVMGetNumSuccessors(user); i++) {
      int64_t value = 0;
      if (get_constant(LoopxGetCaseValue(user, i), &value))
        add_value(evidence, value);
    }
  }
  evidence->source = "a switch on it";
  return false;
}

/* The least number of elements by which one of the loop's rows follows another, or 0. */
static int64_t row_length(Context *context, LoopxLoopRef loop) {
  int64_t least = 0;
  ValueList accesses = loop_accesses(context, loop);
  FOR_EACH (access, accesses) {
    Induction address;
    int64_t row = 0;
    int64_t size = (int64_t)LLVMStoreSizeOfType(context->layout, access_type(access));
    if (size && find_induction(context, loop, access_pointer(access), &address) &&
        address.constant_step == size && LoopxGetScevLoop(address.start) &&
        get_scev_constant(LoopxGetScevOperand(address.start, 1), &row) && row % size == 0 &&
        row > -INT32_MAX && llabs(row / size) > 2 && (!least || llabs(row / size) < least))
      least = llabs(row / size);
  }
  return least;
}

/* A loop over a short row of fixed length most often runs over all of it. Rows that start on the
   diagonal seem one longer, so the function's other loops have a say. */
static void read_rows(Context *context, const Root *root, Evidence *evidence) {
  int64_t length = row_length(context, root->loop);
  if (!length || length > GREATEST_VALUE + 1)
    return;
  bool may_be_diagonal = is_triangular(context, root->loop);
  LoopList loops = loops_of_nest(context, NULL);
  FOR_EACH (loop, loops)
    if (may_be_diagonal && loop_index < MAX_USES && is_innermost(context, loop) &&
        row_length(context, loop) == length - 1) {
      length--;
      break;
    }
  add_value(evidence, length);
  evidence->source = "the length of an array's rows";
  evidence->rules_out_large = true;
}

static bool is_multiple_of(LoopxScevRef expression, LLVMValueRef root, bool is_factor,
                           unsigned depth) {
  enum { MAX_DEPTH = 6 };
  LoopxScevKind kind = LoopxGetScevKind(expression);
  if (kind == LoopxScevUnknown || kind == LoopxScevConstant || depth == MAX_DEPTH)
    return is_factor && LoopxGetScevValue(expression) == root;
  bool by_variable = kind == LoopxScevMul &&
                     (LoopxCountScevOperands(expression) > 2 ||
                      LoopxGetScevKind(LoopxGetScevOperand(expression, 0)) != LoopxScevConstant);
  for (unsigned i = 0; i < LoopxCountScevOperands(expression); i++)
    if (is_multiple_of(LoopxGetScevOperand(expression, i), root,
                       is_factor || by_variable || (kind == LoopxScevAddRec && i == 1), depth + 1))
      return true;
  return false;
}

/* A pointer that the inner loop bumps goes on from where it stopped. */
static bool is_bumped(LoopxLoopRef outer, LoopxScevRef start) {
  LLVMValueRef pointer = LoopxGetScevValue(start);
  return LLVMIsAPHINode(pointer) && LLVMGetInstructionParent(pointer) == LoopxGetLoopHeader(outer);
}

/* Whether the loop looks like one over the channels of an interleaved array. A matrix by rows looks
   the same, so products, whose sums reuse a row, and square nests are left to loopx-nest.
   Channels are numbers, and have no border. */
static bool looks_interleaved(Context *context, const Root *root) {
  LoopxLoopRef loop = root->loop, outer = LoopxGetParentLoop(loop);
  for (LoopxLoopRef around = outer; around; around = LoopxGetParentLoop(around))
    if (is_counted_by(context, around, root->value))
      return false;
  bool is_interleaved = false, reads = false, reuses = false, accumulates = false,
       multiplies = false;
  ValueList instructions = loop_instructions(context, loop);
  FOR_EACH (instruction, instructions) {
    Induction induction;
    if (LLVMIsAPHINode(instruction) &&
        LLVMGetInstructionParent(instruction) == LoopxGetLoopHeader(loop))
      accumulates |= !find_induction(context, loop, instruction, &induction);
    if (LLVMIsACallInst(instruction) && !is_widenable(instruction) && !is_annotation(instruction))
      return false;
    multiplies |= opcode_of(instruction) == LLVMFMul || opcode_of(instruction) == LLVMMul ||
                  is_intrinsic(instruction, "llvm.fmuladd");
    if (!is_plain_access(instruction) ||
        !find_induction(context, loop, access_pointer(instruction), &induction))
      continue;
    reads |= opcode_of(instruction) == LLVMLoad;
    int64_t size = (int64_t)LLVMStoreSizeOfType(context->layout, access_type(instruction));
    if (LLVMGetTypeKind(access_type(instruction)) == LLVMPointerTypeKind ||
        (induction.constant_step != size && induction.constant_step != -size))
      return false;
    bool is_reused = LoopxIsScevInvariant(context->function, induction.start, outer);
    reuses |= is_reused;
    accumulates |= is_reused && LLVMIsAStoreInst(instruction);
    is_interleaved |= !is_reused && (is_multiple_of(induction.start, root->value, false, 0) ||
                                     is_bumped(outer, induction.start));
  }
  return is_interleaved && reads && !skips_border(context, loop) &&
         !(reuses && accumulates && multiplies) && !is_triangular(context, loop) &&
         instructions.count <= MAX_GUESSED_BODY;
}

Evidence find_evidence(Context *context, const Root *root) {
  Evidence evidence = {0};
  if (read_profile(context, root, &evidence))
    return evidence;
  if (read_switches(context, root, &evidence) ||
      (!evidence.count && read_callers(context, root->value, &evidence)))
    return (Evidence){0};
  if (!evidence.count && root->use == USE_COUNT)
    read_rows(context, root, &evidence);
  if (!evidence.count &&
      (!context->weigh_cost || (root->use == USE_COUNT && looks_interleaved(context, root))))
    return (Evidence){{3, 4, 2, 1}, 4, "the usual numbers of channels", .is_guess = true};
  return evidence;
}
