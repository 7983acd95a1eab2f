/* The functions that the user wants left alone, by option or by attribute. */
#include "emit/build.h"
#include "loopx/glue/function.h"
#include "loopx/glue/loops.h"
#include "loopx/glue/names.h"
#include "loopx/loopx.h"
#include "passes/settings.h"

#include <fnmatch.h>
#include <stdlib.h>

static bool matches_any(Names patterns, const char *name) {
  FOR_EACH (pattern, patterns)
    if (name && fnmatch(pattern, name, 0) == 0)
      return true;
  return false;
}

/* A pattern may give the symbol or the C++ name. LLVM names what it derives from a function by
   adding a dot and a suffix, as in `f.omp_outlined` and `f.llvm.123`. */
static bool is_listed(const char *list, LLVMValueRef function) {
  if (!list)
    return false;
  Arena arena = {0};
  size_t length;
  const char *symbol = LLVMGetValueName2(function, &length);
  const char *stem = arena_format(&arena, "%.*s", (int)strcspn(symbol, "."), symbol);
  char *readable = LoopxDemangleFunctionName(stem);
  Names patterns = split_names(&arena, list);
  bool listed = matches_any(patterns, symbol) || matches_any(patterns, stem) ||
                matches_any(patterns, readable);
  free(readable);
  arena_release(&arena);
  return listed;
}

/* Clang lists annotations in a global array of {function, text, file, line, arguments}. */
static bool is_off_annotation(LLVMValueRef user) {
  if (!LLVMIsAConstantStruct(user) || LLVMGetNumOperands(user) < 2)
    return false;
  LLVMValueRef global = LLVMIsAGlobalVariable(LLVMGetOperand(user, 1));
  LLVMValueRef text = global ? LLVMGetInitializer(global) : NULL;
  if (!text || !LLVMIsAConstantDataSequential(text) || !LLVMIsConstantString(text))
    return false;
  size_t length;
  const char *bytes = LLVMGetAsString(text, &length);
  return length == sizeof LOOPX_OFF_ANNOTATION && memcmp(bytes, LOOPX_OFF_ANNOTATION, length) == 0;
}

bool function_is_selected(const Options *options, LLVMValueRef function) {
  for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
    if (is_off_annotation(LLVMGetUser(use)))
      return false;
  return !is_listed(options->excluded_functions, function) &&
         (!options->included_functions || is_listed(options->included_functions, function));
}

bool loopx_mark_excluded_loops(LoopxPipeline *pipeline, LoopxFunctionRef function) {
  LLVMValueRef value = LoopxGetFunctionValue(function);
  if (!is_listed(pipeline->options.excluded_functions, value))
    return false;
  bool changed = false;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(value); block;
       block = LLVMGetNextBasicBlock(block)) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
      LLVMBasicBlockRef target = LLVMGetSuccessor(branch, i);
      LoopxLoopRef loop = LoopxGetLoopFor(function, target);
      if (loop && LoopxGetLoopHeader(loop) == target && LoopxLoopContainsBlock(loop, block)) {
        mark_done(branch);
        changed = true;
      }
    }
  }
  return changed;
}
