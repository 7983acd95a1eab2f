/* Reading past the end of what a program reads. A naturally aligned block that holds one byte
   which the program does read cannot fault, and Valgrind accepts it. An IR load would be undefined
   there, so the load is inline assembly. */
#ifndef LOOPX_EMIT_BLOCK_LOAD_H
#define LOOPX_EMIT_BLOCK_LOAD_H

#include "analysis/target.h"

/* The size of a block, or 0 if the target has no such load. */
unsigned aligned_block_bytes(Context *context, const Target *target);

/* `type` is a vector of that size. The block is `displacement` bytes from the address, at most 256
   either way. */
LLVMValueRef build_block_load(Context *context, const Target *target, LLVMTypeRef type,
                              LLVMValueRef address, int displacement);

/* The same integer, but LLVM cannot tell how it was computed. It costs no instruction. */
LLVMValueRef build_opaque(Context *context, LLVMValueRef value);

/* Lane l of the result is lane (l + count) % lanes of the block. `count` is an i64 below lanes. */
LLVMValueRef build_rotate_lanes(Context *context, const Target *target, LLVMValueRef block,
                                LLVMValueRef count);

/* The widest vector whose comparison build_mask_bits takes. */
unsigned widest_mask_bytes(const Target *target);

/* An i64 in which each lane of the mask has this many equal bits, the first lane lowest. */
unsigned bits_per_lane(const Target *target, unsigned lanes);
LLVMValueRef build_mask_bits(Context *context, const Target *target, LLVMValueRef mask);

#endif
