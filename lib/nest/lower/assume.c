#include "loopx/glue/target.h"
#include "nest/lower/lowering.h"
#include "nest/range.h"

#include <stdlib.h>

/* No term may exceed this, so that no sum of them wraps. */
#define MAX_TERM (INT64_C(1) << 56)

enum { ITERATIONS_PER_ROW_STEP = 16 };

static bool needs_hoisted(const Nest *nest, const Expr *expr, Poly poly) {
  FOR_EACH (symbol, nest->symbols)
    if (poly_uses_symbol(poly, (Symbol)(symbol_index + 1)) &&
        needs_hoisted(nest, symbol.value, symbol.value->poly))
      return true;
  for (unsigned i = 0; expr && i < expr->operands.count; i++)
    if (needs_hoisted(nest, expr->operands.items[i], expr->operands.items[i]->poly))
      return true;
  return expr && expr->kind == EXPR_HOISTED;
}

static void require_constraint(Lowering *lowering, Guard *guard, Poly constraint) {
  int64_t constant = poly_factor(constraint, 0);
  if (static_bound(lowering->nest, constraint, LEAST) < 0)
    guard_require(guard, LLVMBuildICmp(lowering->builder, LLVMIntSGE,
                                       lower_index(lowering, POLY(plus, lowering->nest, constraint,
                                                                  -constant)),
                                       constant_i64(lowering->context, -constant), ""));
}

static bool is_within(const Nest *nest, Poly poly, double limit) {
  double product = (double)llabs(poly.items[0].coefficient);
  for (Monomial rest = poly.items[0].monomial; rest; rest >>= 8) {
    const SymbolInfo *symbol = &nest->symbols.items[(Symbol)rest - 1];
    product *= MAX(-(double)symbol->least, (double)symbol->greatest);
  }
  return product <= limit;
}

static void require_small(Lowering *lowering, Guard *guard, Term term) {
  Nest *nest = lowering->nest;
  LLVMBuilderRef builder = lowering->builder;
  LLVMValueRef product = NULL;
  bool may_wrap = !is_within(nest, (Poly){&(Term){1, term.monomial, 0}, 1}, 0x1p62);
  for (Monomial rest = term.monomial; rest; rest >>= 8) {
    LLVMValueRef factor = lower_index(lowering, POLY(symbol, nest, (Symbol)rest));
    if (product && may_wrap) {
      LLVMTypeRef fields[] = {index_type(nest), LLVMInt1TypeInContext(lowering->context->llvm)};
      LLVMValueRef checked =
          LoopxBuildIntrinsic(builder, intrinsic_named("llvm.smul.with.overflow"),
                              LLVMStructTypeInContext(lowering->context->llvm, fields, 2, false),
                              (LLVMValueRef[]){product, factor}, 2);
      guard_require(guard,
                    LLVMBuildNot(builder, LLVMBuildExtractValue(builder, checked, 1, ""), ""));
    }
    product = product ? LLVMBuildMul(builder, product, factor, "") : factor;
  }
  int64_t limit = MAX_TERM;
  while (limit > MAX_TERM / term.coefficient)
    limit /= 2;
  product = LLVMBuildAdd(builder, product, constant_i64(lowering->context, limit), "");
  guard_require(guard, LLVMBuildICmp(builder, LLVMIntULT, product,
                                     constant_i64(lowering->context, 2 * limit), ""));
}

static void require_magnitudes(Lowering *lowering, Guard *guard) {
  Nest *nest = lowering->nest;
  LIST(Term) largest = {0};
  FOR_EACH (poly, nest->magnitudes) {
    FOR_EACH (term, poly) {
      if (is_within(nest, (Poly){&term, 1}, (double)MAX_TERM))
        continue;
      unsigned i = 0;
      while (i < largest.count && largest.items[i].monomial != term.monomial)
        i++;
      if (i == largest.count)
        LIST_PUSH(nest->arena, largest, (Term){0, term.monomial, 0});
      largest.items[i].coefficient = MAX(largest.items[i].coefficient, llabs(term.coefficient));
    }
  }
  FOR_EACH (term, largest)
    require_small(lowering, guard, term);
}

static LLVMValueRef lower_extreme(Lowering *lowering, PolyList polys, Side side) {
  LLVMValueRef extreme = NULL;
  FOR_EACH (poly, polys) {
    LLVMValueRef value = lower_index(lowering, poly);
    extreme =
        extreme ? build_binary_intrinsic(lowering->context,
                                         side == LEAST ? "llvm.smin" : "llvm.smax", extreme, value)
                : value;
  }
  return extreme;
}

static Rows lower_ranges(Lowering *lowering, const Array *array) {
  LLVMBuilderRef builder = lowering->builder;
  LLVMValueRef base = lower_expr(lowering, array->base);
  Rows rows = {.low = lower_extreme(lowering, array->extent.lows, LEAST),
               .high = lower_extreme(lowering, array->extent.highs, GREATEST)};
  if (array->kind != ARRAY_ROWS) {
    base = LLVMBuildPtrToInt(builder, base, index_type(lowering->nest), "");
    rows.low = LLVMBuildAdd(builder, base, rows.low, "");
    rows.high = LLVMBuildAdd(builder, base, rows.high, "");
    return rows;
  }
  LLVMValueRef first = lower_extreme(lowering, array->table.lows, LEAST);
  LLVMValueRef span =
      LLVMBuildSub(builder, lower_extreme(lowering, array->table.highs, GREATEST), first, "");
  rows.stride = MAX(array->table_stride, 1);
  rows.table = build_offset(lowering->context, base, first);
  span = LLVMBuildAdd(builder, span, constant_i64(lowering->context, rows.stride - 1), "");
  rows.count = LLVMBuildUDiv(builder, span, constant_i64(lowering->context, rows.stride), "");
  return rows;
}

/* Checking rows may take a small share of the nest's own work. Wrapping here is harmless. */
static LLVMValueRef lower_row_budget(Lowering *lowering, const Rows *a, const Rows *b) {
  Nest *nest = lowering->nest;
  LLVMBuilderRef builder = lowering->builder;
  LLVMValueRef work = constant_i64(lowering->context, 1);
  FOR_EACH (trips, nest->deepest_trips)
    work = LLVMBuildMul(builder, work, lower_index(lowering, trips), "");
  work = LLVMBuildUDiv(builder, work, constant_i64(lowering->context, ITERATIONS_PER_ROW_STEP), "");
  LLVMValueRef rows = LLVMBuildAdd(builder, a->count, b->count, "");
  return LLVMBuildAdd(builder, work, rows, "");
}

static void require_disjoint(Lowering *lowering, Guard *guard) {
  Nest *nest = lowering->nest;
  Rows ranges[MAX_ARRAYS] = {{0}};
  FOR_EACH (pair, nest->disjoint) {
    const Array *both[] = {pair.a, pair.b};
    for (unsigned i = 0; i < 2; i++)
      if (!ranges[both[i]->number].low)
        ranges[both[i]->number] = lower_ranges(lowering, both[i]);
    const Rows *a = &ranges[pair.a->number], *b = &ranges[pair.b->number];
    if (a->table || b->table)
      continue;
    LLVMValueRef apart = build_disjoint(lowering->context, (ByteRange){a->low, a->high},
                                        (ByteRange){b->low, b->high});
    if (pair.a->twin && pair.a->twin == pair.b->twin) {
      LLVMValueRef same =
          LLVMBuildICmp(lowering->builder, LLVMIntEQ, lower_expr(lowering, pair.a->base),
                        lower_expr(lowering, pair.b->base), "");
      apart = LLVMBuildOr(lowering->builder, apart, same, "");
    }
    guard_require(guard, apart);
  }
  FOR_EACH (pair, nest->disjoint) {
    const Rows *a = &ranges[pair.a->number], *b = &ranges[pair.b->number];
    if (a->table || b->table)
      require_disjoint_rows(guard, a, b,
                            a->table && b->table ? lower_row_budget(lowering, a, b) : NULL);
  }
}

GuardValues *require_assumptions(Nest *nest, Guard *guard) {
  Lowering lowering = {.nest = nest,
                       .context = nest->context,
                       .builder = nest->context->builder,
                       .guarded = NEW(nest->arena, GuardValues),
                       .in_guard = true};
  FOR_EACH (constraint, nest->worthwhile)
    if (!needs_hoisted(nest, NULL, constraint))
      require_constraint(&lowering, guard, constraint);
  guard_stage(guard);
  FOR_EACH (step, nest->steps) {
    if (step.condition) {
      guard_require(guard, lower_expr(&lowering, step.condition));
    } else {
      guard_stage(guard);
      lower_expr(&lowering, step.hoisted);
    }
  }
  FOR_EACH (constraint, nest->worthwhile)
    if (needs_hoisted(nest, NULL, constraint))
      require_constraint(&lowering, guard, constraint);
  guard_stage(guard);
  for (unsigned symbol = 1; symbol <= nest->symbols.count; symbol++)
    lower_index(&lowering, POLY(symbol, nest, (Symbol)symbol));
  require_magnitudes(&lowering, guard);
  FOR_EACH (constraint, nest->assumptions)
    require_constraint(&lowering, guard, constraint);
  require_disjoint(&lowering, guard);
  return lowering.guarded;
}

double guard_cycles(const Nest *nest) {
  double cycles = 2 + nest->steps.count + nest->assumptions.count + nest->magnitudes.count / 2.0;
  FOR_EACH (pair, nest->disjoint)
    cycles += pair.a->kind == ARRAY_ROWS || pair.b->kind == ARRAY_ROWS ? 100 : 2.5;
  return cycles;
}
