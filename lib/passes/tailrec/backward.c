/* Linear recursion as two loops. Nothing is regrouped, so the work after the call may be anything:
   floating point, stores, calls. In place of a stack, the arguments are stepped back, and what the
   work needs from before the call is computed from them again. */
#include "emit/body.h"
#include "emit/build.h"
#include "loopx/glue/edit.h"
#include "passes/tailrec/recursion.h"

enum { MAX_DEPTH = 12 };

typedef struct {
  Context *context;
  Ascent *ascent;
  Map is_after, is_known; /* Blocks and instructions; and values from before the call. */
  bool reads_only;
} Search;

static unsigned parameter_number(LLVMValueRef argument) {
  unsigned index = 0;
  while (LLVMGetParam(LLVMGetParamParent(argument), index) != argument)
    index++;
  return index;
}

static LLVMValueRef passed_for(LLVMValueRef call, LLVMValueRef argument) {
  return LLVMGetOperand(call, parameter_number(argument));
}

/* The same in every call. */
static bool is_fixed(LLVMValueRef call, LLVMValueRef value, unsigned depth) {
  if (LLVMIsAArgument(value))
    return passed_for(call, value) == value;
  if (depth == MAX_DEPTH || !(LLVMIsACastInst(value) || LLVMIsABinaryOperator(value)))
    return LLVMIsAConstant(value);
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!is_fixed(call, LLVMGetOperand(value, i), depth + 4))
      return false;
  return true;
}

/* The amount that the call adds to the argument or takes from it, or null. */
static LLVMValueRef stride_of(LLVMValueRef call, LLVMValueRef argument) {
  LLVMValueRef next = passed_for(call, argument);
  LLVMOpcode opcode = opcode_of(next);
  if ((opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMGetElementPtr) ||
      LLVMGetNumOperands(next) != 2 || LLVMGetTypeKind(LLVMTypeOf(next)) == LLVMVectorTypeKind)
    return NULL;
  unsigned side = opcode == LLVMAdd && LLVMGetOperand(next, 1) == argument;
  LLVMValueRef stride = LLVMGetOperand(next, !side);
  return SAFE(LLVMGetOperand(next, side) == argument) && SAFE(is_fixed(call, stride, 0)) ? stride
                                                                                         : NULL;
}

static bool can_recompute(Search *search, LLVMValueRef value, unsigned depth) {
  Ascent *ascent = search->ascent;
  Arena *arena = search->context->arena;
  if (value == ascent->call || map_get(&search->is_known, value) ||
      map_get(&search->is_after, value) || !(LLVMIsAArgument(value) || LLVMIsAInstruction(value)) ||
      (LLVMIsAArgument(value) && SAFE(is_fixed(ascent->call, value, 0))))
    return true;
  if (LLVMIsAArgument(value)) {
    LLVMValueRef stride = stride_of(ascent->call, value);
    if (!stride || !can_recompute(search, stride, 0))
      return false;
    LIST_PUSH(arena, ascent->stepped, value);
  } else {
    if (depth == MAX_DEPTH || LLVMIsAPHINode(value) || UNSAFE(LLVMIsAFreezeInst(value)) ||
        LLVMIsATerminatorInst(value) || LLVMIsALandingPadInst(value) ||
        UNSAFE(LoopxMayWriteMemory(value)) ||
        (LoopxMayReadMemory(value) && UNSAFE(!search->reads_only)))
      return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
      if (!can_recompute(search, LLVMGetOperand(value, i), depth + 1))
        return false;
    LIST_PUSH(arena, ascent->earlier, value);
  }
  map_put(arena, &search->is_known, value, value);
  return true;
}

static void add_successors(Search *search, LLVMBasicBlockRef block) {
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
    LLVMBasicBlockRef successor = LLVMGetSuccessor(terminator, i);
    if (map_get(&search->is_after, successor))
      continue;
    map_put(search->context->arena, &search->is_after, successor, successor);
    LIST_PUSH(search->context->arena, search->ascent->after, successor);
  }
}

static bool depends_on_arguments_alone(LLVMValueRef call, LLVMValueRef value, unsigned depth) {
  if (LLVMIsAArgument(value))
    return is_fixed(call, value, 0) || stride_of(call, value);
  if (!LLVMIsAInstruction(value))
    return true;
  if (depth == MAX_DEPTH || LLVMIsAPHINode(value) || LoopxMayReadMemory(value))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!depends_on_arguments_alone(call, LLVMGetOperand(value, i), depth + 3))
      return false;
  return true;
}

static bool is_countable(Search *search) {
  LLVMValueRef call = search->ascent->call;
  for (LLVMBasicBlockRef block = LLVMGetInstructionParent(call);
       (block = LoopxGetImmediateDominator(search->context->function, block));)
    if (!depends_on_arguments_alone(call, LLVMGetBasicBlockTerminator(block), 0))
      return false;
  return search->reads_only;
}

bool find_ascent(Context *context, LLVMValueRef call, Ascent *ascent) {
  *ascent = (Ascent){.call = call};
  Search search = {.context = context, .ascent = ascent, .reads_only = only_reads(context)};
  LLVMBasicBlockRef home = LLVMGetInstructionParent(call);
  add_successors(&search, home);
  FOR_EACH (block, ascent->after)
    add_successors(&search, block);
  if (UNSAFE(map_get(&search.is_after, home)))
    return false;
  ValueList work = {0};
  for (LLVMValueRef at = LLVMGetNextInstruction(call); at; at = LLVMGetNextInstruction(at))
    LIST_PUSH(context->arena, work, at);
  FOR_EACH (block, ascent->after)
    FOR_EACH_INSTRUCTION (instruction, block)
      LIST_PUSH(context->arena, work, instruction);
  FOR_EACH (instruction, work)
    map_put(context->arena, &search.is_after, instruction, instruction);
  FOR_EACH (instruction, work)
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
      LLVMBasicBlockRef from =
          LLVMIsAPHINode(instruction) ? LLVMGetIncomingBlock(instruction, i) : home;
      if ((from == home || map_get(&search.is_after, from)) &&
          !can_recompute(&search, LLVMGetOperand(instruction, i), 0))
        return false;
    }
  ascent->is_countable = is_countable(&search);
  return true;
}

static LLVMValueRef build_recomputed(Context *context, LLVMValueRef model, LoopxValueMapRef map) {
  LLVMValueRef *operands = NEW_ARRAY(context->arena, LLVMValueRef, LLVMGetNumOperands(model));
  for (int i = 0; i < LLVMGetNumOperands(model); i++)
    operands[i] = LoopxGetMappedValue(map, LLVMGetOperand(model, i));
  return build_copy(context, model, operands);
}

/* A fixed value, from the phis that stand for the arguments. */
static LLVMValueRef build_fixed(Context *context, LLVMValueRef value) {
  if (!LLVMIsAInstruction(value) || LLVMIsAPHINode(value))
    return value;
  LLVMValueRef operands[2];
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    operands[i] = build_fixed(context, LLVMGetOperand(value, i));
  return build_copy(context, value, operands);
}

/* Undoes `next`, which led from the caller's argument `phi` to the callee's. */
static LLVMValueRef build_step_back(Context *context, LLVMValueRef next, LLVMValueRef phi,
                                    LLVMValueRef deeper) {
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef stride = build_fixed(context, LLVMGetOperand(next, LLVMGetOperand(next, 0) == phi));
  if (opcode_of(next) != LLVMGetElementPtr)
    return LLVMBuildBinOp(builder, opcode_of(next) == LLVMAdd ? LLVMSub : LLVMAdd, deeper, stride,
                          "");
  stride = LLVMBuildIntCast2(builder, stride, LLVMInt64TypeInContext(context->llvm), true, "");
  stride = LLVMBuildNeg(builder, stride, "");
  return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(next), deeper, &stride, 1, "");
}

/* The copies of blocks that the base case shares keep only the edges from other copies. */
static void drop_foreign_edges(Context *context, BlockList blocks, LoopxValueMapRef map) {
  Map is_copy = {0};
  FOR_EACH (block, blocks)
    map_put(context->arena, &is_copy, LoopxGetMappedValue(map, LLVMBasicBlockAsValue(block)),
            block);
  FOR_EACH (block, blocks)
    FOR_EACH_PHI (phi,
                  LLVMValueAsBasicBlock(LoopxGetMappedValue(map, LLVMBasicBlockAsValue(block))))
      for (unsigned i = LLVMCountIncoming(phi); i-- > 0;)
        if (!map_get(&is_copy, LLVMGetIncomingBlock(phi, i)))
          LoopxRemoveIncoming(phi, i);
}

/* Turns the returns into jumps to a new open block, and returns their value there, or null. */
static LLVMValueRef gather_returns(Context *context, ValueList returns, LLVMTypeRef type) {
  LLVMBasicBlockRef join = new_block(context, "returned");
  build_at_end(context, join);
  LLVMValueRef result =
      LLVMGetTypeKind(type) == LLVMVoidTypeKind ? NULL : LLVMBuildPhi(context->builder, type, "");
  FOR_EACH (instruction, returns) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
    if (result)
      LLVMAddIncoming(result, (LLVMValueRef[]){LLVMGetOperand(instruction, 0)}, &block, 1);
    build_before(context, instruction);
    LLVMBuildBr(context->builder, join);
    LLVMInstructionEraseFromParent(instruction);
  }
  build_at_end(context, join);
  return result;
}

static void build_return(Context *context, LLVMValueRef result) {
  if (result)
    LLVMBuildRet(context->builder, result);
  else
    LLVMBuildRetVoid(context->builder);
}

/* The work of one level. The state is its depth, the stepped arguments, and the result if any. */
static void emit_level(Context *context, const Ascent *ascent, BlockList work, ValueList phis,
                       ValueList state) {
  LoopxValueMapRef map = LoopxCreateValueMap();
  state.items[0] = LLVMBuildNUWSub(context->builder, state.items[0], constant_i64(context, 1), "");
  FOR_EACH (argument, ascent->stepped) {
    LLVMValueRef phi = phis.items[parameter_number(argument)],
                 *value = &state.items[argument_index + 1];
    *value = build_step_back(context, passed_for(ascent->call, argument), phi, *value);
    LoopxMapValue(map, phi, *value);
  }
  FOR_EACH (model, ascent->earlier)
    LoopxMapValue(map, model, build_recomputed(context, model, map));
  bool has_result = state.count > ascent->stepped.count + 1;
  if (has_result)
    LoopxMapValue(map, ascent->call, state.items[state.count - 1]);
  LoopxCloneBlocks(work.items, work.count, map);
  drop_foreign_edges(context, work, map);
  LLVMBuildBr(context->builder, LLVMValueAsBasicBlock(LoopxGetMappedValue(
                                    map, LLVMBasicBlockAsValue(work.items[0]))));
  ValueList returns = {0};
  FOR_EACH (block, work)
    if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
      LIST_PUSH(context->arena, returns,
                LoopxGetMappedValue(map, LLVMGetBasicBlockTerminator(block)));
  LoopxDisposeValueMap(map);
  LLVMValueRef result = gather_returns(context, returns, LLVMTypeOf(ascent->call));
  if (has_result)
    state.items[state.count - 1] = result;
}

void emit_ascent(Context *context, const Ascent *ascent) {
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef call = ascent->call, zero = constant_i64(context, 0);
  ValueList phis = {0}, state = {0}, base_returns = returns_of(context);
  /* The deepest call may ignore an argument that has overflowed, but the way back starts there. */
  FOR_EACH (argument, ascent->stepped)
    if (!has_parameter_attribute(LLVMGetParamParent(argument), parameter_number(argument),
                                 "noundef"))
      PRECAUTION(LoopxDropPoisonFlags(passed_for(call, argument)));
  LLVMBasicBlockRef header = make_header(context, (ValueList){&zero, 1, 1}, &phis);
  LLVMValueRef depth = phis.items[phis.count - 1];
  BlockList work = LIST_COPY(context->arena, ascent->after);
  LIST_INSERT(context->arena, work, 0, LoopxSplitBlockBefore(LLVMGetNextInstruction(call)));

  /* The base case's result is not gathered until its returns have been copied. */
  LLVMBasicBlockRef bottom = new_block(context, "bottom"), done = new_block(context, "done");
  build_before(context, call);
  build_at_end(context, bottom);
  LIST_PUSH(context->arena, state, depth);
  FOR_EACH (argument, ascent->stepped)
    LIST_PUSH(context->arena, state, phis.items[parameter_number(argument)]);
  LLVMValueRef base = NULL;
  if (LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMVoidTypeKind)
    LIST_PUSH(context->arena, state, base = LLVMBuildPhi(builder, LLVMTypeOf(call), ""));
  LLVMBasicBlockRef climb = new_block(context, "climb");
  LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntNE, depth, zero, ""), climb, done);
  build_at_end(context, done);
  build_return(context, base);

  build_at_end(context, climb);
  Repeat repeat = begin_repeat(context, &state);
  emit_level(context, ascent, work, phis, state);
  end_repeat(context, &repeat, state, LLVMBuildICmp(builder, LLVMIntNE, state.items[0], zero, ""));
  build_return(context, base ? state.items[state.count - 1] : NULL);

  LLVMValueRef result = gather_returns(context, base_returns, LLVMTypeOf(call));
  if (base)
    LLVMAddIncoming(base, &result, (LLVMBasicBlockRef[]){LLVMGetInsertBlock(builder)}, 1);
  LLVMBuildBr(builder, bottom);
  ValueList values = call_arguments(context, call);
  build_before(context, call);
  LIST_PUSH(context->arena, values, LLVMBuildNUWAdd(builder, depth, constant_i64(context, 1), ""));
  jump_instead(context, call, header, values);
}
