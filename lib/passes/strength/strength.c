/* Strength reduction: multiplications by a counter become additions, and divisions by an invariant
   become multiplications or counters.
     opt -passes='sroa,loopx-strength' */
#include "analysis/pragma.h"
#include "analysis/vectorizable.h"
#include "emit/body.h"
#include "emit/build.h"
#include "emit/integer.h"
#include "passes/mismatch.h"
#include "passes/pass.h"
#include "passes/strength/division.h"

enum { WORD };
enum { MAX_PRODUCTS = 16, MAX_USE_DEPTH = 4, PRODUCT_SIZE = 2, DIVISION_SIZE = 12 };

/* An address multiplies a varying index by the size of an element. */
static bool multiplies(Context *context, LLVMValueRef instruction) {
  LLVMOpcode opcode = opcode_of(instruction);
  if (opcode != LLVMGetElementPtr || context->automatic)
    return opcode == LLVMMul || (opcode == LLVMShl && !context->automatic);
  return !LLVMIsConstant(LLVMGetOperand(instruction, LLVMGetNumOperands(instruction) - 1)) &&
         integer_bits(LLVMGetGEPSourceElementType(instruction)) != 8;
}

static bool may_feed_address(LLVMValueRef value, unsigned depth) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (opcode_of(user) == LLVMGetElementPtr ||
        (depth < MAX_USE_DEPTH && !LLVMIsAPHINode(user) && may_feed_address(user, depth + 1)))
      return true;
  }
  return false;
}

/* LLVM reduces scalar code and addresses itself, but keeps a multiplication that it vectorises. */
static InductionList find_products(Context *context, LoopxLoopRef loop) {
  InductionList products = {0};
  if (context->weigh_cost && !is_innermost(context, loop))
    return products;
  ValueList instructions = loop_instructions(context, loop);
  FOR_EACH (instruction, instructions) {
    Induction product;
    if (products.count == MAX_PRODUCTS || !multiplies(context, instruction) ||
        (context->weigh_cost && may_feed_address(instruction, 0)) ||
        !find_induction(context, loop, instruction, &product))
      continue;
    if (!context->weigh_cost || !product.constant_step)
      LIST_PUSH(context->arena, products, product);
  }
  if (context->weigh_cost && products.count && !looks_vectorizable(context, loop))
    products.count = 0;
  return products;
}

static void reduce_products(Context *context, LoopxLoopRef loop, InductionList products) {
  LoopBody body = read_body(context, loop);
  Map phi_for = {0};
  FOR_EACH (product, products) {
    if (map_get(&phi_for, product.evolution))
      continue;
    LLVMValueRef start = expand_on_entry(context, loop, product.start);
    LLVMValueRef step = expand_on_entry(context, loop, product.step);
    LLVMValueRef phi = insert_phi(context, body.header, LLVMTypeOf(start));
    build_before(context, latch_branch(&body));
    add_incoming(phi, start, body.preheader);
    add_incoming(phi, build_stepped(context, phi, step), body.latch);
    map_put(context->arena, &phi_for, product.evolution, phi);
  }
  FOR_EACH (product, products)
    replace_instruction(product.value, map_get(&phi_for, product.evolution));
}

static const char *describe(Context *context, const DivisionPlan *plan, unsigned products) {
  static const char *const names[][2] = {{"multiplication", "an addition"},
                                         {"remainder", "a comparison"},
                                         {"division", "a counter"},
                                         {"division", "a multiplication"}};
  unsigned counts[COUNT_OF(names)] = {products};
  FOR_EACH (division, plan->divisions)
    counts[1 + MIN(division.form, FORM_RECIPROCAL)]++;
  const char *text = "";
  for (unsigned i = 0; i < COUNT_OF(names); i++)
    if (counts[i])
      text = arena_format(context->arena, "%s%s%u %s%s by %s%s", text, *text ? ", " : "", counts[i],
                          names[i][0], counts[i] > 1 ? "s" : "", names[i][1],
                          counts[i] > 1 ? " each" : "");
  return text;
}

static bool run_on_loop(Context *context, LoopxLoopRef loop) {
  unsigned word_bits = (unsigned)context->parameters[WORD];
  DivisionPlan plan =
      plan_divisions(context, loop, word_bits ? word_bits : 8 * LLVMPointerSize(context->layout));
  /* A rough chain has been read down to its inputs, which must then stay as they are. */
  InductionList products = plan.rough.divisor ? (InductionList){0} : find_products(context, loop);
  if (!plan.divisions.count && !products.count)
    return mismatch(context, loop, "it has no multiplication or division that could be cheaper");
  unsigned growth = products.count * PRODUCT_SIZE + plan.divisions.count * DIVISION_SIZE +
                    (needs_guard(&plan) ? loop_size(context, loop) : 0);
  if (!pragmas_allow(context, loop, CHANGE_HOIST) ||
      !decide(context, loop, growth, "replaced %s", describe(context, &plan, products.count)))
    return false;
  reduce_products(context, loop, products);
  rewrite_divisions(context, loop, &plan);
  return true;
}

const Pass strength_pass = {
    .name = "loopx-strength",
    .parameters = {[WORD] = {"word", 8, 64, 0}},
    .run_on_loop = run_on_loop,
    .works_in_loop_pipeline = true,
    .clean_up = "early-cse,adce",
};
