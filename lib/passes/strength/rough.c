/* Finds chains such as `r = r * a % m`, in which a remainder need only be right modulo m. */
#include "analysis/traits.h"
#include "passes/strength/division.h"

enum { MAX_DEPTH = 12 };

typedef unsigned __int128 Limit;

typedef struct {
  Context *context;
  LoopxLoopRef loop;
  RoughChain *chain;
  LLVMTypeRef type;
  Map remainders;
  Limit small, too_great;
} Search;

/* A value is the same after any of these if it is small. */
static LLVMValueRef look_through(const Search *search, LLVMValueRef value) {
  LLVMOpcode opcode = opcode_of(value);
  int64_t constant;
  if (opcode == LLVMTrunc || opcode == LLVMZExt || opcode == LLVMSExt)
    return SAFE(integer_bits(LLVMTypeOf(value)) > search->chain->bits) ? LLVMGetOperand(value, 0)
                                                                       : NULL;
  if ((opcode != LLVMAnd && opcode != LLVMAShr) ||
      !get_constant(LLVMGetOperand(value, 1), &constant))
    return NULL;
  LLVMValueRef inner = LLVMGetOperand(value, 0);
  if (opcode == LLVMAnd)
    return SAFE(((uint64_t)constant & search->small) == search->small) ? inner : NULL;
  return opcode_of(inner) == LLVMShl &&
                 SAFE(LLVMGetOperand(inner, 1) == LLVMGetOperand(value, 1)) &&
                 SAFE((uint64_t)constant < integer_bits(LLVMTypeOf(value)) - search->chain->bits)
             ? LLVMGetOperand(inner, 0)
             : NULL;
}

static bool chooses(LLVMValueRef value) {
  return LLVMIsAPHINode(value) || opcode_of(value) == LLVMSelect;
}

/* Whether the value may be one of the remainders, passed on unchanged. */
static bool carries(Search *search, LLVMValueRef value, Map *seen) {
  if (map_get(&search->remainders, value))
    return true;
  if (!defined_in_loop(search->loop, value) || map_get(seen, value))
    return false;
  map_put(search->context->arena, seen, value, value);
  LLVMValueRef inner = look_through(search, value);
  if (inner)
    return carries(search, inner, seen);
  for (int i = !LLVMIsAPHINode(value); chooses(value) && i < LLVMGetNumOperands(value); i++)
    if (carries(search, LLVMGetOperand(value, i), seen))
      return true;
  return false;
}

static Limit limit_of_input(Search *search, LLVMValueRef value) {
  /* There is no place to widen an invoke's result before a phi takes it. */
  if (UNSAFE(LLVMIsATerminatorInst(value)))
    return search->too_great;
  int64_t least, greatest;
  LoopxGetSignedRange(search->context->function, value, &least, &greatest);
  if (defined_in_loop(search->loop, value) || LLVMIsConstant(value))
    return SAFE(least >= 0) ? (Limit)greatest : search->too_great;
  if (SAFE(least >= 0) && (Limit)greatest <= search->small)
    return (Limit)greatest;
  if (!has_value(search->chain->inputs, value))
    LIST_PUSH(search->context->arena, search->chain->inputs, value);
  return search->small;
}

static Limit limit_of(Search *search, LLVMValueRef value, unsigned depth);

static Limit limit_of_carried(Search *search, LLVMValueRef value, unsigned depth) {
  Arena *arena = search->context->arena;
  if (map_get(&search->remainders, value) || map_get(&search->chain->inner, value))
    return search->small;
  map_put(arena, &search->chain->inner, value, value);
  LLVMValueRef inner = look_through(search, value);
  bool is_small = true;
  if (inner) {
    map_put(arena, &search->chain->same_as, value, inner);
    is_small = limit_of(search, inner, depth + 1) <= search->small;
  }
  for (int i = !LLVMIsAPHINode(value); !inner && i < LLVMGetNumOperands(value); i++)
    is_small &= limit_of(search, LLVMGetOperand(value, i), depth + 1) <= search->small;
  return SAFE(is_small) ? search->small : search->too_great;
}

/* The greatest that the value can be, with rough remainders in it. It is never negative. */
static Limit limit_of(Search *search, LLVMValueRef value, unsigned depth) {
  if (depth > MAX_DEPTH || UNSAFE(integer_bits(LLVMTypeOf(value)) > integer_bits(search->type)))
    return search->too_great;
  if (carries(search, value, &(Map){0}))
    return limit_of_carried(search, value, depth);
  LLVMOpcode opcode = opcode_of(value);
  if (!defined_in_loop(search->loop, value) || LLVMTypeOf(value) != search->type ||
      (opcode != LLVMAdd && opcode != LLVMMul))
    return limit_of_input(search, value);
  map_put(search->context->arena, &search->chain->inner, value, value);
  Limit a = limit_of(search, LLVMGetOperand(value, 0), depth + 1);
  Limit b = limit_of(search, LLVMGetOperand(value, 1), depth + 1);
  if (a >= search->too_great || b >= search->too_great)
    return search->too_great;
  return MIN(opcode == LLVMAdd ? a + b : a * b, search->too_great);
}

static bool may_be_rough(const Division *division) {
  return division->form == FORM_RECIPROCAL && division->method == BY_CORRECTED_PRODUCT &&
         division->is_remainder && division->is_recurrence;
}

void find_rough_chain(Context *context, LoopxLoopRef loop, DivisionPlan *plan) {
  RoughChain chain = {0};
  Search search = {.context = context, .loop = loop, .chain = &chain};
  FOR_EACH (division, plan->divisions) {
    if (!may_be_rough(&division) || (chain.divisor && UNSAFE(division.divisor != chain.divisor)))
      continue;
    chain.divisor = division.divisor;
    search.type = LLVMTypeOf(division.instruction);
    map_put(context->arena, &search.remainders, division.instruction, division.instruction);
  }
  if (!chain.divisor)
    return;
  chain.bits = integer_bits(search.type) / 2 - 1;
  search.small = ((Limit)1 << chain.bits) - 1;
  search.too_great = (Limit)1 << (integer_bits(search.type) - 1);
  FOR_EACH (division, plan->divisions) {
    if (!map_get(&search.remainders, division.instruction))
      continue;
    Limit limit = limit_of(&search, LLVMGetOperand(division.instruction, 0), 0);
    if (UNSAFE(limit >= search.too_great))
      return;
  }
  plan->rough = chain;
  FOR_EACH (division, plan->divisions)
    if (map_get(&search.remainders, division.instruction))
      plan->divisions.items[division_index].form = FORM_ROUGH;
}
