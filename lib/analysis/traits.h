/* What the instructions of a loop do, taken as a whole. */
#ifndef LOOPX_ANALYSIS_TRAITS_H
#define LOOPX_ANALYSIS_TRAITS_H

#include "analysis/ir.h"

bool has_value(ValueList list, LLVMValueRef value);
bool is_header_phi(LoopxLoopRef loop, LLVMValueRef value);

/* Whether running it changes nothing but its own value. */
bool is_effect_free(LLVMValueRef instruction);
bool is_effect_free_block(LLVMBasicBlockRef block);
bool is_effect_free_loop(Context *context, LoopxLoopRef loop);

/* Such a slot cannot pass through a phi, since lifetime markers must name it directly. */
bool has_stack_slot(BlockList blocks);

/* Intrinsics count only if they write memory, and annotations never do. */
bool has_call(Context *context, LoopxLoopRef loop);

#endif
