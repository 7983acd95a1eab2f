/* Associative reductions. Each lane reduces its own share of the terms. In a polynomial hash a lane
   steps by a power of the factor, and is weighted at the end by how far it is from the last. */
#include "nest/reduce/carried.h"

#include <math.h>

enum {
  MAX_LINKS = 64,
  MAX_COUNTED = 8,
  RANGE_DEPTH = 6,
  LEAST_STEPS = 32,
  MAX_STEPS = 1 << 16,
  MAX_TERM = 1 << 20
};

typedef struct Operator {
  const char *name;
  LLVMOpcode opcode;
  int identity; /* For a signed extreme, the sign of the type's limit. */
} Operator;

static const Operator operators[] = {
    {"add", LLVMAdd, 0},    {"mul", LLVMMul, 1},    {"and", LLVMAnd, -1},  {"or", LLVMOr, 0},
    {"xor", LLVMXor, 0},    {"fadd", LLVMFAdd, 0},  {"fmul", LLVMFMul, 1}, {"smin", LLVMCall, 1},
    {"smax", LLVMCall, -1}, {"umin", LLVMCall, -1}, {"umax", LLVMCall, 0},
};

static unsigned intrinsic_for(Nest *nest, const Operator *operation) {
  return operation->opcode == LLVMCall
             ? intrinsic_named(arena_format(nest->arena, "llvm.%s", operation->name))
             : 0;
}

Expr *identity_of(Nest *nest, const Carried *sum) {
  LLVMTypeRef type = sum->scalar->type;
  int identity = sum->operation->identity;
  if (is_floating(type))
    return expr_value(nest, LLVMConstReal(type, identity ? 1 : -0.0));
  if (sum->operation->name[0] != 's')
    return expr_integer(nest, type, identity);
  int64_t greatest = (int64_t)((UINT64_C(1) << (integer_bits(type) - 1)) - 1);
  return expr_integer(nest, type, identity > 0 ? greatest : ~greatest);
}

Expr *combine(Nest *nest, const Carried *sum, Expr *a, Expr *b) {
  return expr_operation(nest, sum->operation->opcode, intrinsic_for(nest, sum->operation), a->type,
                        a, b, NULL);
}

typedef struct {
  const CarriedLoop *body;
  Carried *sum;
  unsigned links;
} Matcher;

/* factor * scalar + term, in the scalar's type. Null is zero. */
typedef struct {
  Expr *factor, *term;
} Linear;

static bool find_linear(Matcher *matcher, Expr *expr, Linear *form);

static bool find_linear_choice(Matcher *matcher, Expr **operands, Linear *form) {
  Nest *nest = matcher->body->nest;
  Linear other;
  int64_t a, b;
  if (UNSAFE(!is_free(matcher->body, operands[0])) || !find_linear(matcher, operands[1], form) ||
      !find_linear(matcher, operands[2], &other) || !form->factor || !other.factor ||
      !is_constant(form->factor, &a) || !is_constant(other.factor, &b) || UNSAFE(a != b))
    return false;
  Expr *zero = expr_integer(nest, form->factor->type, 0);
  form->term = expr_select(nest, operands[0], form->term ? form->term : zero,
                           other.term ? other.term : zero);
  return true;
}

static bool find_linear(Matcher *matcher, Expr *expr, Linear *form) {
  Nest *nest = matcher->body->nest;
  LLVMTypeRef type = matcher->sum->scalar->type;
  if (UNSAFE(integer_bits(expr->type) < integer_bits(type)) || matcher->links++ > MAX_LINKS)
    return false;
  bool is_scalar = same_access(expr, matcher->sum->scalar);
  if (is_scalar || is_free(matcher->body, expr)) {
    *form = is_scalar ? (Linear){expr_integer(nest, type, 1), NULL}
                      : (Linear){NULL, expr_resize(nest, expr, type, false)};
    return true;
  }
  Expr **operands = expr->operands.items;
  LLVMOpcode opcode = expr->opcode;
  if (opcode == LLVMOr && expr->kind == EXPR_INSTRUCTION && SAFE(LLVMGetIsDisjoint(expr->value)))
    opcode = LLVMAdd;
  if (opcode == LLVMZExt || opcode == LLVMSExt || opcode == LLVMTrunc)
    return find_linear(matcher, operands[0], form);
  if (opcode == LLVMSelect)
    return find_linear_choice(matcher, operands, form);
  Linear a, b;
  int64_t shift;
  if ((opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMMul && opcode != LLVMShl) ||
      !find_linear(matcher, operands[0], &a) || !find_linear(matcher, operands[1], &b))
    return false;
  if (opcode == LLVMAdd || opcode == LLVMSub) {
    *form = (Linear){expr_binary(nest, opcode, a.factor, b.factor),
                     expr_binary(nest, opcode, a.term, b.term)};
    return true;
  }
  if (opcode == LLVMShl) {
    if (!is_constant(operands[1], &shift) || shift < 0 || shift >= integer_bits(type))
      return false;
    b.term = expr_integer(nest, type, (int64_t)(UINT64_C(1) << shift));
  }
  Linear scaled = a.factor ? a : b, by = a.factor ? b : a;
  *form = (Linear){expr_binary(nest, LLVMMul, scaled.factor, by.term),
                   expr_binary(nest, LLVMMul, scaled.term, by.term)};
  return SAFE(!by.factor && by.term->invariant);
}

/* Which operand of a link continues the chain, or -1. The others are free. */
static int chained_operand(const Matcher *matcher, const Expr *link) {
  Nest *nest = matcher->body->nest;
  const Operator *operation = matcher->sum->operation;
  int chained = -1;
  FOR_EACH (operand, link->operands)
    if (!is_free(matcher->body, operand))
      chained = chained == -1 ? (int)operand_index : -2;
  if (chained < 0 ||
      (is_floating(link->type) && UNSAFE(!has_fast_math(link, LLVMFastMathAllowReassoc))))
    return -1;
  if (operation->opcode == LLVMFAdd && link->opcode != LLVMFAdd)
    return (link->opcode == LLVMFSub && SAFE(chained == 0)) ||
                   (link->opcode == LLVMCall && link->detail == intrinsic_named("llvm.fmuladd") &&
                    SAFE(chained == 2))
               ? chained
               : -1;
  return is_operation(link, operation->opcode) && link->detail == intrinsic_for(nest, operation)
             ? chained
             : -1;
}

static bool is_chain(Matcher *matcher, Expr *expr) {
  if (same_access(expr, matcher->sum->scalar) || matcher->links++ > MAX_LINKS)
    return matcher->links <= MAX_LINKS;
  Expr **operands = expr->operands.items;
  if (is_operation(expr, LLVMSelect))
    return SAFE(is_free(matcher->body, operands[0])) && is_chain(matcher, operands[1]) &&
           is_chain(matcher, operands[2]);
  int chained = chained_operand(matcher, expr);
  return chained >= 0 && is_chain(matcher, operands[chained]);
}

bool match_sum(const CarriedLoop *body, Carried *carried) {
  LLVMTypeRef type = carried->scalar->type;
  unsigned bits = integer_bits(type);
  if (!(is_floating(type) || (bits >= 8 && bits <= 64)) || UNSAFE(is_observed(body, carried)))
    return false;
  Linear form;
  int64_t factor;
  carried->lane_type = type;
  carried->operation = operators;
  if (bits && find_linear(&(Matcher){body, carried, 0}, carried->next, &form) && form.factor &&
      form.term) {
    carried->term = form.term;
    carried->factor = is_constant(form.factor, &factor) && factor == 1 ? NULL : form.factor;
    carried->needs_help = carried->factor != NULL;
    return true;
  }
  for (; carried->operation < operators + COUNT_OF(operators); carried->operation++)
    if (is_floating(type) == (carried->operation->name[0] == 'f') &&
        is_chain(&(Matcher){body, carried, 0}, carried->next))
      return true;
  return false;
}

typedef struct {
  double least, greatest;
} Range;

static Range range_of(const Expr *term, unsigned depth) {
  Range unknown = {-INFINITY, INFINITY};
  int64_t constant;
  /* Large constants would be rounded, and might then cancel. */
  if (is_constant(term, &constant))
    return SAFE(constant == (int32_t)constant) ? (Range){(double)constant, (double)constant}
                                               : unknown;
  Expr *const *operands = term->operands.items;
  if (is_operation(term, LLVMZExt) || is_operation(term, LLVMSExt)) {
    double values = ldexp(1, (int)integer_bits(operands[0]->type));
    Range all =
        term->opcode == LLVMZExt ? (Range){0, values - 1} : (Range){-values / 2, values / 2 - 1};
    Range inner = range_of(operands[0], depth);
    return isfinite(inner.greatest - inner.least) &&
                   SAFE(inner.least >= all.least && inner.greatest <= all.greatest)
               ? inner
               : all;
  }
  bool chooses = is_operation(term, LLVMSelect);
  if (depth == 0 || !(chooses || is_operation(term, LLVMAdd) || is_operation(term, LLVMSub)))
    return unknown;
  Range a = range_of(operands[chooses], depth - 1), b = range_of(operands[chooses + 1], depth - 1);
  return chooses                   ? (Range){MIN(a.least, b.least), MAX(a.greatest, b.greatest)}
         : term->opcode == LLVMAdd ? (Range){a.least + b.least, a.greatest + b.greatest}
                                   : (Range){a.least - b.greatest, a.greatest - b.least};
}

void narrow_sum(const CarriedLoop *body, Carried *carried, unsigned data_bytes) {
  Nest *nest = body->nest;
  if (!carried->term || carried->factor)
    return;
  Range range = range_of(carried->term, RANGE_DEPTH);
  double largest = MAX(MAX(-range.least, range.greatest), 1);
  /* AArch64 adds pairs and dot products into wide lanes by itself. */
  if (largest > MAX_TERM ||
      (largest > MAX_COUNTED && nest->target.architecture == ARCHITECTURE_AARCH64))
    return;
  for (unsigned bytes = data_bytes; bytes < size_of(nest, carried->scalar->type); bytes *= 2) {
    double steps = (ldexp(1, 8 * (int)bytes - (range.least < 0)) - 1) / largest;
    if (steps < LEAST_STEPS)
      continue;
    carried->lane_type = LLVMIntTypeInContext(nest->context->llvm, 8 * bytes);
    carried->least_term = (int64_t)range.least;
    carried->is_count = largest <= MAX_COUNTED;
    carried->most_steps = (unsigned)MIN(steps, MAX_STEPS);
    carried->needs_help = true;
    return;
  }
}

bool match_digits(const CarriedLoop *body, Carried *hash) {
  Context *context = body->nest->context;
  int64_t base;
  if (!hash->factor || integer_bits(hash->scalar->type) != 64 ||
      !is_constant(hash->factor, &base) || base < 0)
    return false;
  Range range = range_of(hash->term, RANGE_DEPTH);
  for (unsigned bits = 8; bits <= 16; bits *= 2)
    if (SAFE(range.greatest - range.least < 1 << bits) && fabs(range.least) < MAX_TERM &&
        SAFE(base <= 1 << bits)) {
      hash->lane_type = LLVMIntTypeInContext(context->llvm, bits);
      hash->least_term = (int64_t)range.least;
      return true;
    }
  return false;
}

/* Few targets multiply 64-bit lanes, so the terms are joined while they are still narrow. */
void build_digits(const Stage *stage, const Carried *hash) {
  Nest *nest = stage->body->nest;
  LLVMTypeRef type = hash->scalar->type;
  Expr *least = expr_integer(nest, type, hash->least_term);
  Expr *power = expr_integer(nest, type, 1), *bias = NULL;
  for (unsigned lane = 0; lane < stage->lanes; lane++) {
    bias = expr_binary(nest, LLVMAdd, expr_binary(nest, LLVMMul, bias, hash->factor), least);
    power = expr_binary(nest, LLVMMul, power, hash->factor);
  }
  Expr *digit = expr_binary(nest, LLVMSub, expr_resize(nest, hash->term, hash->lane_type, false),
                            expr_resize(nest, least, hash->lane_type, false));
  Expr *number = expr_lanes(nest, LANES_DIGITS, digit, hash->factor);
  number->type = type;
  number = assign(nest, stage->point, new_temporary(nest, stage->loop, type), number);
  assign(nest, stage->loop, hash->scalar,
         expr_binary(nest, LLVMAdd, expr_binary(nest, LLVMMul, hash->scalar, power),
                     expr_binary(nest, LLVMAdd, number, bias)));
}

static void build_hash(const Stage *stage, const Carried *hash) {
  Nest *nest = stage->body->nest;
  LLVMTypeRef type = hash->scalar->type, i32 = LLVMInt32TypeInContext(nest->context->llvm);
  Expr *lane = lane_number(stage, i32), *one = expr_integer(nest, type, 1);
  Expr *power = hash->factor, *weight = one;
  for (unsigned bit = 1; bit < stage->lanes; bit *= 2) {
    Expr *is_clear = expr_compare(nest, LLVMIntEQ,
                                  expr_binary(nest, LLVMAnd, lane, expr_integer(nest, i32, bit)),
                                  expr_integer(nest, i32, 0));
    weight = expr_binary(nest, LLVMMul, weight, expr_select(nest, is_clear, power, one));
    power = expr_binary(nest, LLVMMul, power, power);
  }
  Expr *is_last = expr_compare(nest, LLVMIntEQ, lane, expr_integer(nest, i32, stage->lanes - 1));
  Expr *lanes =
      new_lanes(stage, expr_select(nest, is_last, hash->scalar, expr_integer(nest, type, 0)));
  assign(nest, stage->point, lanes,
         expr_binary(nest, LLVMAdd, expr_binary(nest, LLVMMul, lanes, power), hash->term));
  assign(nest, stage->after, hash->scalar,
         expr_reduce(nest, "add", expr_binary(nest, LLVMMul, lanes, weight)));
}

Expr *continue_sum(Nest *nest, const Carried *sum, Expr *partial) {
  if (sum->term)
    return expr_binary(nest, LLVMAdd, partial, expr_resize(nest, sum->term, partial->type, false));
  Expr *next = sum->next;
  PRECAUTION(next = without_flags(nest, next, sum->scalar));
  return expr_replace(nest, next, sum->scalar, partial);
}

void build_sum(const Stage *stage, Carried *carried) {
  Nest *nest = stage->body->nest;
  if (carried->factor) {
    build_hash(stage, carried);
    return;
  }
  Expr *lanes =
      new_lanes(stage, expr_resize(nest, identity_of(nest, carried), carried->lane_type, false));
  assign(nest, stage->point, lanes, continue_sum(nest, carried, lanes));
  /* All lanes of 16 bits or fewer add up within 32. */
  LLVMTypeRef type = carried->scalar->type;
  if (carried->most_steps && integer_bits(lanes->type) <= 16 && integer_bits(type) > 32)
    type = LLVMInt32TypeInContext(nest->context->llvm);
  Expr *total = expr_reduce(nest, carried->operation->name,
                            expr_resize(nest, lanes, type, carried->least_term < 0));
  assign(nest, stage->after, carried->scalar,
         combine(nest, carried, carried->scalar,
                 expr_resize(nest, total, carried->scalar->type, true)));
}
