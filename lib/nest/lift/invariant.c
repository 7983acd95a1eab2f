/* Values that are the same throughout a nest, if loads from fixed addresses are assumed to be. */
#include "emit/widen.h"
#include "nest/lift/lifter.h"

enum { MAX_PHI_WEB = 32, MAX_PHI_DEPTH = 3 };

LLVMValueRef pointer_root(LLVMValueRef pointer) {
  while (LLVMIsAGetElementPtrInst(pointer) ||
         (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMGetElementPtr))
    pointer = LLVMGetOperand(pointer, 0);
  return pointer;
}

static bool same_root(LLVMValueRef a, LLVMValueRef b) {
  a = pointer_root(a);
  b = pointer_root(b);
  return a == b ||
         (LLVMIsALoadInst(a) && LLVMIsALoadInst(b) && access_pointer(a) == access_pointer(b));
}

/* An element of an array that the nest writes is better left to the dependence test. */
static bool is_written_element(Lifter *lifter, LLVMValueRef load) {
  FOR_EACH (writer, lifter->writers)
    if (LLVMIsAStoreInst(writer) && access_type(writer) == access_type(load) &&
        same_root(access_pointer(writer), access_pointer(load)) &&
        LoopxMayModify(lifter->context->function, writer, load))
      return true;
  return false;
}

void rule_out(Lifter *lifter, LLVMValueRef instruction) {
  map_put(lifter->arena, lifter->varying, instruction, instruction);
  lifter->retry = true;
}

Affine plain_address(Lifter *lifter, LLVMValueRef load) {
  NeedList needs = lifter->needs;
  Choices *choices = lifter->choices;
  Binding *bindings = lifter->bindings;
  lifter->needs = (NeedList){0};
  lifter->choices = NULL;
  lifter->bindings = NULL;
  Affine address;
  if (!evaluate(lifter, access_pointer(load), &address) || lifter->needs.count)
    address = (Affine){.base = invariant_of(lifter, access_pointer(load))};
  lifter->needs = needs;
  lifter->choices = choices;
  lifter->bindings = bindings;
  return address;
}

static bool loads_from(const Hoisted *hoisted, Affine address, LLVMTypeRef type) {
  return address.base && !hoisted->distance && hoisted->expr->type == type &&
         same_base(hoisted->address, address) && poly_equal(hoisted->address.poly, address.poly);
}

Expr *expr_hoisted(Lifter *lifter, Hoisted *owner, LLVMValueRef instruction, ExprList operands) {
  Expr *expr = expr_instruction(lifter->nest, instruction, operands);
  expr->kind = EXPR_HOISTED;
  expr->invariant = true;
  expr->may_trap = false;
  map_put(lifter->arena, &lifter->hoisted_of, expr, owner);
  return expr;
}

static Expr *hoist(Lifter *lifter, LLVMValueRef instruction, ExprList operands) {
  if (map_get(lifter->varying, instruction))
    return NULL;
  Affine address = LLVMIsALoadInst(instruction) ? plain_address(lifter, instruction) : (Affine){0};
  Hoisted *found = NULL;
  FOR_EACH (hoisted, lifter->hoisted)
    if (loads_from(hoisted, address, LLVMTypeOf(instruction)))
      found = hoisted;
  if (!found) {
    found = NEW(lifter->arena, Hoisted);
    found->address = address;
    found->expr = expr_hoisted(lifter, found, instruction, operands);
    LIST_PUSH(lifter->arena, lifter->hoisted, found);
  }
  LIST_PUSH(lifter->arena, found->instructions, instruction);
  map_put(lifter->arena, &lifter->hoisted_of, instruction, found);
  return found->expr;
}

/* Where a test has just found `n == 0`, LLVM writes 0 for n. */
static LLVMValueRef incoming_variable(Lifter *lifter, LLVMValueRef phi, unsigned index) {
  LLVMValueRef value = LLVMGetIncomingValue(phi, index);
  LLVMBasicBlockRef to = LLVMGetInstructionParent(phi);
  LLVMBasicBlockRef fork =
      LLVMIsAConstantInt(value) ? find_fork(lifter, LLVMGetIncomingBlock(phi, index), &to) : NULL;
  LLVMValueRef branch =
      fork && map_get(&lifter->in_region, fork) ? LLVMGetBasicBlockTerminator(fork) : NULL;
  if (!branch || opcode_of(branch) != LLVMBr || !LLVMIsConditional(branch) ||
      LLVMGetSuccessor(branch, 0) == LLVMGetSuccessor(branch, 1))
    return value;
  LLVMValueRef test = LLVMGetCondition(branch);
  LLVMIntPredicate equal = LLVMGetSuccessor(branch, 0) == to ? LLVMIntEQ : LLVMIntNE;
  return opcode_of(test) == LLVMICmp &&
                 SAFE(LLVMGetICmpPredicate(test) == equal && LLVMGetOperand(test, 1) == value)
             ? LLVMGetOperand(test, 0)
             : value;
}

static bool collect_web(Lifter *lifter, LLVMValueRef value, ValueList *web) {
  FOR_EACH (seen, *web)
    if (seen == value)
      return true;
  LIST_PUSH(lifter->arena, *web, value);
  if (!LLVMIsAPHINode(value) || !is_in_region(lifter, value))
    return true;
  for (unsigned i = 0; i < LLVMCountIncoming(value); i++)
    if (edge_may_run(lifter, LLVMGetIncomingBlock(value, i), LLVMGetInstructionParent(value)) &&
        (web->count > MAX_PHI_WEB ||
         !collect_web(lifter, incoming_variable(lifter, value, i), web)))
      return false;
  return true;
}

/* On some path: earlier loops leave phis of their own reloads. The guard compares the values. */
static bool seems_loaded_alike(Lifter *lifter, const Hoisted *hoisted, LLVMValueRef value,
                               unsigned depth) {
  if (LLVMIsALoadInst(value))
    return loads_from(hoisted, plain_address(lifter, value), LLVMTypeOf(value));
  for (unsigned i = 0; depth && LLVMIsAPHINode(value) && i < LLVMCountIncoming(value); i++) {
    LLVMValueRef load = LLVMGetIncomingValue(value, i);
    if (LLVMIsALoadInst(load)
            ? LLVMIsALoadInst(hoisted->instructions.items[0]) &&
                  access_pointer(load) == access_pointer(hoisted->instructions.items[0])
            : seems_loaded_alike(lifter, hoisted, load, depth - 1))
      return true;
  }
  return false;
}

/* LLVM turns a reloaded bound into phis of the first load and the reloads. */
static Expr *invariant_phi(Lifter *lifter, LLVMValueRef phi) {
  ValueList web = {0};
  if (!collect_web(lifter, phi, &web))
    return NULL;
  Expr *inside = NULL, *outside = NULL;
  FOR_EACH (value, web) {
    if (LLVMIsAPHINode(value) && is_in_region(lifter, value))
      continue;
    Expr *leaf = invariant_of(lifter, value);
    Expr **kind = is_in_region(lifter, value) ? &inside : &outside;
    if (!leaf || UNSAFE(*kind && *kind != leaf))
      return NULL;
    *kind = leaf;
  }
  if (!inside || !outside)
    return inside ? inside : outside;
  Hoisted *hoisted = map_get(&lifter->hoisted_of, inside);
  if (!hoisted || UNSAFE(hoisted->known ? hoisted->known != outside : hoisted->scheduled) ||
      !seems_loaded_alike(lifter, hoisted, outside->value, MAX_PHI_DEPTH))
    return NULL;
  hoisted->known = outside;
  return outside;
}

/* It gives the same wherever it runs, and all its operands are values. */
static bool is_movable_call(Lifter *lifter, LLVMValueRef call) {
  for (unsigned i = 0; i < count_inputs(call); i++)
    if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, i))) == LLVMMetadataTypeKind)
      return false;
  return LLVMIsAFunction(LLVMGetCalledValue(call)) && !LLVMGetNumOperandBundles(call) &&
         (!intrinsic_of(call) || is_widenable(call) ||
          LoopxIsSafeToSpeculate(lifter->context->function, call, NULL));
}

static Expr *find_invariant(Lifter *lifter, LLVMValueRef value) {
  if (!is_in_region(lifter, value))
    return expr_value(lifter->nest, value);
  if (!is_liftable_type(LLVMTypeOf(value)) || LLVMIsAAllocaInst(value))
    return NULL;
  if (LLVMIsAPHINode(value))
    return invariant_phi(lifter, value);
  bool is_load = LLVMIsALoadInst(value) && is_plain_access(value) &&
                 SAFE(is_liftable_type(LLVMTypeOf(access_pointer(value))));
  if (!is_load && (UNSAFE(LoopxMayReadMemory(value) || LoopxMayWriteMemory(value) ||
                          !LoopxAlwaysContinues(value)) ||
                   (LLVMIsACallInst(value) && !SAFE(is_movable_call(lifter, value)))))
    return NULL;
  ExprList operands = {0};
  for (unsigned i = 0; i < count_inputs(value); i++) {
    Expr *operand = invariant_of(lifter, LLVMGetOperand(value, i));
    if (!operand)
      return row_length_of(lifter, value);
    LIST_PUSH(lifter->arena, operands, operand);
  }
  if (is_load)
    return is_written_element(lifter, value) ? NULL : hoist(lifter, value, operands);
  Expr *expr = expr_instruction(lifter->nest, value, operands);
  return UNSAFE(expr->may_trap) || UNSAFE(expr->opcode == LLVMFreeze)
             ? hoist(lifter, value, operands)
             : expr;
}

Expr *invariant_of(Lifter *lifter, LLVMValueRef value) {
  void *known = map_get(&lifter->invariants, value);
  if (known)
    return known == value ? NULL : known;
  /* Until it is settled it counts as varying, which ends cycles. */
  map_put(lifter->arena, &lifter->invariants, value, value);
  Expr *expr = find_invariant(lifter, value);
  if (expr)
    map_put(lifter->arena, &lifter->invariants, value, expr);
  return expr;
}

static void require_bound(Lifter *lifter, Expr *value, LLVMIntPredicate predicate, int64_t bound) {
  Nest *nest = lifter->nest;
  schedule_condition(lifter,
                     expr_compare(nest, predicate, value, expr_integer(nest, value->type, bound)));
}

/* The guard freezes the symbol, and frozen poison may lie outside the range that LLVM knows. */
static void narrow_range(Lifter *lifter, SymbolInfo *symbol) {
  LoopxFunctionRef function = lifter->context->function;
  SymbolInfo whole = *symbol;
  LoopxGetSignedRange(function, symbol->value->value, &symbol->least, &symbol->greatest);
  if (!UNSAFE(LoopxMayBePoison(function, symbol->value->value, nest_entry(lifter))))
    return;
  if (symbol->least > whole.least)
    require_bound(lifter, symbol->value, LLVMIntSGE, symbol->least);
  if (symbol->greatest < whole.greatest)
    require_bound(lifter, symbol->value, LLVMIntSLE, symbol->greatest);
}

Poly symbol_for(Lifter *lifter, Expr *invariant, bool is_unsigned) {
  Nest *nest = lifter->nest;
  const Hoisted *hoisted = map_get(&lifter->hoisted_of, invariant);
  if (hoisted && hoisted->known)
    invariant = hoisted->known;
  FOR_EACH (symbol, nest->symbols)
    if (symbol.value == invariant && symbol.is_unsigned == is_unsigned)
      return POLY(symbol, nest, (Symbol)(symbol_index + 1));
  if (nest->symbols.count == MAX_SYMBOLS) {
    nest->algebra.failed = true;
    return (Poly){0};
  }
  unsigned bits = integer_bits(invariant->type);
  SymbolInfo symbol = {invariant, is_unsigned, 0,
                       INT64_MAX >> (bits ? 64 - bits - is_unsigned : 0)};
  if (!is_unsigned)
    symbol.least = -symbol.greatest - 1;
  if (!is_unsigned && bits && invariant->kind == EXPR_VALUE)
    narrow_range(lifter, &symbol);
  LIST_PUSH(lifter->arena, nest->symbols, symbol);
  return POLY(symbol, nest, (Symbol)nest->symbols.count);
}
