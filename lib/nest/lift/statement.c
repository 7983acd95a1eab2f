/* Lifts instructions. Pure arithmetic becomes expressions; what reads, writes or may trap becomes
   a statement of its own, which simplify.c folds into its users where that is safe. */
#include "emit/build.h"
#include "emit/widen.h"
#include "loopx/glue/names.h"
#include "nest/dependence.h"
#include "nest/lift/lifter.h"
#include "support/decision.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

enum {
  MAX_OPAQUE_SPAN = 1 << 20,
  MAX_FIELDS_COPIED = 8,
  MAX_SHARED_DEPTH = 24,
  MAX_LOCAL_BYTES = 4096
};

bool refuse(Lifter *lifter, const char *advice, const char *why) {
  return !lifter->retry && decline(lifter->context, lifter->nest->loops.items[0],
                                   REASON_UNSUPPORTED, advice, "%s", why);
}

Expr *expr_of(Lifter *lifter, LLVMValueRef value) {
  Expr *expr = map_get(&lifter->exprs, value);
  return expr ? expr : invariant_of(lifter, value);
}

/* A value that may never be used must not cost an assumption, which might always fail. */
static bool evaluate_freely(Lifter *lifter, LLVMValueRef value, bool looks_outside,
                            Affine *affine) {
  begin_evaluation(lifter);
  lifter->takes_invariants_whole = !looks_outside;
  bool found = evaluate(lifter, value, affine) && !affine->row_load;
  lifter->takes_invariants_whole = false;
  FOR_EACH (each, lifter->needs)
    found = found && poly_is_invariant(each.poly) &&
            (each.only_no_wrap || static_bound(lifter->nest, each.poly, LEAST) >= 0 ||
             is_implied(lifter->nest, NULL, each.poly));
  return found && commit_needs(lifter, lifter->needs, NULL);
}

bool lift_as_affine(Lifter *lifter, LLVMValueRef value, const Node *where) {
  Affine affine;
  begin_evaluation(lifter);
  if (where ? !evaluate(lifter, value, &affine) || affine.row_load ||
                  !ASSUMED(commit_needs(lifter, lifter->needs, where))
            : !evaluate_freely(lifter, value, true, &affine) &&
                  !(lifter->needs.count && evaluate_freely(lifter, value, false, &affine)))
    return false;
  map_put(lifter->arena, &lifter->exprs, value,
          expr_poly(lifter->nest, LLVMTypeOf(value), affine.base, affine.poly));
  return true;
}

Node *add_statement(Lifter *lifter, const Place *place, Expr *target, Expr *value,
                    LLVMValueRef at) {
  Node *statement = copy_header(lifter->nest, &place->node);
  statement->target = target;
  statement->value = value;
  statement->location = LLVMInstructionGetDebugLoc(at);
  if (!statement->location)
    statement->location = place->node.parent->location;
  append_node(lifter->nest, place->node.parent, statement);
  lifter->statements++;
  return statement;
}

Expr *snapshot(Lifter *lifter, const Place *place, Expr *value, LLVMValueRef at) {
  Expr *temporary = new_temporary(lifter->nest, place->node.parent, value->type);
  add_statement(lifter, place, temporary, value, at);
  map_put(lifter->arena, &lifter->exprs, at, temporary);
  return temporary;
}

static Array *new_provisional(Lifter *lifter, ArrayKind kind, Expr *base) {
  Array *array = NEW(lifter->arena, Array);
  *array = (Array){.kind = kind, .base = base, .unshaped = true};
  array->rank = kind == ARRAY_FLAT ? 1 : kind == ARRAY_ROWS ? 2 : 0;
  if (array->rank)
    array->strides[array->rank - 1] = POLY(constant, lifter->nest, 1);
  LIST_PUSH(lifter->arena, lifter->provisional, array);
  return array;
}

static Expr *new_access(Lifter *lifter, Array *array, LLVMValueRef instruction, LLVMTypeRef type,
                        unsigned alignment) {
  Expr *access = NEW(lifter->arena, Expr);
  *access = (Expr){.kind = EXPR_ACCESS, .type = type, .value = instruction, .array = array};
  access->alignment = alignment;
  access->subscripts = NEW_ARRAY(lifter->arena, Poly, array->rank);
  return expr_finish(access);
}

Expr *affine_access(Lifter *lifter, Affine address, LLVMValueRef instruction, LLVMTypeRef type,
                    unsigned alignment) {
  ArrayKind kind = address.row_load ? ARRAY_ROWS : ARRAY_FLAT;
  Array *array = NULL;
  FOR_EACH (known, lifter->provisional)
    if (known->kind == kind && known->base == address.base)
      array = known;
  array = array ? array : new_provisional(lifter, kind, address.base);
  if (address.row_load && !map_get(&lifter->rows_of, address.row_load)) {
    map_put(lifter->arena, &lifter->rows_of, address.row_load, array);
    LIST_PUSH(lifter->arena, lifter->row_loads, address.row_load);
  }
  Expr *access = new_access(lifter, array, instruction, type, alignment);
  access->subscripts[0] = address.row;
  access->subscripts[array->rank - 1] = address.poly;
  return access;
}

/* A table indexed by a narrow value has a known extent, so a guard can tell it from the others. */
static Expr *opaque_access(Lifter *lifter, const Place *place, LLVMValueRef instruction) {
  Nest *nest = lifter->nest;
  LLVMValueRef pointer = access_pointer(instruction), index;
  Array *array = new_provisional(lifter, ARRAY_OPAQUE, NULL);
  Affine base;
  int64_t scale, least, greatest;
  begin_evaluation(lifter);
  if (LLVMIsAGetElementPtrInst(pointer) &&
      evaluate_pointer_base(lifter, pointer, &base, &index, &scale) && !base.row_load &&
      integer_bits(LLVMTypeOf(index)) <= 64) {
    LoopxGetSignedRange(lifter->context->function, index, &least, &greatest);
    if (SAFE(least >= -MAX_OPAQUE_SPAN && greatest <= MAX_OPAQUE_SPAN &&
             scale <= MAX_OPAQUE_SPAN) &&
        ASSUMED(commit_needs(lifter, lifter->needs, &place->node))) {
      array->base = base.base;
      PRECAUTION(assume_no_wrap(nest, &place->node, base.poly));
      Poly low = bound_over(nest, &place->node, base.poly, LEAST);
      Poly high = bound_over(nest, &place->node, base.poly, GREATEST);
      int64_t end = greatest * scale + size_of(nest, access_type(instruction));
      LIST_PUSH(nest->arena, array->extent.lows, POLY(plus, nest, low, least * scale));
      LIST_PUSH(nest->arena, array->extent.highs, POLY(plus, nest, high, end));
    }
  }
  Expr *access = new_access(lifter, array, instruction, access_type(instruction),
                            LLVMGetAlignment(instruction));
  LIST_PUSH(lifter->arena, access->operands, expr_of(lifter, pointer));
  return access;
}

static bool evaluate_address(Lifter *lifter, const void *access, Affine *address) {
  return evaluate(lifter, access_pointer((LLVMValueRef)access), address);
}

static bool lift_access(Lifter *lifter, const Place *place, LLVMValueRef instruction) {
  LLVMTypeRef type = access_type(instruction);
  if (!is_plain_access(instruction))
    return refuse(lifter, NULL, "it has a volatile or atomic access");
  if (!is_liftable_type(type) || integer_bits(type) == 1 ||
      !is_liftable_type(LLVMTypeOf(access_pointer(instruction))))
    return refuse(lifter, NULL, "it works on a type that loopx does not handle");
  bool is_store = LLVMIsAStoreInst(instruction);
  Expr *value = is_store ? expr_of(lifter, LLVMGetOperand(instruction, 0))
                         : new_temporary(lifter->nest, place->node.parent, type);
  /* An address with clamps in it is one affine address in each of several parts of the nest. */
  begin_evaluation(lifter);
  CaseList cases = find_cases(lifter, &place->node, evaluate_address, instruction);
  if (cases.count && !ASSUMED(commit_needs(lifter, lifter->needs, &place->node)))
    cases.count = 0;
  NodeList *statements = NEW(lifter->arena, NodeList);
  map_put(lifter->arena, &lifter->statements_of, instruction, statements);
  for (unsigned i = 0; i < MAX(cases.count, 1); i++) {
    Expr *access = cases.count ? affine_access(lifter, cases.items[i].value, instruction, type,
                                               LLVMGetAlignment(instruction))
                               : opaque_access(lifter, place, instruction);
    Node *statement = add_statement(lifter, place, is_store ? access : value,
                                    is_store ? value : access, instruction);
    LIST_PUSH(lifter->arena, *statements, statement);
    if (cases.count)
      FOR_EACH (constraint, cases.items[i].constraints)
        add_constraint(lifter->nest, statement, constraint);
  }
  if (!is_store)
    map_put(lifter->arena, &lifter->exprs, instruction, value);
  return true;
}

/* LLVM has turned an inner loop into memset or memcpy; it becomes a loop again, or for a small
   struct a few stores. */
static bool lift_fill(Lifter *lifter, const Place *place, LLVMValueRef call) {
  Nest *nest = lifter->nest;
  bool is_copy = LLVMIsAMemCpyInst(call);
  Affine to, from = {0};
  Poly length, remainder;
  int64_t byte = 0;
  begin_evaluation(lifter);
  Iterator iterator = (Iterator)(place->node.parent->iterator + 1);
  if (!SAFE(LLVMIsNull(LLVMGetOperand(call, 3))) || iterator > MAX_NEST_DEPTH ||
      !evaluate(lifter, LLVMGetOperand(call, 0), &to) ||
      !(is_copy ? evaluate(lifter, LLVMGetOperand(call, 1), &from)
                : get_constant(LLVMGetOperand(call, 1), &byte)) ||
      !evaluate_exactly(lifter, LLVMGetOperand(call, 2), false, &length) ||
      !poly_is_affine(length) || !ASSUMED(commit_needs(lifter, lifter->needs, &place->node)))
    return refuse(lifter, NULL, "it fills or copies memory at places that cannot be described");
  int64_t size = greatest_common_divisor(8, poly_content(length));
  size = greatest_common_divisor(
      size, greatest_common_divisor(poly_content(to.poly), poly_content(from.poly)));
  LLVMAttributeRef aligned = LLVMGetCallSiteEnumAttribute(call, 1, attribute_kind("align"));
  size = MIN(size, aligned ? (int64_t)LLVMGetEnumAttributeValue(aligned) : 1);
  Poly counter = POLY(iterator, nest, iterator);
  Poly count = POLY(divide, nest, length, POLY(constant, nest, size), &remainder);
  bool is_short = poly_is_constant(count) && poly_factor(count, 0) <= MAX_FIELDS_COPIED;
  Place inside = *place;
  if (!is_short) {
    Node *loop = add_statement(lifter, place, NULL, NULL, call);
    loop->iterator = iterator;
    loop->step = 1;
    add_constraint(nest, loop, counter);
    add_constraint(nest, loop, POLY(plus, nest, POLY(subtract, nest, count, counter), -1));
    inside = (Place){.node.parent = loop};
    to.poly = POLY(add_scaled, nest, to.poly, counter, size);
    from.poly = POLY(add_scaled, nest, from.poly, counter, size);
  }
  LLVMTypeRef type = LLVMIntTypeInContext(lifter->context->llvm, 8 * (unsigned)size);
  Expr *filler = expr_value(nest, constant_of(type, (int64_t)((uint8_t)byte * (UINT64_MAX / 255))));
  for (int64_t i = 0; i < (is_short ? poly_factor(count, 0) : 1); i++) {
    Expr *value = is_copy ? affine_access(lifter, from, call, type, 1) : filler;
    add_statement(lifter, &inside, affine_access(lifter, to, call, type, 1), value, call);
    to.poly = POLY(plus, nest, to.poly, size);
    from.poly = POLY(plus, nest, from.poly, size);
  }
  return true;
}

static bool is_among(const char *name, const char *const *names, unsigned count) {
  for (unsigned i = 0; i < count; i++) {
    size_t length = strlen(names[i]);
    if (strncmp(name, names[i], length) == 0 && (!name[length] || strcmp(name + length, "f") == 0))
      return true;
  }
  return false;
}

/* Calls that can set errno to one value only may run in any order. */
static bool note_errno_writer(Lifter *lifter, LLVMValueRef call) {
  static const char *const one_error[] = {"sqrt", "exp",  "exp2", "expm1", "cos",  "acos",  "cosh",
                                          "sinh", "tanh", "atan", "erf",   "erfc", "hypot", "cbrt"};
  static const char *const two_errors[] = {"log", "log2", "log10", "log1p", "pow",
                                           "sin", "tan",  "asin",  "atan2", "fmod"};
  size_t length;
  const char *known = LoopxGetLibraryCallName(lifter->context->function, call, &length);
  const char *name = known ? arena_format(lifter->arena, "%.*s", (int)length, known) : "";
  bool commutes = is_among(name, one_error, COUNT_OF(one_error));
  if (!commutes && !is_among(name, two_errors, COUNT_OF(two_errors)))
    return false;
  lifter->nest->errno_order_matters |=
      UNSAFE(!commutes) || UNSAFE(lifter->errno_writer && strcmp(lifter->errno_writer, name) != 0);
  lifter->errno_writer = name;
  if (!lifter->errno_array)
    lifter->errno_array = new_provisional(lifter, ARRAY_ERRNO, NULL);
  return true;
}

static bool refuse_call(Lifter *lifter, LLVMValueRef call) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  size_t length;
  if (LLVMIsAInlineAsm(callee))
    return refuse(lifter, NULL, "it has inline assembly");
  if (!LLVMIsAFunction(callee))
    return refuse(lifter, NULL, "it calls a function through a pointer");
  const char *name = LLVMGetValueName2(callee, &length);
  if (strcmp(name, "__muldc3") == 0 || strcmp(name, "__mulsc3") == 0)
    return refuse(lifter, "write out the real and imaginary parts, or use -fcx-limited-range",
                  "a complex product calls the library to deal with infinities");
  if (intrinsic_of(call))
    return refuse(lifter, NULL,
                  arena_format(lifter->arena, "it uses %s, which loopx does not handle", name));
  char *demangled = LoopxDemangleFunctionName(name);
  const char *why = arena_format(lifter->arena, "it calls %s, which may have side effects",
                                 demangled ? demangled : name);
  free(demangled);
  bool is_library = LoopxGetLibraryCallName(lifter->context->function, call, &length) != NULL;
  return refuse(lifter, is_library ? NULL : "let the function be inlined, or declare it const",
                why);
}

/* Each statement computes its whole expression, so a long chain that several share is cut. */
static bool is_long_and_shared(Lifter *lifter, const Expr *expr) {
  unsigned *depth = NEW(lifter->arena, unsigned);
  FOR_EACH (operand, expr->operands) {
    const unsigned *below = map_get(&lifter->depths, operand);
    *depth = MAX(*depth, below ? *below + 1 : 0);
  }
  map_put(lifter->arena, &lifter->depths, expr, depth);
  LLVMUseRef use = *depth > MAX_SHARED_DEPTH ? LLVMGetFirstUse(expr->value) : NULL;
  return use && LLVMGetNextUse(use);
}

static bool lift_operation(Lifter *lifter, const Place *place, LLVMValueRef instruction) {
  bool is_call = LLVMIsACallInst(instruction);
  bool is_pure = !LoopxMayReadMemory(instruction) && !LoopxMayWriteMemory(instruction) &&
                 LoopxAlwaysContinues(instruction);
  if (is_call &&
      (!LLVMIsAFunction(LLVMGetCalledValue(instruction)) || LLVMGetNumOperandBundles(instruction) ||
       (intrinsic_of(instruction) && !is_widenable(instruction)) ||
       !SAFE(is_pure || note_errno_writer(lifter, instruction))))
    return refuse_call(lifter, instruction);
  bool supported =
      is_liftable_type(LLVMTypeOf(instruction)) && (is_call || is_widenable(instruction));
  ExprList operands = {0};
  for (unsigned i = 0; supported && i < count_inputs(instruction); i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, i);
    supported = is_liftable_type(LLVMTypeOf(operand));
    LIST_PUSH(lifter->arena, operands, expr_of(lifter, operand));
  }
  if (!supported)
    return refuse(lifter, NULL, "it works on a type that loopx does not handle");
  Expr *expr = expr_instruction(lifter->nest, instruction, operands);
  expr->array = is_pure ? NULL : lifter->errno_array;
  expr->is_square_root = !is_pure && is_among(lifter->errno_writer, (const char *[]){"sqrt"}, 1);
  /* Each use of a freeze must see one value. A polynomial is never poison, so it will do. */
  if (expr->opcode == LLVMFreeze && integer_bits(expr->type) > 1 &&
      lift_as_affine(lifter, LLVMGetOperand(instruction, 0), NULL))
    map_put(lifter->arena, &lifter->exprs, instruction,
            expr_of(lifter, LLVMGetOperand(instruction, 0)));
  else if (UNSAFE(expr->may_trap) || UNSAFE(expr->opcode == LLVMFreeze) ||
           is_long_and_shared(lifter, expr))
    snapshot(lifter, place, expr, instruction);
  else if (expr->opcode != LLVMTrunc || !lift_as_affine(lifter, instruction, NULL))
    map_put(lifter->arena, &lifter->exprs, instruction, expr);
  return true;
}

bool lift_instruction(Lifter *lifter, const Place *place, LLVMValueRef instruction) {
  if (is_lifetime_marker(instruction)) {
    /* It will no longer share its stack with others. */
    LLVMValueRef variable = LLVMGetOperand(instruction, LLVMGetNumArgOperands(instruction) - 1);
    LIST_PUSH(lifter->arena, lifter->nest->declared, variable);
    return (LLVMIsAAllocaInst(variable) &&
            size_of(lifter->nest, LLVMGetAllocatedType(variable)) <= MAX_LOCAL_BYTES) ||
           refuse(lifter, "declare it outside the loop", "it declares a large local array");
  }
  if (is_annotation(instruction))
    return true;
  if (lifter->statements > MAX_NEST_STATEMENTS)
    return decline(lifter->context, lifter->nest->loops.items[0], REASON_LIMIT, NULL,
                   "the nest is past the limit of %d loads and stores", MAX_NEST_STATEMENTS);
  begin_evaluation(lifter);
  schedule_instruction(lifter, place, instruction);
  if (invariant_of(lifter, instruction))
    return true;
  if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
    return lift_access(lifter, place, instruction);
  if (LLVMIsAMemSetInst(instruction) || LLVMIsAMemCpyInst(instruction))
    return lift_fill(lifter, place, instruction);
  return lift_operation(lifter, place, instruction);
}
