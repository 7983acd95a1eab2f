/* Moves the chosen lanes of a vector to its front. */
#ifndef LOOPX_EMIT_COMPRESS_H
#define LOOPX_EMIT_COMPRESS_H

#include "support/context.h"

/* The most lanes of that size that the target compresses at once, or 0 if it has no way to. */
unsigned compressible_lanes(Context *context, unsigned element_bytes);

/* May store anything after the chosen lanes, up to the length of the vector. */
void build_compress_store(Context *context, LLVMValueRef vector, LLVMValueRef mask,
                          LLVMValueRef place);

#endif
