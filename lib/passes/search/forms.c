/* How values change from one quiet iteration to the next. Scalar evolution cannot say, since it
   speaks for all paths, and gives up on a narrow index that might wrap. */
#include "analysis/freeing.h"
#include "emit/widen.h"
#include "passes/search/search.h"

#include <limits.h>

static unsigned width_of(const Search *search, LLVMValueRef value) {
  return (unsigned)LLVMSizeOfTypeInBits(search->context->layout, LLVMTypeOf(value));
}

static int64_t wrap_to(uint64_t number, unsigned bits) {
  return (int64_t)(number << (64 - bits)) >> (64 - bits);
}

/* The bytes that one unit of that operand adds to the address; 0 for a field number. */
static uint64_t index_scale(const Search *search, LLVMValueRef address, unsigned operand) {
  LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
  for (unsigned i = 2; i <= operand; i++) {
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind) {
      type = LLVMGetElementType(type);
      continue;
    }
    if (i == operand)
      return 0;
    type = LLVMStructGetTypeAtIndex(type,
                                    (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(address, i)));
  }
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  return kind == LLVMScalableVectorTypeKind || kind == LLVMTargetExtTypeKind
             ? 0
             : LLVMABISizeOfType(search->context->layout, type);
}

/* Whether the value is the phi plus a constant, on quiet paths. */
static bool find_step(const Search *search, LLVMValueRef value, Variable *variable) {
  LLVMValueRef quiet = on_quiet_paths(search, value);
  if (quiet != value)
    PRECAUTION(variable->form.sources |= FROM_STATE);
  if (quiet == variable->phi)
    return true;
  if (!is_inside(search, quiet) || !is_widenable(quiet) ||
      UNSAFE(width_of(search, quiet) < width_of(search, variable->phi)))
    return false;
  LLVMOpcode opcode = opcode_of(quiet);
  uint64_t scale = opcode == LLVMAdd ? 1 : opcode == LLVMSub ? UINT64_MAX : 0;
  if (opcode == LLVMGetElementPtr && LLVMGetNumOperands(quiet) == 2)
    scale = index_scale(search, quiet, 1);
  int64_t constant = 0;
  if (opcode != LLVMTrunc && opcode != LLVMZExt && opcode != LLVMSExt &&
      (!scale || !get_constant(LLVMGetOperand(quiet, 1), &constant)))
    return false;
  variable->form.step = wrap_to((uint64_t)variable->form.step + scale * (uint64_t)constant,
                                width_of(search, variable->phi));
  return find_step(search, LLVMGetOperand(quiet, 0), variable);
}

const Variable *variable_of(const Search *search, LLVMValueRef value) {
  for (unsigned i = 0; LLVMIsAPHINode(value) && i < search->variables.count; i++)
    if (search->variables.items[i].phi == value)
      return &search->variables.items[i];
  return NULL;
}

/* Whether the value can be computed again for any iteration that has run, from the inductions
   alone. If so, `first_load` is lowered to the position of its first load. */
static bool can_recompute(Search *search, LLVMValueRef value, unsigned depth, int *first_load) {
  enum { MAX_DEPTH = 6 };
  if (!is_inside(search, value))
    return true;
  const Variable *variable = variable_of(search, value);
  if (variable)
    return SAFE(variable->role == ROLE_INDUCTION && !variable->form.sources);
  if (LLVMIsALoadInst(value)) {
    if (!is_plain_access(value) || !ends_every_iteration(search, value))
      return false;
    *first_load = MIN(*first_load, position_of(search, value));
  } else if (!is_widenable(value) ||
             !LoopxIsSafeToSpeculate(search->context->function, value, NULL)) {
    return false;
  }
  for (unsigned i = 0; i < count_inputs(value); i++)
    if (depth == MAX_DEPTH ||
        !can_recompute(search, LLVMGetOperand(value, i), depth + 1, first_load))
      return false;
  return true;
}

void find_variables(Search *search) {
  FOR_EACH_PHI (phi, search->header) {
    Variable variable = {.phi = phi, .next = incoming_from(phi, search->latch)};
    if (!find_step(search, variable.next, &variable)) {
      variable.form = (Form){0};
    } else if (variable.form.step) {
      variable.role = ROLE_INDUCTION;
      variable.form.kind = FORM_LINEAR;
    } else {
      variable.role = ROLE_STATE;
      variable.form.kind = FORM_UNIFORM;
    }
    LIST_PUSH(search->context->arena, search->variables, variable);
  }
  int cut = INT_MAX;
  for (unsigned i = 0; i < search->variables.count; i++) {
    Variable *variable = &search->variables.items[i];
    int first_load = cut;
    if (variable->role != ROLE_WORK || !can_recompute(search, variable->next, 0, &first_load))
      continue;
    variable->role = ROLE_CARRIED;
    variable->form = form_of(search, variable->next);
    variable->form.sources |= FROM_CARRIED;
    search->looks_back = true;
    search->cut = cut = first_load;
  }
}

/* Whether a load from a uniform address can be made once, between two iterations. */
static bool can_load_ahead(Search *search, LLVMValueRef load, Form address) {
  LoopxFunctionRef function = search->context->function;
  LLVMBasicBlockRef block = LLVMGetInstructionParent(load);
  if (search->has_work)
    FOR_EACH (instruction, search->instructions)
      if (LLVMIsAStoreInst(instruction) && UNSAFE(LoopxMayModify(function, instruction, load)))
        return false;
  if (block == search->header && !(address.sources & FROM_CARRIED))
    return true;
  bool loaded_before = SAFE(!(address.sources & (FROM_STATE | FROM_CARRIED))) &&
                       SAFE(!search->has_writing_call) &&
                       SAFE(LoopxBlockDominates(function, block, search->latch));
  return loaded_before || (!is_inside(search, access_pointer(load)) &&
                           SAFE(LoopxIsSafeToSpeculate(function, load, NULL)) &&
                           SAFE(!may_be_freed(search->context, access_pointer(load))));
}

static Form form_of_load(Search *search, LLVMValueRef load) {
  Form address = form_of(search, access_pointer(load));
  Form form = {.sources = address.sources | FROM_MEMORY};
  if (UNSAFE(!is_plain_access(load)))
    return form;
  if (address.kind == FORM_LINEAR)
    form.kind = FORM_LANES;
  if (address.kind == FORM_UNIFORM && can_load_ahead(search, load, address)) {
    form.kind = FORM_UNIFORM;
    PRECAUTION(form.sources |= search->last_write && !search->has_work ? FROM_STATE : 0);
  }
  return form;
}

/* The step of an instruction whose inputs are uniform or linear, or 0 if it has none. */
static uint64_t linear_step(Search *search, LLVMValueRef value) {
  LLVMOpcode opcode = opcode_of(value);
  uint64_t step = (uint64_t)form_of(search, LLVMGetOperand(value, 0)).step;
  int64_t constant = 0;
  switch (opcode) {
  case LLVMAdd:
    return step + (uint64_t)form_of(search, LLVMGetOperand(value, 1)).step;
  case LLVMSub:
    return step - (uint64_t)form_of(search, LLVMGetOperand(value, 1)).step;
  case LLVMMul:
    return get_constant(LLVMGetOperand(value, 1), &constant) ? step * (uint64_t)constant : 0;
  case LLVMShl:
    return get_constant(LLVMGetOperand(value, 1), &constant) &&
                   (uint64_t)constant < width_of(search, value)
               ? step << constant
               : 0;
  case LLVMXor:
    return get_constant(LLVMGetOperand(value, 1), &constant) && constant == -1 ? -step : 0;
  case LLVMAnd: /* A zero extension, as LLVM writes it within one type. */
    return get_constant(LLVMGetOperand(value, 1), &constant) && constant >= UINT8_MAX &&
                   ((uint64_t)constant & ((uint64_t)constant + 1)) == 0
               ? step
               : 0;
  case LLVMTrunc:
  case LLVMZExt:
  case LLVMSExt:
  case LLVMPtrToInt:
    return step;
  case LLVMGetElementPtr:
    for (unsigned i = 1; i < count_inputs(value); i++) {
      LLVMValueRef index = LLVMGetOperand(value, i);
      uint64_t index_step = (uint64_t)form_of(search, index).step;
      if (index_step && (UNSAFE(width_of(search, index) != 64) || !index_scale(search, value, i)))
        return 0;
      step += index_step ? index_step * index_scale(search, value, i) : 0;
    }
    return step;
  default:
    return 0;
  }
}

static Form form_of_operation(Search *search, LLVMValueRef value) {
  if (!is_widenable(value) ||
      UNSAFE(!LoopxIsSafeToSpeculate(search->context->function, value, NULL)))
    return (Form){0};
  Form form = {.kind = FORM_UNIFORM};
  for (unsigned i = 0; i < count_inputs(value); i++) {
    Form input = form_of(search, LLVMGetOperand(value, i));
    if (input.kind == FORM_UNKNOWN ||
        (input.kind != FORM_UNIFORM && UNSAFE(input_stays_scalar(value, i))))
      return (Form){0};
    form.kind = MAX(form.kind, input.kind);
    form.sources |= input.sources;
  }
  if (form.kind == FORM_LINEAR) {
    LLVMOpcode opcode = opcode_of(value);
    form.step = wrap_to(linear_step(search, value), width_of(search, value));
    form.kind = form.step ? FORM_LINEAR : FORM_LANES;
    if (opcode == LLVMZExt || opcode == LLVMSExt || opcode == LLVMAnd)
      form.sources |= FROM_EXTENSION;
  }
  return form;
}

static Form form_of_phi(Search *search, LLVMValueRef phi) {
  const Variable *variable = variable_of(search, phi);
  if (variable)
    return variable->form;
  LLVMValueRef quiet = on_quiet_paths(search, phi);
  Form form = quiet == phi ? (Form){.kind = FORM_LANES} : form_of(search, quiet);
  form.sources |= FROM_STATE;
  return form;
}

Form form_of(Search *search, LLVMValueRef value) {
  if (!is_inside(search, value))
    return (Form){.kind = FORM_UNIFORM};
  Form *form = map_get(&search->forms, value);
  if (!form) {
    form = NEW(search->context->arena, Form);
    *form = LLVMIsAPHINode(value)    ? form_of_phi(search, value)
            : LLVMIsALoadInst(value) ? form_of_load(search, value)
                                     : form_of_operation(search, value);
    map_put(search->context->arena, &search->forms, value, form);
  }
  return *form;
}

bool read_count_test(Search *search, LLVMValueRef condition, bool stays_if, CountTest *count) {
  if (!LLVMIsAICmpInst(condition) || form_of(search, condition).kind != FORM_LANES)
    return false;
  unsigned side = form_of(search, LLVMGetOperand(condition, 0)).kind == FORM_UNIFORM;
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(condition);
  predicate = side ? swapped_predicate(predicate) : predicate;
  *count = (CountTest){.counter = LLVMGetOperand(condition, side),
                       .bound = LLVMGetOperand(condition, !side),
                       .predicate = stays_if ? predicate : inverse_predicate(predicate)};
  count->step = form_of(search, count->counter).step;
  if (!count->step || form_of(search, count->bound).kind != FORM_UNIFORM)
    return false;
  switch (count->predicate) {
  case LLVMIntEQ:
    return false;
  case LLVMIntNE:
    return true;
  case LLVMIntULT:
  case LLVMIntULE:
  case LLVMIntSLT:
  case LLVMIntSLE:
    return SAFE(count->step > 0);
  default:
    return SAFE(count->step < 0);
  }
}
