#include "emit/body.h"

#include "emit/build.h"
#include "loopx/glue/edit.h"

LoopBody read_body(Context *context, LoopxLoopRef loop) {
  LoopBody body = {.context = context,
                   .preheader = LoopxGetLoopPreheader(loop),
                   .header = LoopxGetLoopHeader(loop),
                   .latch = LoopxGetLoopLatch(loop),
                   .blocks = loop_blocks(context, loop)};
  FOR_EACH_PHI (phi, body.header)
    LIST_PUSH(context->arena, body.phis, phi);
  Map seen = {0};
  FOR_EACH (block, body.blocks) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
      LLVMBasicBlockRef successor = LLVMGetSuccessor(terminator, i);
      if (LoopxLoopContainsBlock(loop, successor) || map_get(&seen, successor))
        continue;
      map_put(context->arena, &seen, successor, successor);
      LIST_PUSH(context->arena, body.exits, successor);
    }
  }
  return body;
}

void remove_incoming(LLVMBasicBlockRef block, LLVMBasicBlockRef from) {
  FOR_EACH_PHI (phi, block)
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
      if (LLVMGetIncomingBlock(phi, i) == from) {
        LoopxRemoveIncoming(phi, i);
        break;
      }
}

void fold_branch(Context *context, LLVMValueRef branch, unsigned kept) {
  remove_incoming(LLVMGetSuccessor(branch, !kept), LLVMGetInstructionParent(branch));
  build_before(context, branch);
  LLVMBuildBr(context->builder, LLVMGetSuccessor(branch, kept));
  LLVMInstructionEraseFromParent(branch);
  LLVMClearInsertionPosition(context->builder);
}

ValueList open_entry(const LoopBody *body) {
  Context *context = body->context;
  ValueList state = {0};
  FOR_EACH (phi, body->phis)
    LIST_PUSH(context->arena, state, incoming_from(phi, body->preheader));
  remove_incoming(body->header, body->preheader);
  open_block(context, body->preheader);
  return state;
}

static void add_state(ValueList phis, ValueList state, LLVMBasicBlockRef from) {
  FOR_EACH (phi, phis)
    add_incoming(phi, state.items[phi_index], from);
}

void enter_original(const LoopBody *body, ValueList state) {
  add_state(body->phis, state, LLVMGetInsertBlock(body->context->builder));
  LLVMBuildBr(body->context->builder, body->header);
}

LLVMValueRef copy_of(const Map *trip, LLVMValueRef value) {
  LLVMValueRef copy = map_get(trip, value);
  return copy ? copy : value;
}

LLVMBasicBlockRef copy_of_block(const Map *trip, LLVMBasicBlockRef block) {
  return LLVMValueAsBasicBlock(copy_of(trip, LLVMBasicBlockAsValue(block)));
}

static Map clone_blocks(const LoopBody *body, ValueList state) {
  Context *context = body->context;
  LoopxValueMapRef clones = LoopxCreateValueMap();
  LoopxCloneBlocks(body->blocks.items, body->blocks.count, clones);
  FOR_EACH (phi, body->phis)
    replace_instruction(LoopxGetMappedValue(clones, phi), state.items[phi_index]);
  Map trip = {0};
  LLVMBasicBlockRef previous = LLVMGetInsertBlock(context->builder);
  FOR_EACH (block, body->blocks) {
    LLVMValueRef label = LLVMBasicBlockAsValue(block);
    map_put(context->arena, &trip, label, LoopxGetMappedValue(clones, label));
    FOR_EACH_INSTRUCTION (instruction, block)
      map_put(context->arena, &trip, instruction, LoopxGetMappedValue(clones, instruction));
    LLVMMoveBasicBlockAfter(copy_of_block(&trip, block), previous);
    previous = copy_of_block(&trip, block);
  }
  LoopxDisposeValueMap(clones);
  return trip;
}

static void join_exits(const LoopBody *body, const Map *trip) {
  FOR_EACH (exit, body->exits)
    FOR_EACH_PHI (phi, exit)
      for (unsigned i = 0, count = LLVMCountIncoming(phi); i < count; i++) {
        LLVMBasicBlockRef from = copy_of_block(trip, LLVMGetIncomingBlock(phi, i));
        LLVMValueRef value = copy_of(trip, LLVMGetIncomingValue(phi, i));
        if (from != LLVMGetIncomingBlock(phi, i))
          add_incoming(phi, value, from);
      }
}

Map copy_trip(const LoopBody *body, ValueList *state, const ExitTestList *passed) {
  Context *context = body->context;
  Map trip = copy_blocks(body, *state);
  LLVMBasicBlockRef header = copy_of_block(&trip, body->header);
  LLVMBasicBlockRef latch = copy_of_block(&trip, body->latch), next = new_block(context, "next");
  LLVMMoveBasicBlockAfter(next, latch);
  LLVMBuildBr(context->builder, header);

  LLVMValueRef back = LLVMGetBasicBlockTerminator(latch);
  take_loop_metadata(context, back);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(back); i++)
    if (LLVMGetSuccessor(back, i) == header)
      LLVMSetSuccessor(back, i, next);
  for (unsigned i = 0; passed && i < passed->count; i++)
    fold_branch(context, copy_of(&trip, passed->items[i].branch), !passed->items[i].stays_if);

  *state = LIST_COPY(context->arena, *state);
  FOR_EACH (phi, body->phis)
    state->items[phi_index] = copy_of(&trip, incoming_from(phi, body->latch));
  build_before(context, LLVMGetBasicBlockTerminator(latch));
  build_at_end(context, next);
  return trip;
}

Repeat begin_repeat(Context *context, ValueList *state) {
  Repeat repeat = {.header = new_block(context, "repeat")};
  LLVMBasicBlockRef before = LLVMGetInsertBlock(context->builder);
  LLVMMoveBasicBlockAfter(repeat.header, before);
  LLVMBuildBr(context->builder, repeat.header);
  build_at_end(context, repeat.header);
  FOR_EACH (value, *state)
    LIST_PUSH(context->arena, repeat.phis, LLVMBuildPhi(context->builder, LLVMTypeOf(value), ""));
  add_state(repeat.phis, *state, before);
  *state = LIST_COPY(context->arena, repeat.phis);
  return repeat;
}

LLVMValueRef end_repeat(Context *context, const Repeat *repeat, ValueList state,
                        LLVMValueRef again) {
  LLVMBasicBlockRef latch = LLVMGetInsertBlock(context->builder);
  add_state(repeat->phis, state, latch);
  if (!again)
    return LLVMBuildBr(context->builder, repeat->header);
  LLVMBasicBlockRef after = new_block(context, "after");
  LLVMMoveBasicBlockAfter(after, latch);
  LLVMValueRef branch = LLVMBuildCondBr(context->builder, again, repeat->header, after);
  build_at_end(context, after);
  return branch;
}

void enter_original_unless(const LoopBody *body, ValueList state, LLVMValueRef condition) {
  Context *context = body->context;
  LLVMBasicBlockRef here = LLVMGetInsertBlock(context->builder), next = new_block(context, "fast");
  LLVMMoveBasicBlockAfter(next, here);
  add_state(body->phis, state, here);
  LLVMBuildCondBr(context->builder, condition, next, body->header);
  build_at_end(context, next);
}

Map copy_blocks(const LoopBody *body, ValueList state) {
  Map copies = clone_blocks(body, state);
  join_exits(body, &copies);
  return copies;
}

LLVMValueRef latch_branch(const LoopBody *body) { return LLVMGetBasicBlockTerminator(body->latch); }

static unsigned loop_metadata_kind(LLVMContextRef llvm) {
  return LLVMGetMDKindIDInContext(llvm, "llvm.loop", strlen("llvm.loop"));
}

LLVMValueRef loop_metadata(LLVMValueRef branch) {
  return LLVMGetMetadata(branch, loop_metadata_kind(LLVMGetTypeContext(LLVMTypeOf(branch))));
}

LLVMValueRef take_loop_metadata(Context *context, LLVMValueRef branch) {
  LLVMValueRef metadata = loop_metadata(branch);
  set_loop_metadata(context, branch, NULL);
  return metadata;
}

void set_loop_metadata(Context *context, LLVMValueRef branch, LLVMValueRef metadata) {
  LLVMSetMetadata(branch, loop_metadata_kind(context->llvm), metadata);
}

void add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from) {
  LLVMAddIncoming(phi, &value, &from, 1);
}

LLVMValueRef insert_phi(Context *context, LLVMBasicBlockRef block, LLVMTypeRef type) {
  LLVMValueRef first = LLVMGetFirstInstruction(block);
  LLVMPositionBuilderBeforeInstrAndDbgRecords(context->builder, first);
  LLVMSetCurrentDebugLocation2(context->builder, NULL);
  return LLVMBuildPhi(context->builder, type, "");
}

void open_block(Context *context, LLVMBasicBlockRef block) {
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
  build_before(context, terminator);
  LLVMInstructionEraseFromParent(terminator);
  build_at_end(context, block);
}

void replace_instruction(LLVMValueRef instruction, LLVMValueRef value) {
  LLVMReplaceAllUsesWith(instruction, value);
  LLVMInstructionEraseFromParent(instruction);
}

Map copy_trips(const LoopBody *body, ValueList *state, const ExitTestList *passed,
               LLVMValueRef count, LLVMValueRef *branch) {
  Context *context = body->context;
  *state = LIST_COPY(context->arena, *state);
  LIST_PUSH(context->arena, *state, count);
  Repeat repeat = begin_repeat(context, state);
  Map trip = copy_trip(body, state, passed);
  LLVMValueRef *left = &state->items[state->count - 1];
  *left = LLVMBuildSub(context->builder, *left, constant_of(LLVMTypeOf(count), 1), "left");
  *branch = end_repeat(context, &repeat, *state, LLVMBuildIsNotNull(context->builder, *left, ""));
  state->count--;
  return trip;
}
