#ifndef LOOPX_PLUGIN_ENTRY_H
#define LOOPX_PLUGIN_ENTRY_H

#include <llvm-c/ExternC.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

/* Whether the process that loaded the plugin has the LLVM that the plugin was built for. */
bool loopx_suits_host(void);

LLVM_C_EXTERN_C_END

#endif
