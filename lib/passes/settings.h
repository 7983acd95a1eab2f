/* Reading what users type: options and pass parameters. */
#ifndef LOOPX_PASSES_SETTINGS_H
#define LOOPX_PASSES_SETTINGS_H

#include "passes/pass.h"

struct LoopxSession {
  Arena arena;
  Options options;
  long transformations;
};

bool pass_is_disabled(const Options *options, const Pass *pass);
bool function_is_selected(const Options *options, LLVMValueRef function);
void set_default_parameters(const Pass *pass, long *parameters);

#endif
