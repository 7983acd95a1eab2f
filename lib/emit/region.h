/* Getting a region of blocks ready to become a function of its own. */
#ifndef LOOPX_EMIT_REGION_H
#define LOOPX_EMIT_REGION_H

#include "analysis/ir.h"

/* The entry and all that it reaches short of the exit. */
BlockList blocks_between(Context *context, LLVMBasicBlockRef entry, LLVMBasicBlockRef exit);

bool is_thread_local(LLVMValueRef value);

/* GlobalsAA has found which globals never escape, and goes on believing it. So an address inside a
   global is computed anew where it is used, and never becomes an argument. */
void recompute_global_addresses(Context *context, BlockList blocks);

#endif
