#include "emit/tally.h"

#include "emit/build.h"
#include "loopx/glue/edit.h"

static LLVMValueRef with_alignment(const OpenTally *open, LLVMValueRef access) {
  unsigned alignment = UINT32_MAX;
  FOR_EACH (model, open->tally->accesses)
    alignment = MIN(alignment, LLVMGetAlignment(model));
  PRECAUTION(LLVMSetAlignment(access, alignment));
  return access;
}

static LLVMValueRef build_content(Context *context, const OpenTally *open) {
  LLVMTypeRef type = access_type(open->tally->accesses.items[0]);
  return with_alignment(open, LLVMBuildLoad2(context->builder, type, open->address, ""));
}

OpenTally open_tally(Context *context, const Tally *tally, LLVMValueRef address,
                     LLVMValueRef shadow) {
  OpenTally open = {.tally = tally, .address = address};
  LLVMTypeRef type = access_type(tally->accesses.items[0]);
  open.initial = shadow                            ? shadow
                 : tally->kind == TALLY_OF_CHANGES ? LLVMConstNull(type)
                                                   : build_content(context, &open);
  open.variable = build_variable(context, type, open.initial);
  return open;
}

void redirect_access(Context *context, const OpenTally *open, LLVMValueRef access) {
  bool is_store = LLVMIsAStoreInst(access);
  LLVMSetOperand(access, is_store, open->variable);
  LLVMSetAlignment(access, LLVMABIAlignmentOfType(context->layout, access_type(access)));
  if (open->tally->kind == TALLY_OF_CHANGES)
    PRECAUTION(LoopxDropPoisonFlags(is_store ? LLVMGetOperand(access, 0) : access));
}

void close_tally(Context *context, const OpenTally *open) {
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef value = build_get(context, open->variable);
  if (open->tally->kind == TALLY_ALWAYS_STORED) {
    with_alignment(open, LLVMBuildStore(builder, value, open->address));
    return;
  }
  LLVMTypeRef bits =
      LLVMIntTypeInContext(context->llvm, LLVMSizeOfTypeInBits(context->layout, LLVMTypeOf(value)));
  LLVMValueRef now = LLVMBuildBitCast(builder, value, bits, ""),
               before = LLVMBuildBitCast(builder, open->initial, bits, "");
  LLVMValueRef differs = LLVMBuildICmp(builder, LLVMIntNE, now, before, "");
  PRECAUTION(differs = LLVMBuildFreeze(builder, differs, ""));
  Branch changed = begin_if(context, differs, ODDS_UNKNOWN);
  if (open->tally->kind == TALLY_OF_CHANGES)
    value = LLVMBuildBinOp(builder, open->tally->opcode, build_content(context, open), value, "");
  with_alignment(open, LLVMBuildStore(builder, value, open->address));
  end_if(context, &changed);
}
