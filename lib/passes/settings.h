/* Reading what users type: options and pass parameters. */
#ifndef LOOPX_PASSES_SETTINGS_H
#define LOOPX_PASSES_SETTINGS_H

#include "passes/pass.h"

struct LoopxPipeline {
  Arena arena;
  Options options;
  long transformations;
};

typedef LIST(const char *) Names;

/* The items of a list with commas, which may be null. */
Names split_names(Arena *arena, const char *list);

bool pass_is_disabled(const Options *options, const Pass *pass);
void set_default_parameters(const Pass *pass, long *parameters);

/* In selection.c. False if an option or LOOPX_OFF excludes the function. */
bool function_is_selected(const Options *options, LLVMValueRef function);

#endif
