/* Small questions about values and loops, asked by every pass. */
#ifndef LOOPX_ANALYSIS_IR_H
#define LOOPX_ANALYSIS_IR_H

#include "loopx/glue/effects.h"
#include "loopx/glue/function.h"
#include "loopx/glue/loops.h"
#include "support/context.h"

typedef LIST(LLVMBasicBlockRef) BlockList;
typedef LIST(LLVMValueRef) ValueList;

#define FOR_EACH_INSTRUCTION(instruction, block)                                                   \
  for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;                     \
       instruction = LLVMGetNextInstruction(instruction))

#define FOR_EACH_PHI(phi, block)                                                                   \
  for (LLVMValueRef phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi);                     \
       phi = LLVMGetNextInstruction(phi))

/* 0 for a value that is not an instruction. */
LLVMOpcode opcode_of(LLVMValueRef value);

/* A call or an invoke. */
bool is_call_site(LLVMValueRef value);

/* 0 for anything but a call of an intrinsic. */
unsigned intrinsic_of(LLVMValueRef value);
unsigned intrinsic_named(const char *name);
bool is_intrinsic(LLVMValueRef value, const char *name);

/* An assumption, lifetime marker, scope declaration or debug call: a copy may leave it out. */
bool is_annotation(LLVMValueRef instruction);
bool is_lifetime_marker(LLVMValueRef instruction);

/* 0 for anything but an integer type. */
unsigned integer_bits(LLVMTypeRef type);
bool is_floating(LLVMTypeRef type);

/* An integer constant of at most 64 bits, read as signed. */
bool get_constant(LLVMValueRef value, int64_t *constant);

/* A load or store that is neither volatile nor atomic. */
bool is_plain_access(LLVMValueRef instruction);
LLVMValueRef access_pointer(LLVMValueRef access);
LLVMTypeRef access_type(LLVMValueRef access);

/* Null if the block is not one of the phi's. */
LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block);

LLVMIntPredicate inverse_predicate(LLVMIntPredicate predicate);
LLVMIntPredicate swapped_predicate(LLVMIntPredicate predicate);
bool is_signed_predicate(LLVMIntPredicate predicate);

unsigned attribute_kind(const char *name);
bool has_attribute(LLVMValueRef function, const char *name);

/* Whether the program may have no library, not even the compiler's for wide divisions. */
bool is_freestanding(Context *context);

BlockList predecessors_of(Context *context, LLVMBasicBlockRef block);

/* Null if the block is not a header. */
LoopxLoopRef loop_headed_by(Context *context, LLVMBasicBlockRef block);

/* In reverse post-order, inner loops included. */
BlockList loop_blocks(Context *context, LoopxLoopRef loop);
ValueList loop_instructions(Context *context, LoopxLoopRef loop);

/* Instructions, not counting annotations. */
unsigned loop_size(Context *context, LoopxLoopRef loop);
bool defined_in_loop(LoopxLoopRef loop, LLVMValueRef value);
bool is_innermost(Context *context, LoopxLoopRef loop);

/* 1 for an innermost loop. */
unsigned loop_height(Context *context, LoopxLoopRef loop);

#endif
