#include "emit/scalarize.h"

#include "analysis/ir.h"
#include "emit/body.h"
#include "emit/build.h"
#include "emit/vector.h"
#include "emit/widen.h"

enum { FIELDS = 2 };

static unsigned fields_of(LLVMValueRef value) { return lane_count(LLVMTypeOf(value)); }

static bool names_field(LLVMValueRef index) {
  int64_t field;
  return SAFE(get_constant(index, &field) && field >= 0 && field < FIELDS);
}

static bool treats_fields_apart(LLVMValueRef instruction) {
  switch (opcode_of(instruction)) {
  case LLVMPHI:
    return true;
  case LLVMSelect:
    return SAFE(!fields_of(LLVMGetOperand(instruction, 0)));
  case LLVMInsertElement:
    return names_field(LLVMGetOperand(instruction, 2));
  case LLVMExtractElement:
    return fields_of(LLVMGetOperand(instruction, 0)) == FIELDS &&
           names_field(LLVMGetOperand(instruction, 1));
  default:
    return false;
  }
}

bool carries_fields_in_vector(Context *context, LoopxLoopRef loop) {
  bool carries = false;
  FOR_EACH_PHI (phi, LoopxGetLoopHeader(loop))
    carries |= fields_of(phi) == FIELDS;
  ValueList instructions = carries ? loop_instructions(context, loop) : (ValueList){0};
  FOR_EACH (instruction, instructions) {
    bool has_vector = fields_of(instruction) != 0;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
      has_vector |= fields_of(LLVMGetOperand(instruction, (unsigned)i)) != 0;
    if (has_vector && (!treats_fields_apart(instruction) ||
                       (fields_of(instruction) && fields_of(instruction) != FIELDS)))
      return false;
  }
  return carries;
}

typedef struct {
  Context *context;
  LoopxLoopRef loop;
  Map fields[FIELDS];
} Splitter;

static unsigned field_named(LLVMValueRef instruction, unsigned operand) {
  return (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, operand));
}

static LLVMValueRef field_of(Splitter *splitter, LLVMValueRef vector, unsigned field) {
  Context *context = splitter->context;
  LLVMValueRef value = map_get(&splitter->fields[field], vector);
  if (value)
    return value;
  LLVMOpcode opcode = defined_in_loop(splitter->loop, vector) ? opcode_of(vector) : 0;
  if (opcode == LLVMInsertElement) {
    if (field_named(vector, 2) != field)
      return field_of(splitter, LLVMGetOperand(vector, 0), field);
    value = LLVMGetOperand(vector, 1);
    return opcode_of(value) == LLVMExtractElement && defined_in_loop(splitter->loop, value)
               ? field_of(splitter, LLVMGetOperand(value, 0), field_named(value, 1))
               : value;
  }
  if (opcode == LLVMSelect) {
    value = field_of(splitter, LLVMGetOperand(vector, 1), field);
    LLVMValueRef other = field_of(splitter, LLVMGetOperand(vector, 2), field);
    build_before(context, vector);
    if (value != other)
      value = LLVMBuildSelect(context->builder, LLVMGetOperand(vector, 0), value, other, "");
  } else {
    build_before(context, LLVMGetBasicBlockTerminator(LoopxGetLoopPreheader(splitter->loop)));
    value = build_lane(context, vector, field);
  }
  map_put(context->arena, &splitter->fields[field], vector, value);
  return value;
}

static void add_field_phis(Splitter *splitter, LLVMValueRef phi, ValueList *phis) {
  Context *context = splitter->context;
  if (map_get(&splitter->fields[0], phi))
    return;
  LIST_PUSH(context->arena, *phis, phi);
  for (unsigned field = 0; field < FIELDS; field++)
    map_put(
        context->arena, &splitter->fields[field], phi,
        insert_phi(context, LLVMGetInstructionParent(phi), LLVMGetElementType(LLVMTypeOf(phi))));
}

static void join_fields(Splitter *splitter, LLVMValueRef phi) {
  Context *context = splitter->context;
  LLVMValueRef position = phi, whole = LLVMGetPoison(LLVMTypeOf(phi));
  while (LLVMIsAPHINode(position) || LLVMIsALandingPadInst(position))
    position = LLVMGetNextInstruction(position);
  build_before(context, position);
  for (unsigned field = 0; field < FIELDS; field++)
    whole = LLVMBuildInsertElement(context->builder, whole, field_of(splitter, phi, field),
                                   constant_i64(context, field), "");
  replace_instruction(phi, whole);
}

void scalarize_fields(Context *context, LoopxLoopRef loop) {
  Splitter splitter = {.context = context, .loop = loop};
  ValueList instructions = loop_instructions(context, loop), phis = {0}, vectors = {0};
  FOR_EACH (instruction, instructions) {
    if (!fields_of(instruction))
      continue;
    LIST_PUSH(context->arena, vectors, instruction);
    for (LLVMUseRef use = LLVMGetFirstUse(instruction); use; use = LLVMGetNextUse(use))
      if (LLVMIsAPHINode(LLVMGetUser(use)))
        add_field_phis(&splitter, LLVMGetUser(use), &phis);
    if (LLVMIsAPHINode(instruction))
      add_field_phis(&splitter, instruction, &phis);
  }
  FOR_EACH (phi, phis)
    for (unsigned i = 0; i < FIELDS * LLVMCountIncoming(phi); i++)
      add_incoming(field_of(&splitter, phi, i % FIELDS),
                   field_of(&splitter, LLVMGetIncomingValue(phi, i / FIELDS), i % FIELDS),
                   LLVMGetIncomingBlock(phi, i / FIELDS));
  FOR_EACH (instruction, instructions)
    if (opcode_of(instruction) == LLVMExtractElement)
      replace_instruction(instruction, field_of(&splitter, LLVMGetOperand(instruction, 0),
                                                field_named(instruction, 1)));
  FOR_EACH (phi, phis)
    if (!defined_in_loop(loop, phi))
      join_fields(&splitter, phi);
  FOR_EACH (vector, vectors)
    replace_instruction(vector, LLVMGetPoison(LLVMTypeOf(vector)));
}
