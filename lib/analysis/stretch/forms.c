/* The form of each value, from those of its operands. Forms are found on demand, so that the
   second half of `a || b` adds no limit when the first decides. */
#include "analysis/invariant.h"
#include "analysis/stretch/walk.h"
#include "emit/build.h"
#include "loopx/glue/calls.h"
#include "loopx/glue/scev.h"

enum { MAX_STEP_BITS = 48, WIDEST_RING = 1 << 24, MAX_OPERANDS = 8 };

Form *new_form(Walk *walk, FormKind kind) {
  Form *form = NEW(walk->context->arena, Form);
  form->kind = kind;
  return form;
}

bool is_uniform(const Form *form) { return form->kind == FORM_LINEAR && form->step == 0; }

bool is_huge_step(int64_t step) { return step / (INT64_C(1) << MAX_STEP_BITS); }

void add_limit(Walk *walk, Limit limit) {
  LIST_PUSH(walk->context->arena, walk->stretch->limits, limit);
}

static unsigned bits_of(Walk *walk, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMGetTypeKind(type) == LLVMPointerTypeKind && LLVMGetPointerAddressSpace(type) == 0)
    return LLVMPointerSize(walk->context->layout) * 8;
  return integer_bits(type) <= 64 ? integer_bits(type) : 0;
}

int64_t wrapped_to(Walk *walk, LLVMValueRef value, uint64_t number) {
  unsigned unused = (64 - bits_of(walk, value)) % 64;
  return (int64_t)(number << unused) >> unused;
}

static Form *constant_form(Walk *walk, LLVMValueRef constant) {
  Form *form = new_form(walk, FORM_LINEAR);
  form->constant = constant;
  return form;
}

Form *form_like(Walk *walk, LLVMValueRef value) {
  Form *form = arena_copy(walk->context->arena, walk_value(walk, value), sizeof *form);
  form->same_as = value;
  form->cycle = (ValueList){0};
  form->is_quotient = false;
  form->accessed = 0;
  return form;
}

static Form *straightened(Form *form) {
  form->straightened = true;
  return form;
}

static Form *operand_form(Walk *walk, LLVMValueRef instruction, unsigned index) {
  return walk_value(walk, LLVMGetOperand(instruction, index));
}

static bool known_number(const Form *form, int64_t *number) {
  return form->constant && get_constant(form->constant, number);
}

/* Nothing is known of the operation: it is uniform if its operands are. */
static Form *general_form(Walk *walk, LLVMValueRef instruction) {
  Form *form = new_form(walk, FORM_LINEAR);
  LLVMValueRef constants[MAX_OPERANDS];
  unsigned count = LLVMGetNumOperands(instruction);
  bool all_constant = count <= MAX_OPERANDS;
  for (unsigned i = 0; i < count; i++) {
    const Form *operand = operand_form(walk, instruction, i);
    FormKind kind = UNSAFE(operand->step) ? FORM_OPAQUE : operand->kind;
    form->kind = MAX(form->kind, kind);
    form->of_state |= operand->of_state;
    form->straightened |= operand->straightened;
    all_constant = all_constant && (constants[i] = operand->constant);
  }
  if (UNSAFE(LoopxMayReadMemory(instruction)) ||
      LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMVoidTypeKind ||
      UNSAFE(!LoopxIsSafeToSpeculate(walk->context->function, instruction, NULL)))
    form->kind = FORM_OPAQUE;
  else if (all_constant)
    form->constant = LLVMIsAConstantInt(LoopxFoldInstruction(instruction, constants));
  return form;
}

typedef uint64_t Factors[MAX_OPERANDS];

/* The sum of the operands, each times its factor. */
static Form *sum_form(Walk *walk, LLVMValueRef instruction, const Factors factors,
                      uint64_t offset) {
  Form *form = general_form(walk, instruction);
  const Form *base = NULL;
  uint64_t step = 0;
  bool has_origin = true;
  FormKind kind = FORM_LINEAR;
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    const Form *operand = operand_form(walk, instruction, i);
    int64_t number;
    kind = MAX(kind, operand->kind);
    step += (uint64_t)operand->step * factors[i];
    if (known_number(operand, &number))
      offset += (uint64_t)number * factors[i];
    else if (!base && SAFE(factors[i] == 1))
      base = operand;
    else
      has_origin = false;
  }
  int64_t wrapped = wrapped_to(walk, instruction, step);
  if (is_huge_step(wrapped))
    return new_form(walk, FORM_OPAQUE);
  form->kind = kind;
  form->step = kind == FORM_LINEAR ? wrapped : 0;
  if (kind == FORM_LINEAR && SAFE(has_origin) && base) {
    form->origin = base->origin;
    form->is_inexact = base->is_inexact;
    form->offset = wrapped_to(walk, instruction, (uint64_t)base->offset + offset);
  }
  return form;
}

static Form *address_form(Walk *walk, LLVMValueRef address) {
  LLVMTargetDataRef layout = walk->context->layout;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
  Factors factors = {1};
  uint64_t offset = 0;
  unsigned count = LLVMGetNumOperands(address);
  for (unsigned i = 1; i < count; i++) {
    LLVMValueRef index = LLVMGetOperand(address, i);
    bool is_field = i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind;
    if (count > MAX_OPERANDS ||
        (i > 1 && !is_field && LLVMGetTypeKind(type) != LLVMArrayTypeKind) ||
        LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind ||
        (UNSAFE(bits_of(walk, index) != bits_of(walk, address) && !LLVMIsAConstantInt(index))))
      return general_form(walk, address);
    if (is_field) {
      offset += LLVMOffsetOfElement(layout, type, LLVMConstIntGetZExtValue(index));
      type = LLVMStructGetTypeAtIndex(type, LLVMConstIntGetZExtValue(index));
    } else {
      type = i > 1 ? LLVMGetElementType(type) : type;
      factors[i] = LLVMABISizeOfType(layout, type);
    }
  }
  return sum_form(walk, address, factors, offset);
}

static Form *product_form(Walk *walk, LLVMValueRef product) {
  bool is_shift = opcode_of(product) == LLVMShl;
  int64_t number;
  if (known_number(operand_form(walk, product, 1), &number) &&
      (!is_shift || (uint64_t)number < bits_of(walk, product)))
    return sum_form(walk, product,
                    (Factors){is_shift ? UINT64_C(1) << number : (uint64_t)number, 0}, 0);
  if (!is_shift && known_number(operand_form(walk, product, 0), &number))
    return sum_form(walk, product, (Factors){0, number}, 0);
  return general_form(walk, product);
}

static bool is_proved_at_least(Walk *walk, LLVMValueRef value, bool is_signed, int64_t least) {
  LoopxFunctionRef function = walk->context->function;
  LoopxScevRef evolution = LoopxGetScev(function, value);
  return LoopxGetScevLoop(evolution) == walk->loop &&
         SAFE(LoopxScevHasNoWrap(evolution, is_signed)) &&
         (is_signed ? SAFE(LoopxIsKnownPredicate(
                          function, LLVMIntSGE, evolution,
                          LoopxGetConstantScev(function, LLVMTypeOf(value), least), NULL))
                    : walk_value(walk, value)->step > 0);
}

/* "At least `least`" is a limit in both directions, since it fails where the value wraps. */
static void require_at_least(Walk *walk, LLVMValueRef at, LLVMValueRef value, bool is_signed,
                             int64_t least) {
  if (!is_proved_at_least(walk, value, is_signed, least))
    add_limit(walk, (Limit){.kind = LIMIT_NO_WRAP,
                            .at = at,
                            .predicate = is_signed ? LLVMIntSGE : LLVMIntUGE,
                            .left = value,
                            .right = constant_of(LLVMTypeOf(value), least)});
}

static void require_no_wrap(Walk *walk, LLVMValueRef at, LLVMValueRef value, bool is_signed) {
  require_at_least(walk, at, value, is_signed,
                   is_signed ? INT64_MIN >> (64 - bits_of(walk, value)) % 64 : 0);
}

static Form *cast_form(Walk *walk, LLVMValueRef cast) {
  LLVMValueRef source = LLVMGetOperand(cast, 0);
  unsigned from = bits_of(walk, source), to = bits_of(walk, cast);
  if (from < 2)
    return general_form(walk, cast);
  Form *form = sum_form(walk, cast, (Factors){1}, 0);
  form->is_inexact |= form->origin && to < bits_of(walk, form->origin);
  PRECAUTION(form->is_inexact |= opcode_of(cast) == LLVMFreeze);
  if (form->step && to > from && opcode_of(cast) == LLVMPtrToInt)
    return new_form(walk, FORM_OPAQUE);
  if (form->step && to > from) {
    PRECAUTION(require_no_wrap(walk, cast, source, opcode_of(cast) == LLVMSExt));
    form->straightened |= from == 8 && LLVMIsATruncInst(source);
  }
  return form;
}

/* A division, remainder, shift or mask, seen as the row or the column of a moving value. */
typedef struct {
  LLVMValueRef at, dividend;
  LLVMValueRef width; /* The divisor, or for a mask and a shift that less one. */
  bool is_mask, is_signed, is_quotient;
  int64_t constant; /* The divisor if it is known and positive, or 0. */
} Division;

static int64_t floor_divide(int64_t a, int64_t b) { return a / b - (a % b < 0); }

static bool add_period(Walk *walk, unsigned length) {
  unsigned period = walk->stretch->period;
  while (period % length)
    period += walk->stretch->period;
  if (period > MAX_PERIOD)
    return false;
  walk->stretch->period = period;
  return true;
}

static Form *periodic_form(Walk *walk, const Division *division) {
  const Form *dividend = walk_value(walk, division->dividend);
  LLVMTypeRef type = LLVMTypeOf(division->at);
  int64_t divisor = division->constant, phase = (dividend->offset % divisor + divisor) % divisor;
  unsigned length = 1;
  while (length * dividend->step % divisor)
    length++;
  if (!add_period(walk, length))
    return general_form(walk, division->at);
  if (!division->is_mask || division->is_quotient)
    PRECAUTION(require_at_least(walk, division->at, division->dividend, division->is_signed, 0));
  PRECAUTION(add_limit(walk, (Limit){.kind = LIMIT_PHASE,
                                     .at = division->at,
                                     .left = division->dividend,
                                     .right = constant_of(type, divisor),
                                     .phase = phase}));
  Form *form = straightened(new_form(walk, FORM_PERIODIC));
  form->is_quotient = division->is_quotient;
  for (int64_t trip = 0; trip < length; trip++) {
    int64_t value = phase + trip * dividend->step, row = floor_divide(value, divisor);
    LIST_PUSH(walk->context->arena, form->cycle,
              constant_of(type, division->is_quotient ? row : value - row * divisor));
  }
  form->offset = length * dividend->step / divisor;
  return form;
}

static Form *row_form(Walk *walk, const Division *division) {
  const Form *dividend = walk_value(walk, division->dividend);
  LLVMValueRef at = division->at;
  bool wraps_state =
      !division->is_quotient && dividend->origin && updates_state(walk, at, dividend->origin);
  bool is_short = division->constant && division->constant < MAX_PERIOD;
  if (!dividend->step && !wraps_state)
    return general_form(walk, at);
  if (is_short && dividend->step && !wraps_state)
    return periodic_form(walk, division);
  if (!division->constant)
    PRECAUTION(add_limit(walk, (Limit){.kind = division->is_mask ? LIMIT_MASK : LIMIT_DIVISOR,
                                       .at = at,
                                       .left = division->width}));
  Form *form;
  if (wraps_state) {
    PRECAUTION(add_limit(walk, (Limit){.kind = LIMIT_COMPARE,
                                       .at = at,
                                       .predicate = division->is_mask ? LLVMIntULE : LLVMIntULT,
                                       .left = division->dividend,
                                       .right = division->width}));
    form = form_like(walk, division->dividend);
  } else {
    if (!division->is_mask)
      PRECAUTION(require_at_least(walk, at, division->dividend, division->is_signed, 0));
    PRECAUTION(add_limit(walk, (Limit){.kind = division->is_mask ? LIMIT_MASKED_ROW : LIMIT_ROW,
                                       .at = at,
                                       .left = division->dividend,
                                       .right = division->width}));
    form = new_form(walk, FORM_LINEAR);
    form->step = division->is_quotient ? 0 : dividend->step;
    form->of_state = !division->is_quotient;
  }
  /* A wide mask is how LLVM spells a zero extension. */
  form->straightened |= division->constant <= WIDEST_RING;
  return form;
}

/* Whole rows a trip: the difference of two pointers, or LLVM's spelling of a sign extension. */
static Form *exact_shift_form(Walk *walk, const Division *division) {
  Form *form = new_form(walk, FORM_LINEAR);
  form->step = walk_value(walk, division->dividend)->step / division->constant;
  form->of_state = true;
  PRECAUTION(require_no_wrap(walk, division->at, division->dividend, division->is_signed));
  return form;
}

static Form *division_form(Walk *walk, LLVMValueRef at) {
  LLVMOpcode opcode = opcode_of(at);
  bool is_shift = opcode == LLVMLShr || opcode == LLVMAShr;
  bool swapped = opcode == LLVMAnd && !operand_form(walk, at, 0)->of_state;
  Division division = {.at = at,
                       .dividend = LLVMGetOperand(at, swapped),
                       .width = LLVMGetOperand(at, !swapped),
                       .is_mask = is_shift || opcode == LLVMAnd,
                       .is_signed = opcode == LLVMSDiv || opcode == LLVMSRem || opcode == LLVMAShr,
                       .is_quotient = is_shift || opcode == LLVMSDiv || opcode == LLVMUDiv};
  const Form *width = walk_value(walk, division.width);
  int64_t number;
  if (walk_value(walk, division.dividend)->kind != FORM_LINEAR || UNSAFE(!is_uniform(width)))
    return general_form(walk, at);
  if (known_number(width, &number)) {
    if (UNSAFE(number <= 0) || number > INT64_MAX / 2 ||
        (is_shift && number + 1 >= bits_of(walk, at)) ||
        (opcode == LLVMAnd && UNSAFE(number & (number + 1))))
      return general_form(walk, at);
    division.constant = is_shift ? INT64_C(1) << number : number + division.is_mask;
    division.width = constant_of(LLVMTypeOf(at), division.constant - division.is_mask);
  } else if (is_shift) {
    return general_form(walk, at);
  }
  if (is_shift && walk_value(walk, division.dividend)->step &&
      SAFE(walk_value(walk, division.dividend)->step % division.constant == 0))
    return exact_shift_form(walk, &division);
  if (!walk->splits && !division.is_mask && !division.constant &&
      !walk_value(walk, division.dividend)->step) {
    PRECAUTION(add_limit(walk, (Limit){.kind = LIMIT_DIVISOR, .at = at, .left = division.width}));
    return new_form(walk, FORM_LINEAR);
  }
  bool is_extension = opcode == LLVMAnd && division.constant > WIDEST_RING;
  return walk->splits || is_extension ? row_form(walk, &division) : general_form(walk, at);
}

static Form *truth_form(Walk *walk, LLVMValueRef at, bool outcome) {
  return straightened(constant_form(walk, constant_of(LLVMTypeOf(at), outcome)));
}

static Form *comparison_form(Walk *walk, LLVMValueRef comparison) {
  LLVMValueRef left = LLVMGetOperand(comparison, 0), right = LLVMGetOperand(comparison, 1);
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
  bool stays_if;
  if (!bits_of(walk, left) ||
      !can_foresee(walk_value(walk, left), walk_value(walk, right), predicate) ||
      (!walk->splits && !is_exit_test(walk, comparison, &stays_if)))
    return general_form(walk, comparison);
  return truth_form(walk, comparison, choose_outcome(walk, comparison, 0, predicate, left, right));
}

/* `and` and `or` of conditions, and the cut of a stored `bool` to one bit. */
static Form *logic_form(Walk *walk, LLVMValueRef at) {
  LLVMOpcode opcode = opcode_of(at);
  LLVMValueRef first = LLVMGetOperand(at, 0);
  const Form *form = walk_value(walk, first);
  if (opcode == LLVMTrunc && walk->splits && is_uniform(form) && form->of_state &&
      !form->constant && bits_of(walk, first)) {
    bool is_set = !choose_outcome(walk, at, 0, LLVMIntEQ, first, constant_of(LLVMTypeOf(first), 0));
    if (is_set)
      PRECAUTION(add_limit(walk, (Limit){LIMIT_COMPARE, at, LLVMIntEQ, first,
                                         constant_of(LLVMTypeOf(first), 1), 0, false}));
    return truth_form(walk, at, is_set);
  }
  for (unsigned i = 0; i < 2 && (opcode == LLVMAnd || opcode == LLVMOr); i++) {
    form = operand_form(walk, at, i);
    if (LLVMIsAConstantInt(form->constant))
      return form_like(
          walk, LLVMGetOperand(at, LLVMIsNull(form->constant) == (opcode == LLVMAnd) ? i : !i));
  }
  return general_form(walk, at);
}

static Form *select_form(Walk *walk, LLVMValueRef select) {
  LLVMValueRef condition = LLVMIsAConstantInt(operand_form(walk, select, 0)->constant);
  if (condition)
    return straightened(form_like(walk, LLVMGetOperand(select, LLVMIsNull(condition) ? 2 : 1)));
  const Form *if_true = operand_form(walk, select, 1), *if_false = operand_form(walk, select, 2);
  if (if_true->constant && if_true->constant == if_false->constant)
    return form_like(walk, LLVMGetOperand(select, 1));
  return general_form(walk, select);
}

static Form *intrinsic_form(Walk *walk, LLVMValueRef call) {
  static const struct {
    const char *name;
    LLVMIntPredicate takes_first;
  } clamps[] = {{"llvm.smin", LLVMIntSLE}, {"llvm.smax", LLVMIntSGE},     {"llvm.umin", LLVMIntULE},
                {"llvm.umax", LLVMIntUGE}, {"llvm.usub.sat", LLVMIntUGE}, {"llvm.abs", LLVMIntSGE}};
  for (unsigned i = 0; i < COUNT_OF(clamps) && walk->splits; i++) {
    if (!is_intrinsic(call, clamps[i].name))
      continue;
    bool is_abs = is_intrinsic(call, "llvm.abs");
    LLVMValueRef zero = constant_of(LLVMTypeOf(call), 0);
    LLVMValueRef left = LLVMGetOperand(call, 0), right = is_abs ? zero : LLVMGetOperand(call, 1);
    const Form *first = walk_value(walk, left), *second = walk_value(walk, right);
    if (!can_foresee(first, second, clamps[i].takes_first))
      break;
    bool holds = choose_outcome(walk, call, 0, clamps[i].takes_first, left, right);
    if (is_abs ? holds : !is_intrinsic(call, "llvm.usub.sat"))
      return straightened(form_like(walk, holds ? left : right));
    if (!is_abs && !holds)
      return truth_form(walk, call, false);
    Form *form = straightened(new_form(walk, FORM_LINEAR));
    form->step = is_abs ? -first->step : first->step - second->step;
    form->of_state = true;
    return form;
  }
  return general_form(walk, call);
}

static Form *phi_form(Walk *walk, LLVMValueRef phi) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(phi);
  if (block == LoopxGetLoopHeader(walk->loop)) {
    Form *form = state_form(walk, phi);
    return form->cycle.count && !add_period(walk, form->cycle.count) ? new_form(walk, FORM_OPAQUE)
                                                                     : form;
  }
  LLVMValueRef only = NULL;
  bool is_join = false, is_cut = false;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef value = LLVMGetIncomingValue(phi, i);
    /* A walk that takes an inner loop's back edge fails anyway. */
    if (!is_live_edge(walk->stretch, LLVMGetIncomingBlock(phi, i), block) ||
        LoopxBlockDominates(walk->context->function, block, LLVMGetIncomingBlock(phi, i))) {
      is_cut = true;
      continue;
    }
    walk_value(walk, value);
    is_join |= only && only != value;
    only = value;
  }
  Form *form = only && SAFE(!is_join) ? form_like(walk, only) : new_form(walk, FORM_OPAQUE);
  return is_cut ? straightened(form) : form;
}

static Form *integer_form(Walk *walk, LLVMValueRef at) {
  int64_t number;
  switch (opcode_of(at)) {
  case LLVMOr:
    if (UNSAFE(!LLVMGetIsDisjoint(at)))
      return general_form(walk, at);
    /* fall through */
  case LLVMAdd:
    return sum_form(walk, at, (Factors){1, 1}, 0);
  case LLVMSub:
    return sum_form(walk, at, (Factors){1, -1}, 0);
  case LLVMXor:
    return known_number(operand_form(walk, at, 1), &number) && number == -1
               ? sum_form(walk, at, (Factors){-1, 1}, 0)
               : general_form(walk, at);
  case LLVMMul:
  case LLVMShl:
    return product_form(walk, at);
  case LLVMGetElementPtr:
    return address_form(walk, at);
  case LLVMPtrToInt:
  case LLVMTrunc:
  case LLVMZExt:
  case LLVMSExt:
  case LLVMFreeze:
    return cast_form(walk, at);
  case LLVMSDiv:
  case LLVMUDiv:
  case LLVMSRem:
  case LLVMURem:
  case LLVMAnd:
  case LLVMLShr:
  case LLVMAShr:
    return division_form(walk, at);
  default:
    return intrinsic_of(at) ? intrinsic_form(walk, at) : general_form(walk, at);
  }
}

static Form *instruction_form(Walk *walk, LLVMValueRef at) {
  unsigned bits = bits_of(walk, at);
  if (measured_character(walk->context, at))
    return length_form(walk, at);
  switch (opcode_of(at)) {
  case LLVMPHI:
    return phi_form(walk, at);
  case LLVMLoad:
    return load_form(walk, at);
  case LLVMSelect:
    return select_form(walk, at);
  case LLVMICmp:
    return comparison_form(walk, at);
  case LLVMFreeze:
    if (operand_form(walk, at, 0)->constant)
      return form_like(walk, LLVMGetOperand(at, 0));
    /* fall through */
  default:
    return bits == 1 && !LLVMIsACallInst(at) ? logic_form(walk, at)
           : bits > 1                        ? integer_form(walk, at)
                                             : general_form(walk, at);
  }
}

Form *walk_value(Walk *walk, LLVMValueRef value) {
  Form *form = map_get(&walk->stretch->forms, value);
  if (form)
    return form;
  bool is_known = LLVMIsAConstantInt(value) || LLVMIsAConstantPointerNull(value);
  LLVMValueRef supposed = walk->known ? map_get(walk->known, value) : NULL;
  form = defined_in_loop(walk->loop, value) && !supposed
             ? instruction_form(walk, value)
             : constant_form(walk, is_known ? value : supposed);
  map_put(walk->context->arena, &walk->stretch->forms, value, form);
  return form;
}
