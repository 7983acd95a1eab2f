#include "probe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool probe_is_disabled(const char *check) {
  const char *disabled = getenv("LOOPX_PROBE_DISABLE");
  return disabled && strstr(check, disabled);
}

void probe_log(const char *check, bool *is_logged) {
  const char *path = *is_logged ? NULL : getenv("LOOPX_PROBE_LOG");
  FILE *log = path ? fopen(path, "a") : NULL;
  *is_logged = true;
  if (log) {
    fprintf(log, "%s\n", check);
    fclose(log);
  }
}

LLVMValueRef probe_count(LLVMBuilderRef builder, const char *name, LLVMValueRef condition) {
  if (!getenv("LOOPX_PROBE_COUNT") || LLVMIsAConstant(condition))
    return condition;
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
  LLVMContextRef llvm = LLVMGetModuleContext(module);
  LLVMTypeRef parameters[] = {LLVMPointerTypeInContext(llvm, 0), LLVMInt32TypeInContext(llvm)};
  LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(llvm), parameters, 2, false);
  LLVMValueRef counter = LLVMGetNamedFunction(module, "count_way");
  if (!counter)
    counter = LLVMAddFunction(module, "count_way", type);
  LLVMValueRef arguments[] = {
      LLVMBuildGlobalString(builder, name, ""),
      LLVMBuildZExt(builder, LLVMBuildFreeze(builder, condition, ""), parameters[1], "")};
  LLVMBuildCall2(builder, type, counter, arguments, 2, "");
  return condition;
}
