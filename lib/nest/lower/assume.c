#include "loopx/glue/target.h"
#include "nest/lower/lowering.h"
#include "nest/lower/rows.h"
#include "nest/range.h"

#include <stdlib.h>

/* No term may exceed this, or a part of it if there are many, so that a sum fits in 60 bits. */
#define MAX_TERM (INT64_C(1) << 56)

enum { MANY_TERMS = 8, ITERATIONS_PER_ROW_STEP = 16, ROW_CHECK_CYCLES = 50 };

static bool can_compute(Lowering *lowering, Poly poly) {
  ExprList needed = hoisted_under(lowering->nest, &(Expr){.kind = EXPR_POLY, .poly = poly});
  FOR_EACH (expr, needed)
    if (!map_get(&lowering->guarded->hoisted, expr))
      return false;
  return true;
}

/* Takes out of the list what can be computed by now. */
static PolyList take_ready(Lowering *lowering, PolyList *waiting) {
  PolyList ready = {0}, rest = {0};
  FOR_EACH (poly, *waiting) {
    PolyList *list = can_compute(lowering, poly) ? &ready : &rest;
    LIST_PUSH(lowering->nest->arena, *list, poly);
  }
  *waiting = rest;
  return ready;
}

static void require_constraint(Lowering *lowering, Guard *guard, Poly constraint) {
  int64_t constant = poly_factor(constraint, 0);
  if (static_bound(lowering->nest, constraint, LEAST) < 0)
    guard_require(guard, LLVMBuildICmp(lowering->builder, LLVMIntSGE,
                                       lower_index(lowering, POLY(plus, lowering->nest, constraint,
                                                                  -constant)),
                                       constant_i64(lowering->context, -constant), ""));
}

static void require_ready(Lowering *lowering, Guard *guard, PolyList *waiting) {
  PolyList ready = take_ready(lowering, waiting);
  FOR_EACH (constraint, ready)
    require_constraint(lowering, guard, constraint);
}

static bool is_within(const Nest *nest, Term term, double limit) {
  double product = (double)term.coefficient;
  for (Monomial rest = term.monomial; rest; rest >>= 8) {
    const SymbolInfo *symbol = &nest->symbols.items[(Symbol)rest - 1];
    product *= MAX(-(double)symbol->least, (double)symbol->greatest);
  }
  return product <= limit;
}

static void require_small(Lowering *lowering, Guard *guard, Term term) {
  Nest *nest = lowering->nest;
  LLVMBuilderRef builder = lowering->builder;
  LLVMValueRef product = NULL;
  bool may_wrap = !is_within(nest, (Term){1, term.monomial, 0}, 0x1p62);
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

static void require_magnitudes(Lowering *lowering, Guard *guard, PolyList *waiting) {
  Nest *nest = lowering->nest;
  LIST(Term) largest = {0};
  PolyList ready = take_ready(lowering, waiting);
  FOR_EACH (poly, ready) {
    FOR_EACH (term, poly) {
      int64_t weight = llabs(term.coefficient) * (poly.count / MANY_TERMS + 1);
      if (is_within(nest, (Term){weight, term.monomial, 0}, (double)MAX_TERM))
        continue;
      unsigned i = 0;
      while (i < largest.count && largest.items[i].monomial != term.monomial)
        i++;
      if (i == largest.count)
        LIST_PUSH(nest->arena, largest, (Term){0, term.monomial, 0});
      largest.items[i].coefficient = MAX(largest.items[i].coefficient, weight);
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

static LLVMValueRef lower_address(Lowering *lowering, const Expr *pointer) {
  LLVMValueRef address = LLVMBuildPtrToInt(lowering->builder, lower_expr(lowering, pointer),
                                           index_type(lowering->nest), "");
  return LLVMBuildFreeze(lowering->builder, address, "");
}

static ByteRange lower_extent(Lowering *lowering, Extent extent) {
  LLVMValueRef begin = lower_extreme(lowering, extent.lows, LEAST);
  return (ByteRange){begin, lower_extreme(lowering, extent.highs, GREATEST)};
}

static ByteRange lower_range(Lowering *lowering, const Array *array) {
  return move_range(lowering->context, lower_extent(lowering, array->extent),
                    lower_address(lowering, array->base));
}

static Table lower_table(Lowering *lowering, const Array *rows) {
  Context *context = lowering->context;
  ByteRange entries = lower_extent(lowering, rows->table);
  int64_t stride = MAX(rows->table_stride, 1);
  LLVMValueRef span = LLVMBuildSub(lowering->builder, entries.end, entries.begin, "");
  span = LLVMBuildAdd(lowering->builder, span, constant_i64(context, stride - 1), "");
  Table table = {.stride = constant_i64(context, stride)};
  table.first = build_offset(context, lower_expr(lowering, rows->base), entries.begin);
  table.count = LLVMBuildUDiv(lowering->builder, span, table.stride, "");
  return table;
}

static bool has_rows(ArrayPair pair) {
  return pair.a->kind == ARRAY_ROWS || pair.b->kind == ARRAY_ROWS;
}

static void require_disjoint_ranges(Lowering *lowering, Guard *guard, ByteRange *ranges) {
  FOR_EACH (pair, lowering->nest->disjoint) {
    const Array *both[] = {pair.a, pair.b};
    for (unsigned i = 0; i < 2; i++)
      if (both[i]->kind != ARRAY_ROWS && !ranges[both[i]->number].begin)
        ranges[both[i]->number] = lower_range(lowering, both[i]);
    if (has_rows(pair))
      continue;
    LLVMValueRef apart =
        build_disjoint(lowering->context, ranges[pair.a->number], ranges[pair.b->number]);
    if (pair.a->twin && pair.a->twin == pair.b->twin) {
      LLVMValueRef first = lower_address(lowering, pair.a->base);
      LLVMValueRef same = LLVMBuildICmp(lowering->builder, LLVMIntEQ, first,
                                        lower_address(lowering, pair.b->base), "");
      apart = LLVMBuildOr(lowering->builder, apart, same, "");
    }
    guard_require(guard, apart);
  }
}

/* Checking rows may take a small share of the nest's own work. Wrapping here is harmless. */
static LLVMValueRef lower_row_budget(Lowering *lowering) {
  LLVMValueRef work = constant_i64(lowering->context, 1);
  FOR_EACH (trips, lowering->nest->deepest_trips)
    work = LLVMBuildMul(lowering->builder, work, lower_index(lowering, trips), "");
  return LLVMBuildUDiv(lowering->builder, work,
                       constant_i64(lowering->context, ITERATIONS_PER_ROW_STEP), "");
}

static Array *partner_of(const Array *array, ArrayPair pair) {
  return pair.a == array ? pair.b : pair.b == array ? pair.a : NULL;
}

static RangeList ranges_to_avoid(Nest *nest, const Array *rows, const ByteRange *ranges) {
  RangeList others = {0};
  FOR_EACH (pair, nest->disjoint) {
    const Array *other = partner_of(rows, pair);
    if (other && other->kind != ARRAY_ROWS)
      LIST_PUSH(nest->arena, others, ranges[other->number]);
  }
  return others;
}

/* Until the nest writes over a hoisted load or row length, it runs as assumed. So it loads the
   pointer to the row that does, and the table exists from its start up to there, though perhaps no
   further. */
static void require_hoisted_spared(Lowering *lowering, Guard *guard, const Array *rows,
                                   const ByteRange *ranges) {
  LLVMValueRef first = lower_extreme(lowering, rows->table.lows, LEAST);
  guard_require(guard, LLVMBuildICmp(lowering->builder, LLVMIntSGE, first,
                                     constant_i64(lowering->context, 0), ""));
  guard_stage(guard);
  Table table = lower_table(lowering, rows);
  require_each_row_outside(guard, table, lower_extent(lowering, rows->extent),
                           ranges_to_avoid(lowering->nest, rows, ranges));
}

static void require_rows_apart(Lowering *lowering, Guard *guard, const ByteRange *ranges) {
  Nest *nest = lowering->nest;
  Rows rows[MAX_ARRAYS];
  FOR_EACH (array, nest->arrays) {
    if (array->kind != ARRAY_ROWS || !array->table.lows.count)
      continue;
    guard_stage(guard);
    Table table = lower_table(lowering, array);
    rows[array->number] = survey_rows(guard, table, lower_extent(lowering, array->extent));
    FOR_EACH (pair, nest->disjoint) {
      const Array *other = partner_of(array, pair);
      if (other && other->kind == ARRAY_ROWS && other->number <= array->number)
        require_disjoint_rows(guard, &rows[array->number], &rows[other->number],
                              lower_row_budget(lowering));
    }
    if (!array->may_hold_hoisted)
      require_rows_outside(guard, &rows[array->number], ranges_to_avoid(nest, array, ranges));
  }
}

static bool can_compute_all(Lowering *lowering, PolyList polys) {
  FOR_EACH (poly, polys)
    if (!can_compute(lowering, poly))
      return false;
  return true;
}

/* Those that are due at a step, or with 0 all the others. */
static void require_row_lengths(Lowering *lowering, Guard *guard, unsigned due) {
  FOR_EACH (rows, lowering->nest->row_lengths) {
    if (rows.due != due)
      continue;
    guard_stage(guard);
    const Extent *table = &rows.ends->table;
    if (can_compute(lowering, rows.size) && can_compute_all(lowering, table->lows) &&
        can_compute_all(lowering, table->highs)) {
      Table ends = lower_table(lowering, rows.ends);
      require_row_length(guard, ends, rows.distance, lower_expr(lowering, rows.length));
    } else {
      guard_require(guard, constant_of(LLVMInt1TypeInContext(lowering->context->llvm), false));
    }
  }
}

static void erase_lifetime(LLVMValueRef variable) {
  for (LLVMUseRef use = LLVMGetFirstUse(variable); use;) {
    LLVMValueRef user = LLVMGetUser(use);
    use = LLVMGetNextUse(use);
    if (is_lifetime_marker(user))
      LLVMInstructionEraseFromParent(user);
  }
}

GuardValues *require_assumptions(Nest *nest, Guard *guard) {
  FOR_EACH (variable, nest->declared)
    PRECAUTION(erase_lifetime(variable));
  Lowering lowering = {.nest = nest,
                       .context = nest->context,
                       .builder = nest->context->builder,
                       .guarded = NEW(nest->arena, GuardValues),
                       .in_guard = true};
  PolyList worthwhile = nest->worthwhile, magnitudes = nest->magnitudes;
  PolyList assumptions = nest->assumptions;
  require_ready(&lowering, guard, &worthwhile);
  guard_stage(guard);
  FOR_EACH (step, nest->steps) {
    if (step.condition) {
      /* It may be poison where an earlier one is false. */
      LLVMValueRef condition = lower_expr(&lowering, step.condition);
      PRECAUTION(condition = LLVMBuildFreeze(lowering.builder, condition, ""));
      guard_require(guard, condition);
    } else if (step.hoisted) {
      guard_stage(guard);
      lower_expr(&lowering, step.hoisted);
    } else {
      require_magnitudes(&lowering, guard, &magnitudes);
      require_ready(&lowering, guard, &assumptions);
      require_row_lengths(&lowering, guard, step_index + 1);
    }
  }
  require_ready(&lowering, guard, &worthwhile);
  guard_stage(guard);
  for (unsigned symbol = 1; symbol <= nest->symbols.count; symbol++)
    lower_index(&lowering, POLY(symbol, nest, (Symbol)symbol));
  require_magnitudes(&lowering, guard, &magnitudes);
  require_ready(&lowering, guard, &assumptions);
  ByteRange ranges[MAX_ARRAYS] = {{0}};
  require_disjoint_ranges(&lowering, guard, ranges);
  /* How much of any other table the nest reads may depend on these. */
  require_row_lengths(&lowering, guard, 0);
  FOR_EACH (array, nest->arrays)
    if (array->may_hold_hoisted)
      require_hoisted_spared(&lowering, guard, array, ranges);
  require_rows_apart(&lowering, guard, ranges);
  return lowering.guarded;
}

double guard_cycles(const Nest *nest) {
  double cycles = 2 + nest->steps.count + nest->assumptions.count + nest->magnitudes.count / 2.0;
  FOR_EACH (pair, nest->disjoint)
    cycles += pair.a->kind == ARRAY_ROWS && pair.b->kind == ARRAY_ROWS ? ROW_CHECK_CYCLES : 2.5;
  FOR_EACH (array, nest->arrays)
    cycles += array->table.lows.count ? ROW_CHECK_CYCLES : 0;
  return cycles + nest->row_lengths.count * ROW_CHECK_CYCLES;
}
