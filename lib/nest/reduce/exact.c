/* Floating-point recurrences that can be shortened or removed with no change in any result. */
#include "nest/range.h"
#include "nest/reduce.h"
#include "nest/reduce/carried.h"

#include <math.h>

enum { LEAST_EXACT_TRIPS = 1 << 14 };

static bool get_real(const Expr *expr, double *value) {
  LLVMBool loses;
  if (!expr || expr->kind != EXPR_VALUE || !LLVMIsAConstantFP(expr->value))
    return false;
  *value = LLVMConstRealGetDouble(expr->value, &loses);
  return !loses &&
         (*value == 0 ? SAFE(!signbit(*value)) : fabs(*value) > 0x1p-64 && fabs(*value) < 0x1p64);
}

/* How many steps a counter can take before a sum is rounded. */
static double exact_steps(LLVMTypeRef type, double start, double step) {
  double unit = 0x1p64;
  while (fmod(start, unit) != 0 || fmod(step, unit) != 0)
    unit /= 2;
  double limit = LLVMGetTypeKind(type) == LLVMFloatTypeKind    ? 0x1p24
                 : LLVMGetTypeKind(type) == LLVMDoubleTypeKind ? 0x1p53
                                                               : 0;
  return MIN(floor((limit * unit - fabs(start)) / fabs(step)) - 1, INT32_MAX - 1);
}

/* The operand that the operation adds to the scalar, or multiplies it by. */
static Expr *other_operand(const Expr *operation, const Expr *scalar) {
  Expr *const *operands = operation->operands.items;
  return operation->operands.count != 2                                      ? NULL
         : same_access(operands[0], scalar)                                  ? operands[1]
         : same_access(operands[1], scalar) && operation->opcode != LLVMFSub ? operands[0]
                                                                             : NULL;
}

static bool count_in_integers(const CarriedLoop *body, Node *statement) {
  Nest *nest = body->nest;
  Expr *scalar = statement->target;
  if (!is_operation(statement->value, LLVMFAdd) || !is_final_update(body, statement))
    return false;
  Expr *step = other_operand(statement->value, scalar), *start = initial_value(body, scalar);
  double step_value, start_value;
  if (!get_real(step, &step_value) || step_value == 0 || !get_real(start, &start_value))
    return false;
  double steps = exact_steps(scalar->type, start_value, step_value);
  Poly taken =
      POLY(plus, nest, POLY(subtract, nest, POLY(iterator, nest, body->iterator), body->first), 1);
  if (steps < LEAST_EXACT_TRIPS ||
      !ASSUMED(assume_over(nest, body->loop,
                           POLY(plus, nest, POLY(scale, nest, taken, -1), (int64_t)steps))))
    return false;
  Expr *count = expr_operation(
      nest, LLVMSIToFP, 0, scalar->type,
      expr_poly(nest, LLVMInt32TypeInContext(nest->context->llvm), NULL, taken), NULL, NULL);
  statement->value = expr_binary(nest, LLVMFAdd, expr_binary(nest, LLVMFMul, count, step), start);
  recompute(body, statement);
  return true;
}

bool replace_real_counters(Nest *nest, Node *loop) {
  CarriedLoop body;
  bool replaced = false;
  NodeList statements = LIST_COPY(nest->arena, loop->body);
  FOR_EACH (statement, statements)
    replaced |= read_range(nest, loop, &body) && count_in_integers(&body, statement);
  return replaced;
}

/* `test ? sum + x : sum` becomes `sum + (test ? x : -0.0)`. */
static bool select_term(Nest *nest, Node *statement) {
  Expr *scalar = statement->target, **choice = statement->value->operands.items;
  /* What stays a branch already skips the addition. */
  if (!is_temporary(scalar) || statement->value->kind != EXPR_INSTRUCTION ||
      statement->value->opcode != LLVMSelect ||
      (!is_operation(choice[0], LLVMFCmp) && nest->target.architecture == ARCHITECTURE_X86))
    return false;
  bool keeps_if_true = same_access(choice[1], scalar);
  Expr *update = choice[1 + keeps_if_true];
  LLVMOpcode opcode = update->opcode;
  Expr *term = is_operation(update, opcode) &&
                       (opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul)
                   ? other_operand(update, scalar)
                   : NULL;
  if (!term || !same_access(choice[2 - keeps_if_true], scalar) || reads(nest, term, scalar) ||
      reads(nest, choice[0], scalar) || has_fast_math(update, LLVMFastMathAllowReassoc))
    return false;
  double identity = opcode == LLVMFMul ? 1 : opcode == LLVMFSub ? 0.0 : -0.0;
  Expr *nothing = expr_value(nest, LLVMConstReal(scalar->type, identity));
  statement->value = expr_binary(
      nest, opcode, scalar,
      expr_select(nest, choice[0], keeps_if_true ? nothing : term, keeps_if_true ? term : nothing));
  return true;
}

bool select_terms(Nest *nest, Node *loop) {
  bool selected = false;
  FOR_EACH (statement, loop->body)
    selected |= select_term(nest, statement);
  return selected;
}
