/* `if (test) out[count++] = x`. Whole vectors are packed into a buffer of ours, and after a block
   of iterations just the elements that were kept are copied out. */
#include "nest/dependence.h"
#include "nest/range.h"
#include "nest/reduce/truths.h"

enum { MAX_STEP = 1 << 10, APPEND_STEPS = 64 };

/* The size of what the index at that operand counts, or 0. */
static int64_t index_scale(Nest *nest, const Expr *address, unsigned operand) {
  LLVMTypeRef type = LLVMGetGEPSourceElementType(address->value);
  for (unsigned i = 1; i < operand; i++) {
    int64_t field;
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
      type = LLVMGetElementType(type);
    else if (LLVMGetTypeKind(type) == LLVMStructTypeKind &&
             is_constant(address->operands.items[i + 1], &field))
      type = LLVMStructGetTypeAtIndex(type, (unsigned)field);
    else
      return 0;
  }
  return size_of(nest, type);
}

/* The bytes by which the address moves when the cursor moves by 1, or 0 if that is not fixed. */
static int64_t slope_of(Nest *nest, Expr *expr, const Expr *cursor, Expr **widened) {
  if (same_access(expr, cursor))
    return 1;
  unsigned varying = 0, count = 0;
  FOR_EACH (operand, expr->operands)
    if (!operand->invariant) {
      varying = operand_index;
      count++;
    }
  if (count != 1 || expr->kind != EXPR_INSTRUCTION)
    return 0;
  Expr *operand = expr->operands.items[varying];
  bool widens = expr->opcode == LLVMSExt || expr->opcode == LLVMZExt;
  if (UNSAFE(widens && *widened))
    return 0;
  *widened = widens ? expr : *widened;
  int64_t slope = slope_of(nest, operand, cursor, widened);
  if (expr->opcode == LLVMGetElementPtr && varying > 0)
    return integer_bits(operand->type) == 64 ? slope * index_scale(nest, expr, varying) : 0;
  return widens || expr->opcode == LLVMAdd || expr->opcode == LLVMGetElementPtr ? slope : 0;
}

/* By how much the expression is ahead of the cursor, or 0. */
static int64_t advance_of(Nest *nest, const Expr *expr, const Expr *cursor) {
  int64_t amount;
  if (expr->kind != EXPR_INSTRUCTION || expr->operands.count != 2 ||
      !same_access(expr->operands.items[0], cursor) ||
      !is_constant(expr->operands.items[1], &amount) || amount < 0 || amount > MAX_STEP)
    return 0;
  return expr->opcode == LLVMGetElementPtr ? amount * index_scale(nest, expr, 1)
         : expr->opcode == LLVMAdd         ? amount
                                           : 0;
}

static Expr *moved(Nest *nest, Expr *cursor, Expr *amount) {
  return integer_bits(cursor->type)
             ? expr_binary(nest, LLVMAdd, cursor, expr_resize(nest, amount, cursor->type, false))
             : expr_binary(nest, LLVMGetElementPtr, cursor, amount);
}

/* `pointer + bytes <= other`, as integers, since the first may be past its object. */
static Expr *ends_before(Nest *nest, Expr *pointer, Poly bytes, Expr *other) {
  LLVMTypeRef type = index_type(nest);
  Expr *end = expr_poly(nest, pointer->type, pointer, bytes);
  return expr_compare(nest, LLVMIntSLE,
                      expr_operation(nest, LLVMPtrToInt, 0, type, end, NULL, NULL),
                      expr_operation(nest, LLVMPtrToInt, 0, type, other, NULL, NULL));
}

static Expr *first_address(const CarriedLoop *body, const Carried *cursor, const Expr *target) {
  Expr *initial = initial_value(body, cursor->scalar);
  Expr *address =
      initial ? expr_replace(body->nest, target->operands.items[0], cursor->scalar, initial) : NULL;
  return address && address->invariant ? address : NULL;
}

static Poly room_for(const CarriedLoop *body, const Expr *target) {
  return POLY(scale, body->nest, trips_of(body), size_of(body->nest, target->type));
}

/* The output may also start at or before an array that it can never catch up with. */
static bool assume_apart(const CarriedLoop *body, Expr *start, const Expr *target,
                         Reference other) {
  Nest *nest = body->nest;
  const Expr *access = other.access;
  if (UNSAFE(access->kind != EXPR_ACCESS || access->array->kind != ARRAY_FLAT))
    return false;
  Poly offset = access_offset(nest, access), low = bound_over(nest, other.node, offset, LEAST);
  Poly high =
      POLY(plus, nest, bound_over(nest, other.node, offset, GREATEST), size_of(nest, access->type));
  assume_no_wrap(nest, other.node, offset);
  Expr *base = access->array->base;
  int64_t stride;
  bool stays_ahead = access_stride(nest, access, body->iterator, &stride) &&
                     SAFE(stride >= size_of(nest, target->type)) &&
                     SAFE(!other.node->constraints.count);
  FOR_EACH (statement, body->loop->body)
    if (statement->target->array == target->array)
      stays_ahead &= SAFE(child_index_of(other.node) <= statement_index);
  PRECAUTION(require_in_guard(
      nest, expr_or(nest, ends_before(nest, base, high, start),
                    ends_before(nest, start, stays_ahead ? (Poly){0} : room_for(body, target),
                                expr_poly(nest, base->type, base, low)))));
  return true;
}

/* The stores are made late, so nothing else in the loop may touch what they might. */
static bool assume_separate(const CarriedLoop *body, const Carried *cursor, const Expr *target) {
  Nest *nest = body->nest;
  Expr *start = first_address(body, cursor, target);
  ReferenceList references = references_under(nest, body->loop);
  FOR_EACH (other, references) {
    if (other.access->array == target->array ||
        !may_share_memory(nest, target->array, other.access->array))
      continue;
    Expr *sibling = NULL;
    FOR_EACH (each, body->carried)
      FOR_EACH (store, each->stores)
        if (store->target->array == other.access->array)
          sibling = first_address(body, each, store->target);
    if (sibling)
      PRECAUTION(require_in_guard(
          nest, expr_or(nest, ends_before(nest, start, room_for(body, target), sibling),
                        ends_before(nest, sibling, room_for(body, other.access), start))));
    else if (!assume_apart(body, start, target, other))
      return false;
  }
  return true;
}

bool assume_appends_apart(const CarriedLoop *body) {
  FOR_EACH (cursor, body->carried)
    FOR_EACH (store, cursor->stores)
      if (!assume_separate(body, cursor, store->target))
        return false;
  return true;
}

/* A narrow subscript must have room for every iteration. */
static void assume_room(const CarriedLoop *body, const Carried *cursor, Expr *widened) {
  Nest *nest = body->nest;
  LLVMTypeRef type = index_type(nest);
  bool is_signed = widened->opcode == LLVMSExt;
  Expr *narrow = expr_replace(nest, widened->operands.items[0], cursor->scalar,
                              initial_value(body, cursor->scalar));
  Expr *end =
      expr_binary(nest, LLVMAdd, expr_resize(nest, narrow, type, is_signed),
                  expr_poly(nest, type, NULL, POLY(scale, nest, trips_of(body), cursor->step)));
  require_in_guard(
      nest,
      expr_compare(
          nest, LLVMIntSLE, end,
          expr_integer(nest, type, INT64_C(1) << MIN(integer_bits(narrow->type) - is_signed, 62))));
}

bool match_append(CarriedLoop *body, Carried *carried) {
  Nest *nest = body->nest;
  Truths truths;
  Table table = {.body = body, .scalar_is_term = true};
  if (is_floating(carried->scalar->type) || !read_changes(&table, carried, &truths) ||
      UNSAFE(!is_free(body, carried->taken)))
    return false;
  carried->step = advance_of(nest, carried->term, carried->scalar);
  CarriedLoop rest = *body;
  rest.work = (NodeList){0};
  NodeList stores = {0};
  ExprList widenings = {0};
  FOR_EACH (statement, body->work) {
    Expr *target = statement->target, *widened = NULL, *condition = condition_of(nest, statement);
    bool appends =
        target->array->kind == ARRAY_OPAQUE && carried->step && condition &&
        SAFE(slope_of(nest, target->operands.items[0], carried->scalar, &widened) * carried->step ==
             size_of(nest, target->type)) &&
        LLVMSizeOfTypeInBits(nest->context->layout, target->type) ==
            8ULL * size_of(nest, target->type) &&
        first_address(body, carried, target) && SAFE(is_free(body, statement->value)) &&
        SAFE(truths_of(&table, condition) == truths) && !table.failed;
    LIST_PUSH(nest->arena, *(appends ? &stores : &rest.work), statement);
    if (!appends)
      continue;
    if (widened)
      LIST_PUSH(nest->arena, widenings, widened);
    stores.items[stores.count - 1] = copy_header(nest, statement);
    stores.items[stores.count - 1]->value = hold_value(&rest, statement);
  }
  if (!stores.count || UNSAFE(is_observed(&rest, carried)))
    return false;
  FOR_EACH (widened, widenings)
    PRECAUTION(assume_room(body, carried, widened));
  body->work = rest.work;
  carried->stores = stores;
  carried->most_steps = APPEND_STEPS;
  carried->needs_help = true;
  return true;
}

void build_append(const Stage *stage, Carried *cursor) {
  Nest *nest = stage->body->nest;
  Node *around = stage->loop->parent;
  LLVMTypeRef type = index_type(nest);
  Expr *count = new_temporary(nest, around, type);
  assign(nest, stage->before, count, expr_integer(nest, type, 0));
  Expr *taken = cursor->taken;
  PRECAUTION(taken = expr_operation(nest, LLVMFreeze, 0, taken->type, taken, NULL, NULL));
  taken = assign_local(nest, stage->point, taken);
  FOR_EACH (store, cursor->stores) {
    Node block = {.iterator = stage->loop->iterator, .extent = APPEND_STEPS * stage->point->extent};
    Expr *buffer =
        new_temporary_over(nest, around, store->target->type, (NodeList){(Node *[]){&block}, 1, 1});
    buffer->array->is_staged = buffer->array->is_unaligned = true;
    buffer->subscripts[0] = (Poly){0};
    Expr *place = expr_copy(nest, buffer);
    LIST_PUSH(nest->arena, place->operands, count);
    assign(nest, stage->point, place, expr_lanes(nest, LANES_PACK, store->value, taken));
    assign(nest, stage->after, store->target, expr_lanes(nest, LANES_LEADING, buffer, count));
  }
  Expr *kept = expr_reduce(nest, "add", expr_resize(nest, taken, type, false));
  assign(nest, stage->point, count, expr_binary(nest, LLVMAdd, count, kept));
  assign(nest, stage->after, cursor->scalar,
         moved(nest, cursor->scalar,
               expr_binary(nest, LLVMMul, count, expr_integer(nest, type, cursor->step))));
}
