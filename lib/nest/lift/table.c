/* Tables of row pointers. The guard reads them, so they must stay fixed and be known to be
   readable. Where rows carry their own ends, as vectors of vectors do, it can also check that they
   are equally long. */
#include "emit/build.h"
#include "nest/dependence.h"
#include "nest/lift/lifter.h"

enum { MAX_ENTRY_SHIFT = 12, MAX_ENTRY_BYTES = 1 << MAX_ENTRY_SHIFT };

/* A test at the top of a loop runs once more than the statements, whose entries the guard checks.
 */
static bool is_read_past_last_trip(Lifter *lifter, LLVMValueRef load, Poly offset) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(load);
  LoopxLoopRef loop = loop_in_region(lifter, block);
  Counting counting;
  return loop && find_main_exit(lifter, loop, &counting) && counting.top_tested &&
         counting.exiting == block && poly_uses(offset, counting.iterator);
}

static bool find_entry(Lifter *lifter, LLVMValueRef load, Affine *entry) {
  if (!LLVMIsALoadInst(load) || !is_plain_access(load) ||
      LLVMGetTypeKind(LLVMTypeOf(load)) != LLVMPointerTypeKind || !is_in_region(lifter, load))
    return false;
  *entry = plain_address(lifter, load);
  return entry->base && !entry->row_load && !poly_is_invariant(entry->poly) &&
         !UNSAFE(is_read_past_last_trip(lifter, load, entry->poly));
}

/* What the load gives in the nest's first iteration, as an integer. */
static Expr *load_first(Lifter *lifter, Hoisted *length, LLVMValueRef load, Affine entry) {
  Nest *nest = lifter->nest;
  Expr *pointer =
      expr_poly(nest, LLVMTypeOf(load), entry.base, POLY(coefficient, nest, entry.poly, 0));
  ExprList operands = {0};
  LIST_PUSH(lifter->arena, operands, pointer);
  return expr_operation(nest, LLVMPtrToInt, 0, index_type(nest),
                        expr_hoisted(lifter, length, load, operands), NULL, NULL);
}

Hoisted *find_row_length(Lifter *lifter, LLVMValueRef end, LLVMValueRef begin, bool create) {
  Affine high, low;
  int64_t distance;
  if (!find_entry(lifter, end, &high) || !find_entry(lifter, begin, &low) ||
      !same_base(high, low) || !poly_distance(high.poly, low.poly, &distance) || distance <= 0)
    return NULL;
  lifter->has_row_lengths = true;
  Hoisted *length = NULL;
  FOR_EACH (known, lifter->hoisted)
    if (known->distance == distance && same_base(known->address, high) &&
        poly_equal(known->address.poly, high.poly))
      length = known;
  if (!lifter->equal_rows || (!length && !create))
    return NULL;
  if (!length) {
    length = NEW(lifter->arena, Hoisted);
    *length = (Hoisted){.address = high, .distance = distance};
    Expr *first_end = load_first(lifter, length, end, high);
    length->expr = expr_operation(lifter->nest, LLVMSub, 0, first_end->type, first_end,
                                  load_first(lifter, length, begin, low), NULL);
    LIST_PUSH(lifter->arena, lifter->hoisted, length);
  }
  LIST_PUSH(lifter->arena, length->ends, end);
  LIST_PUSH(lifter->arena, length->begins, begin);
  return length;
}

Expr *row_length_of(Lifter *lifter, LLVMValueRef instruction) {
  bool is_test = opcode_of(instruction) == LLVMICmp;
  LLVMIntPredicate predicate = is_test ? LLVMGetICmpPredicate(instruction) : LLVMIntEQ;
  if ((!is_test && opcode_of(instruction) != LLVMSub) || map_get(lifter->varying, instruction) ||
      (predicate != LLVMIntEQ && predicate != LLVMIntNE))
    return NULL;
  LLVMValueRef ends[2];
  for (unsigned i = 0; i < 2; i++) {
    ends[i] = LLVMGetOperand(instruction, i);
    if (opcode_of(ends[i]) == LLVMPtrToInt && LLVMTypeOf(ends[i]) == index_type(lifter->nest))
      ends[i] = LLVMGetOperand(ends[i], 0);
  }
  Hoisted *length = find_row_length(lifter, ends[0], ends[1], true);
  if (!length && is_test)
    length = find_row_length(lifter, ends[1], ends[0], true);
  if (!length)
    return NULL;
  LIST_PUSH(lifter->arena, length->instructions, instruction);
  map_put(lifter->arena, &lifter->hoisted_of, instruction, length);
  Expr *zero = expr_value(lifter->nest, constant_of(length->expr->type, 0));
  return is_test ? expr_compare(lifter->nest, predicate, length->expr, zero) : length->expr;
}

LLVMValueRef row_key(LLVMValueRef load) {
  return LLVMIsAPHINode(load) ? load : access_pointer(load);
}

/* None if one of the loads has none. */
static NodeList statements_of(Lifter *lifter, ValueList loads) {
  NodeList all = {0};
  FOR_EACH (load, loads) {
    const NodeList *own = map_get(&lifter->statements_of, load);
    if (!own)
      return (NodeList){0};
    FOR_EACH (statement, *own)
      LIST_PUSH(lifter->arena, all, statement);
  }
  return all;
}

static bool are_fixed(NodeList statements) {
  FOR_EACH (statement, statements) {
    const Array *table = statement->value->array;
    if (UNSAFE(table->kind != ARRAY_FLAT || table->written || table->may_overlap || table->twin))
      return false;
  }
  return true;
}

static bool is_in_table(Nest *nest, const Node *statement, Extent table) {
  Poly offset = statement->value->subscripts[0];
  bool above = false, below = false;
  FOR_EACH (low, table.lows)
    above = above || is_implied(nest, statement, POLY(subtract, nest, offset, low));
  FOR_EACH (high, table.highs)
    below = below ||
            is_implied(nest, statement, POLY(complement, nest, POLY(subtract, nest, offset, high)));
  return SAFE(above && below);
}

static bool extend_table(Nest *nest, const Node *statement, Extent *table) {
  Poly offset = statement->value->subscripts[0], low, high;
  PolyList assumptions = LIST_COPY(nest->arena, nest->assumptions);
  if (!attained_bound_over(nest, statement, offset, LEAST, &low) ||
      !attained_bound_over(nest, statement, offset, GREATEST, &high)) {
    nest->assumptions = assumptions;
    return false;
  }
  poly_list_merge(&nest->algebra, &table->lows, low, LEAST);
  poly_list_merge(&nest->algebra, &table->highs, POLY(plus, nest, high, 1), GREATEST);
  return true;
}

/* Loads that certainly run give the extent. Those under conditions come last, since they cost no
   assumption if they stay inside it. */
static bool measure_table(Nest *nest, NodeList statements, Array *rows) {
  NodeList doubtful = {0};
  FOR_EACH (statement, statements)
    if (statement->constraints.count ||
        !(is_in_table(nest, statement, rows->table) || extend_table(nest, statement, &rows->table)))
      LIST_PUSH(nest->arena, doubtful, statement);
  FOR_EACH (statement, doubtful)
    if (!is_in_table(nest, statement, rows->table) && !extend_table(nest, statement, &rows->table))
      return false;
  FOR_EACH (statement, statements) {
    Poly offset = statement->value->subscripts[0];

    int64_t stride = poly_content(POLY(subtract, nest, offset, rows->table.lows.items[0]));
    rows->table_stride = greatest_common_divisor(rows->table_stride, stride);
  }
  return true;
}

bool find_table(Lifter *lifter, ValueList loads, Array *rows, bool is_read_by_guard) {
  NodeList statements = statements_of(lifter, loads);
  return statements.count && are_fixed(statements) &&
         (!is_read_by_guard || measure_table(lifter->nest, statements, rows));
}

/* The bytes in one element, if the value is `end - begin` of pointers as C subtracts them; else 0.
 */
static int64_t counted_bytes(LLVMValueRef count, LLVMValueRef *begin) {
  int64_t by;
  LLVMOpcode opcode = opcode_of(count);
  if ((opcode != LLVMSDiv && opcode != LLVMAShr) || !SAFE(LLVMGetExact(count)) ||
      !get_constant(LLVMGetOperand(count, 1), &by) || by <= 0 ||
      by > (opcode == LLVMSDiv ? MAX_ENTRY_BYTES : MAX_ENTRY_SHIFT))
    return 0;
  LLVMValueRef distance = LLVMGetOperand(count, 0);
  if (opcode_of(distance) != LLVMSub || opcode_of(LLVMGetOperand(distance, 0)) != LLVMPtrToInt ||
      opcode_of(LLVMGetOperand(distance, 1)) != LLVMPtrToInt)
    return 0;
  *begin = LLVMGetOperand(LLVMGetOperand(distance, 1), 0);
  return opcode == LLVMSDiv ? by : INT64_C(1) << by;
}

/* A table exists from its base up to any entry that the nest reads, but perhaps not below. */
static bool assume_from_base(Nest *nest, const RowLength *rows) {
  FOR_EACH (low, rows->ends->table.lows)
    if (!assume_over(nest, NULL, POLY(plus, nest, low, -rows->distance)))
      return false;
  return true;
}

static bool is_tested_before(const Lifter *lifter, Symbol symbol, LLVMBasicBlockRef block) {
  FOR_EACH (limit, lifter->limits)
    if (poly_uses_symbol(limit.poly, symbol) &&
        SAFE(LoopxBlockDominates(lifter->context->function, limit.block, block)))
      return true;
  return false;
}

/* Pointers are subtracted only within one array. So a table whose `end - begin` the nest tests on
   its way to the first row, as `.at()` does, exists that far, however early the nest ends. */
static bool assume_within_size(Lifter *lifter, RowLength *rows) {
  Nest *nest = lifter->nest;
  const Array *ends = rows->ends;
  FOR_EACH (symbol, nest->symbols) {
    LLVMValueRef begin, count = symbol.value->value;
    /* LLVM may count a loop to `max(size, 1)`. */
    if (count && is_intrinsic(count, "llvm.umax"))
      count = LLVMGetOperand(count, 0);
    int64_t bytes = count ? counted_bytes(count, &begin) : 0;
    if (!bytes || !SAFE(invariant_of(lifter, begin) == ends->base) ||
        !is_tested_before(lifter, (Symbol)(symbol_index + 1), rows->block))
      continue;
    rows->size = POLY(scale, nest, symbol_for(lifter, invariant_of(lifter, count), false), bytes);
    bool is_within = true;
    FOR_EACH (high, ends->table.highs)
      is_within = is_within && assume_over(nest, NULL, POLY(subtract, nest, rows->size, high));
    return is_within;
  }
  return false;
}

/* The nest runs as assumed until it meets a row that the guard rejects, and may then end. So the
   guard may search one table from its base up to that row, once it has checked all else. Any table
   that it searches sooner must vouch for its own size. */
void require_equal_rows(Lifter *lifter) {
  Nest *nest = lifter->nest;
  RowLength unsized = {0};
  FOR_EACH (length, lifter->hoisted) {
    if (!length->distance || !length->scheduled)
      continue;
    Array *ends = NEW(lifter->arena, Array);
    ends->base = length->address.base;
    RowLength rows = {ends, length->distance, length->expr, length->block, length->due, {0}};
    bool is_found = find_table(lifter, length->begins, NULL, false) &&
                    find_table(lifter, length->ends, ends, true) &&
                    ASSUMED(assume_from_base(nest, &rows));
    if (is_found && ASSUMED(assume_within_size(lifter, &rows)))
      LIST_PUSH(lifter->arena, nest->row_lengths, rows);
    else if (is_found && SAFE(!unsized.ends) && SAFE(!rows.due))
      unsized = rows;
    else
      rule_out_hoisted(lifter, length);
  }
  lifter->has_unsized_lengths = unsized.ends != NULL;
  if (unsized.ends)
    LIST_PUSH(lifter->arena, nest->row_lengths, unsized);
}

Hoisted *length_in_table(Lifter *lifter, const Array *table) {
  FOR_EACH (length, lifter->hoisted) {
    const ValueList sides[] = {length->begins, length->ends};
    for (unsigned i = 0; length->scheduled && i < COUNT_OF(sides); i++) {
      NodeList statements = statements_of(lifter, sides[i]);
      FOR_EACH (statement, statements)
        if (statement->value->array == table)
          return length;
    }
  }
  return NULL;
}
