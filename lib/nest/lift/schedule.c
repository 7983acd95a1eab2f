/* Orders what the guard runs ahead of the nest. It may run a load or division only once it knows
   that the nest would, and with the same operands. */
#include "analysis/freeing.h"
#include "emit/build.h"
#include "emit/widen.h"
#include "nest/lift/lifter.h"

static const Hoisted *find_unloaded(Lifter *lifter, const Expr *expr, const Hoisted *except) {
  ExprList needed = hoisted_under(lifter->nest, expr);
  FOR_EACH (each, needed) {
    const Hoisted *hoisted = map_get(&lifter->hoisted_of, each);
    if (!hoisted->scheduled && hoisted != except)
      return hoisted;
  }
  return NULL;
}

static Expr *as_index(Nest *nest, Poly poly) {
  return expr_poly(nest, index_type(nest), NULL, poly);
}

static Expr *as_bits(Nest *nest, Expr *value) {
  if (!is_floating(value->type))
    return value;
  unsigned bits = (unsigned)LLVMSizeOfTypeInBits(nest->context->layout, value->type);
  return expr_operation(nest, LLVMBitCast, 0, LLVMIntTypeInContext(nest->context->llvm, bits),
                        value, NULL, NULL);
}

static void add_step(Lifter *lifter, GuardStep step) {
  LIST_PUSH(lifter->arena, lifter->nest->steps, step);
}

void rule_out_hoisted(Lifter *lifter, const Hoisted *hoisted) {
  FOR_EACH (instruction, hoisted->instructions)
    rule_out(lifter, instruction);
}

static void rule_out_unloaded(Lifter *lifter, const Expr *expr) {
  const Hoisted *hoisted = find_unloaded(lifter, expr, NULL);
  if (hoisted)
    rule_out_hoisted(lifter, hoisted);
}

void schedule_condition(Lifter *lifter, Expr *condition) {
  PRECAUTION(rule_out_unloaded(lifter, condition));
  add_step(lifter, (GuardStep){.condition = condition});
}

static bool follows_store(Lifter *lifter, LLVMValueRef instruction) {
  for (unsigned i = 0; i < count_inputs(instruction); i++)
    if (map_get(&lifter->after_store, LLVMGetOperand(instruction, i)))
      return true;
  return false;
}

static bool may_be_stored_by_now(Lifter *lifter, LLVMValueRef instruction) {
  for (unsigned i = 0; LLVMIsALoadInst(instruction) && i < lifter->writers_passed; i++)
    if (LoopxMayModify(lifter->context->function, lifter->writers.items[i], instruction))
      return true;
  return false;
}

static bool any_may_be_stored(Lifter *lifter, ValueList loads) {
  FOR_EACH (load, loads)
    if (may_be_stored_by_now(lifter, load))
      return true;
  return false;
}

void pass_checks_of_loop(Lifter *lifter) {
  FOR_EACH (hoisted, lifter->hoisted) {
    if (!hoisted->scheduled)
      continue;
    /* One trip's store might make the next trip's check fail, and so might a later row. */
    lifter->may_not_reach |=
        UNSAFE(hoisted->distance ? any_may_be_stored(lifter, hoisted->ends) ||
                                       any_may_be_stored(lifter, hoisted->begins)
                                 : may_be_stored_by_now(lifter, hoisted->expr->value));
    PRECAUTION(hoisted->decides_checks = hoisted->distance != 0);
  }
}

/* The guard's next step is where it must have seen that no row fails a check. */
static bool has_lengths_due(Lifter *lifter) {
  bool is_due = false;
  FOR_EACH (length, lifter->hoisted)
    if (length->decides_checks && !length->due) {
      length->due = lifter->nest->steps.count + 1;
      is_due = true;
    }
  return is_due;
}

static void note_stores_before(Lifter *lifter, LLVMValueRef instruction) {
  if (follows_store(lifter, instruction) || may_be_stored_by_now(lifter, instruction))
    map_put(lifter->arena, &lifter->after_store, instruction, instruction);
}

bool is_readable(const Lifter *lifter, Affine address, unsigned size) {
  int64_t offset = poly_factor(address.poly, 0);
  return address.base && address.base->kind == EXPR_VALUE && poly_is_constant(address.poly) &&
         SAFE(offset >= 0) &&
         SAFE(LoopxIsDereferenceable(lifter->context->function, address.base->value,
                                     (uint64_t)offset + size, nest_entry(lifter)));
}

/* Whether on some path to the nest a call follows the last access to the object. */
static bool is_unused_since_call(Lifter *lifter, LLVMValueRef object) {
  ValueList waiting = {0};
  Map seen = {0};
  LIST_PUSH(lifter->arena, waiting, nest_entry(lifter));
  while (waiting.count) {
    LLVMValueRef each = waiting.items[--waiting.count];
    LLVMBasicBlockRef block = LLVMGetInstructionParent(each);
    for (; each && each != object; each = LLVMGetPreviousInstruction(each)) {
      if (is_plain_access(each) && pointer_root(access_pointer(each)) == object)
        break;
      if (LoopxMayWriteMemory(each) && !is_plain_access(each) && !intrinsic_of(each))
        return true;
    }
    BlockList before = each ? (BlockList){0} : predecessors_of(lifter->context, block);
    FOR_EACH (from, before)
      if (!map_get(&seen, from)) {
        map_put(lifter->arena, &seen, from, from);
        LIST_PUSH(lifter->arena, waiting, LLVMGetBasicBlockTerminator(from));
      }
  }
  return false;
}

/* LLVM calls a reference readable even after its object has been freed. */
static bool is_alive(Lifter *lifter, Expr *base) {
  FOR_EACH (other, lifter->hoisted)
    if (other->scheduled && other->address.base == base)
      return true;
  return !may_be_freed(lifter->context, base->value) ||
         !is_unused_since_call(lifter, pointer_root(base->value));
}

/* Symbols are mostly sizes, so a guard that required `-radius >= 0` would hardly ever pass. */
static bool is_plausible(const Nest *nest, Poly constraint) {
  bool has_positive = constraint.count == 0;
  FOR_EACH (term, constraint)
    has_positive |= term.coefficient > 0;
  return has_positive && static_bound(nest, constraint, GREATEST) >= 0;
}

static bool require_reached(Lifter *lifter, const Place *place) {
  Nest *nest = lifter->nest;
  if (place->uncertain || lifter->may_not_reach)
    return false;
  FOR_EACH (constraint, place->first_trip)
    if (!is_plausible(nest, constraint) || find_unloaded(lifter, as_index(nest, constraint), NULL))
      return false;
  for (unsigned i = 0; i < lifter->assumed_for_checks; i++)
    if (find_unloaded(lifter, as_index(nest, nest->assumptions.items[i]), NULL))
      return false;
  if (has_lengths_due(lifter) || lifter->assumed_for_checks)
    PRECAUTION(add_step(lifter, (GuardStep){0}));
  Expr *zero = expr_value(nest, constant_of(index_type(nest), 0));
  FOR_EACH (constraint, place->first_trip) {
    bool is_new = static_bound(nest, constraint, LEAST) < 0;
    FOR_EACH (known, lifter->required)
      is_new &= !poly_equal(known, constraint);
    if (!is_new)
      continue;
    LIST_PUSH(lifter->arena, lifter->required, constraint);
    PRECAUTION(schedule_condition(
        lifter, expr_compare(nest, LLVMIntSGE, as_index(nest, constraint), zero)));
  }
  return true;
}

/* If it is not safe here, a later instruction for the same value may be. */
static void schedule_hoisted(Lifter *lifter, const Place *place, LLVMValueRef instruction,
                             Hoisted *hoisted) {
  Nest *nest = lifter->nest;
  Expr *expr = hoisted->expr;
  hoisted->reached = true;
  if (expr->kind == EXPR_HOISTED) {
    expr->value = instruction;
    for (unsigned i = 0; i < expr->operands.count; i++)
      expr->operands.items[i] = invariant_of(lifter, LLVMGetOperand(instruction, i));
  }
  hoisted->scheduled =
      SAFE(!find_unloaded(lifter, expr, hoisted)) &&
      (expr->opcode == LLVMFreeze ||
       (LLVMIsALoadInst(instruction) &&
        is_readable(lifter, hoisted->address, size_of(nest, expr->type)) &&
        SAFE(is_alive(lifter, hoisted->address.base))) ||
       (SAFE(!follows_store(lifter, instruction)) && require_reached(lifter, place)));
  if (!hoisted->scheduled)
    return;
  hoisted->block = LLVMGetInstructionParent(instruction);
  add_step(lifter, (GuardStep){.hoisted = expr});
  if (hoisted->known)
    PRECAUTION(schedule_condition(
        lifter, expr_compare(nest, LLVMIntEQ, as_bits(nest, expr), as_bits(nest, hoisted->known))));
}

void schedule_instruction(Lifter *lifter, const Place *place, LLVMValueRef instruction) {
  for (unsigned i = lifter->writers_passed;
       LoopxMayWriteMemory(instruction) && i < lifter->writers.count; i++)
    if (lifter->writers.items[i] == instruction)
      lifter->writers_passed = i + 1;
  if (invariant_of(lifter, instruction) || !LLVMIsALoadInst(instruction) || lifter->equal_rows)
    note_stores_before(lifter, instruction);
  Hoisted *hoisted = map_get(&lifter->hoisted_of, instruction);
  if (hoisted && !hoisted->scheduled)
    schedule_hoisted(lifter, place, instruction, hoisted);
}

void rule_out_unscheduled(Lifter *lifter) {
  FOR_EACH (hoisted, lifter->hoisted)
    if (hoisted->reached && !hoisted->scheduled)
      PRECAUTION(rule_out_hoisted(lifter, hoisted));
  /* The guard computes every symbol, even one from a branch that is assumed not to run. */
  FOR_EACH (symbol, lifter->nest->symbols)
    PRECAUTION(rule_out_unloaded(lifter, symbol.value));
}
