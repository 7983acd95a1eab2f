/* Mutual tail calls. Each partner is inlined once, behind phis for its arguments, and every tail
   call of it becomes a jump there. What is left are tail calls of the function itself. */
#include "emit/build.h"
#include "loopx/glue/calls.h"
#include "loopx/glue/edit.h"
#include "passes/tailrec/recursion.h"

enum { MAX_PARTNERS = 16, MAX_PARTNER_BLOCKS = 200 };

static ValueList tail_calls(Context *context, LLVMValueRef function, LLVMValueRef callee) {
  ValueList calls = direct_calls(context, function, callee), result = {0};
  Return way;
  FOR_EACH (call, calls)
    if (follow_to_return(context, call, &way) && is_tail_call(&way))
      LIST_PUSH(context->arena, result, call);
  return result;
}

static bool unwinds_like(LLVMValueRef function, PartnerList partners) {
  FOR_EACH (partner, partners)
    if (LLVMHasPersonalityFn(function) && LLVMHasPersonalityFn(partner.function) &&
        LLVMGetPersonalityFn(function) != LLVMGetPersonalityFn(partner.function))
      return false;
  return true;
}

static void add_callees(Context *context, LLVMValueRef caller, Map *seen, PartnerList *partners) {
  ValueList calls = tail_calls(context, caller, NULL);
  FOR_EACH (call, calls) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (map_get(seen, callee) || partners->count == MAX_PARTNERS ||

        UNSAFE(!LoopxCanInline(context->function, callee)) ||
        UNSAFE(!unwinds_like(callee, *partners)) ||
        LLVMCountBasicBlocks(callee) > MAX_PARTNER_BLOCKS)
      continue;
    map_put(context->arena, seen, callee, callee);
    /* The pipeline may not have reached the callee yet, and its result may still be in memory. */
    Partner partner = {callee, LoopxCopyCallee(context->function, callee)};
    LoopxRunPasses(partner.copy, "sroa");
    LLVMValueRef copy = LoopxGetFunctionValue(partner.copy);
    if (SAFE(frames_can_be_shared(copy)) && SAFE(LoopxIsInlineViable(copy)))
      LIST_PUSH(context->arena, *partners, partner);
    else
      LoopxDisposeCopy(partner.copy);
  }
}

static bool calls_any(Context *context, const Partner *partner, const Map *functions) {
  ValueList calls = tail_calls(context, LoopxGetFunctionValue(partner->copy), NULL);
  FOR_EACH (call, calls)
    if (map_get(functions, LLVMGetCalledValue(call)))
      return true;
  return false;
}

PartnerList find_partners(Context *context) {
  LLVMValueRef self = LoopxGetFunctionValue(context->original);
  Map seen = {0}, leads_back = {0};
  map_put(context->arena, &seen, self, self);
  map_put(context->arena, &leads_back, self, self);
  PartnerList reached = {0}, partners = {0};
  add_callees(context, LoopxGetFunctionValue(context->function), &seen, &reached);
  FOR_EACH (partner, reached)
    add_callees(context, LoopxGetFunctionValue(partner.copy), &seen, &reached);
  for (unsigned known = 0; known != leads_back.count;) {
    known = leads_back.count;
    FOR_EACH (partner, reached)
      if (!map_get(&leads_back, partner.function) && calls_any(context, &partner, &leads_back))
        map_put(context->arena, &leads_back, partner.function, self);
  }
  FOR_EACH (partner, reached) {
    if (map_get(&leads_back, partner.function))
      LIST_PUSH(context->arena, partners, partner);
    else
      LoopxDisposeCopy(partner.copy);
  }
  return partners;
}

void dispose_partners(PartnerList partners) {
  FOR_EACH (partner, partners)
    LoopxDisposeCopy(partner.copy);
}

/* `phis; return copy(phis)`, inlined. */
static LLVMBasicBlockRef inline_partner(Context *context, const Partner *partner) {
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef copy = LoopxGetFunctionValue(partner->copy);
  LLVMBasicBlockRef entry = new_block(context, "partner");
  build_at_end(context, entry);
  ValueList phis = {0};
  for (unsigned i = 0; i < LLVMCountParams(copy); i++)
    LIST_PUSH(context->arena, phis, LLVMBuildPhi(builder, LLVMTypeOf(LLVMGetParam(copy, i)), ""));
  LLVMValueRef call =
      LLVMBuildCall2(builder, LLVMGlobalGetValueType(copy), copy, phis.items, phis.count, "");
  LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(copy));
  if (LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind)
    LLVMBuildRetVoid(builder);
  else
    LLVMBuildRet(builder, call);
  return entry;
}

void merge_partners(Context *context, PartnerList partners) {
  LLVMValueRef function = LoopxGetFunctionValue(context->function);
  Map entries = {0};
  for (bool jumped = true; jumped;) {
    jumped = false;
    FOR_EACH (partner, partners) {
      ValueList calls = tail_calls(context, function, partner.function);
      if (!calls.count)
        continue;
      LLVMBasicBlockRef entry = map_get(&entries, partner.function);
      LLVMValueRef stand_in = NULL;
      if (!entry) {
        build_before(context, calls.items[0]);
        entry = inline_partner(context, &partner);
        stand_in = LLVMGetPreviousInstruction(LLVMGetBasicBlockTerminator(entry));
        map_put(context->arena, &entries, partner.function, entry);
      }
      FOR_EACH (call, calls)
        jump_instead(context, call, entry, call_arguments(context, call));
      if (stand_in) {
        LoopxSplitBlockBefore(stand_in);
        LoopxInlineCall(stand_in);
      }
      LoopxDeleteUnreachableBlocks(context->function);
      jumped = true;
    }
  }
  LoopxInvalidateAnalyses(context->function);
}
