#include "analysis/chain.h"

#include "analysis/traits.h"

typedef struct {
  Context *context;
  Chain *chain;
  Map depends; /* What one trip computes from the phi. */
} Search;

static void find_dependents(Search *search, LoopxLoopRef loop) {
  Arena *arena = search->context->arena;
  ValueList instructions = loop_instructions(search->context, loop);
  map_put(arena, &search->depends, search->chain->phi, search);
  FOR_EACH (instruction, instructions) {
    if (is_header_phi(loop, instruction))
      continue;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
      if (map_get(&search->depends, LLVMGetOperand(instruction, i)))
        map_put(arena, &search->depends, instruction, search);
  }
}

static bool is_extremum(LLVMValueRef value) {
  static const char *const names[] = {"llvm.smin",   "llvm.smax",   "llvm.umin",    "llvm.umax",
                                      "llvm.minnum", "llvm.maxnum", "llvm.minimum", "llvm.maximum"};
  for (unsigned i = 0; i < COUNT_OF(names); i++)
    if (is_intrinsic(value, names[i]))
      return true;
  return false;
}

/* The operands that may hold the running value, as bits, and what the link does to it. */
static unsigned running_operands(const Chain *chain, LLVMValueRef link, LLVMOpcode *operation) {
  LLVMOpcode opcode = opcode_of(link);
  switch (opcode) {
  case LLVMAdd:
  case LLVMMul:
  case LLVMAnd:
  case LLVMOr:
  case LLVMXor:
  case LLVMFAdd:
  case LLVMFMul:
    *operation = opcode;
    return 3;
  case LLVMSub:
  case LLVMFSub:
    *operation = opcode == LLVMSub ? LLVMAdd : LLVMFAdd;
    return 1;
  case LLVMTrunc:
  case LLVMZExt:
  case LLVMSExt:
    return integer_bits(LLVMTypeOf(chain->phi)) &&
           SAFE(integer_bits(LLVMTypeOf(link)) >= integer_bits(LLVMTypeOf(chain->phi)));
  case LLVMCall:
    *operation = is_extremum(link) ? LLVMCall : LLVMFAdd;
    if (is_intrinsic(link, "llvm.fmuladd"))
      return 4;
    return is_extremum(link) && SAFE(LLVMTypeOf(link) == LLVMTypeOf(chain->phi)) ? 3 : 0;
  default:
    return 0;
  }
}

static bool agree_on(Chain *chain, LLVMValueRef link, LLVMOpcode operation) {
  unsigned intrinsic = operation == LLVMCall ? intrinsic_of(link) : 0;
  if (chain->opcode && UNSAFE(chain->opcode != operation || chain->intrinsic != intrinsic))
    return false;
  chain->opcode = operation;
  chain->intrinsic = intrinsic;
  return true;
}

static bool follow(Search *search, LLVMValueRef link) {
  Arena *arena = search->context->arena;
  Chain *chain = search->chain;
  if (map_get(&chain->holds, link))
    return true;
  if (UNSAFE(!map_get(&search->depends, link)))
    return false;
  map_put(arena, &chain->holds, link, chain);
  LIST_PUSH(arena, chain->links, link);
  bool is_select = opcode_of(link) == LLVMSelect, chooses = is_select || LLVMIsAPHINode(link);
  LLVMOpcode operation = 0;
  unsigned allowed = running_operands(chain, link, &operation);
  if ((!chooses && !allowed) || (operation && !agree_on(chain, link, operation)))
    return false;
  int count = LLVMGetNumOperands(link) - (opcode_of(link) == LLVMCall);
  for (int i = 0; i < count; i++) {
    LLVMValueRef operand = LLVMGetOperand(link, i);
    bool depends = map_get(&search->depends, operand);
    if (chooses ? is_select && i == 0 : !depends) {
      if (UNSAFE(depends))
        return false;
      LIST_PUSH(arena, chain->terms, operand);
      continue;
    }
    if ((!chooses && UNSAFE(!(allowed >> i & 1))) || !follow(search, operand))
      return false;
    allowed = 0;
  }
  return true;
}

bool find_chain(Context *context, LoopxLoopRef loop, LLVMValueRef phi, Chain *chain) {
  *chain = (Chain){.phi = phi};
  Search search = {.context = context, .chain = chain};
  find_dependents(&search, loop);
  map_put(context->arena, &chain->holds, phi, chain);
  return follow(&search, incoming_from(phi, LoopxGetLoopLatch(loop))) && chain->opcode;
}
