#include "analysis/target.h"

#include "analysis/ir.h"
#include "loopx/glue/target.h"

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char *cpu_attribute(LLVMValueRef function, const char *name) {
  LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                                             name, (unsigned)strlen(name));
  unsigned length;
  return attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
}

/* LLVM reports one size for every x86 CPU and none for AArch64. Sizes are per core, in KiB. */
static void find_caches(Context *context, Target *target) {
  static const struct {
    const char *prefix;
    unsigned l1, l2;
  } cpus[] = {
      {"znver5", 48, 1024},         {"znver4", 32, 1024},
      {"znver", 32, 512},           {"skylake-avx512", 32, 1024},
      {"cascadelake", 32, 1024},    {"skylake", 32, 256},
      {"haswell", 32, 256},         {"broadwell", 32, 256},
      {"icelake-server", 48, 1280}, {"sapphirerapids", 48, 2048},
      {"alderlake", 48, 1280},      {"neoverse", 64, 1024},
      {"apple", 128, 4096},         {"", 32, 512},
  };
  LLVMValueRef function = LoopxGetFunctionValue(context->function);
  const char *cpu = cpu_attribute(function, "tune-cpu");
  cpu = cpu ? cpu : cpu_attribute(function, "target-cpu");
  unsigned i = 0;
  while (!starts_with(cpu ? cpu : "", cpus[i].prefix))
    i++;
  const Options *options = context->options;
  target->l1_bytes = (options->l1_cache ? (unsigned)options->l1_cache : cpus[i].l1) << 10;
  target->l2_bytes = (options->l2_cache ? (unsigned)options->l2_cache : cpus[i].l2) << 10;
}

Target describe_target(Context *context) {
  LoopxFunctionRef function = context->function;
  const char *triple = LLVMGetTarget(context->module);
  Target target = {0};
  if (starts_with(triple, "x86_64") || starts_with(triple, "i386") || starts_with(triple, "i686")) {
    target.architecture = ARCHITECTURE_X86;
    target.fused_multiply_add = LoopxHasTargetFeature(function, "+fma");
    target.masked_bytes = LoopxHasTargetFeature(function, "+avx512bw") ? 1
                          : LoopxHasTargetFeature(function, "+avx")    ? 4
                                                                       : 0;
  } else if (starts_with(triple, "aarch64") || starts_with(triple, "arm64")) {
    target.architecture = ARCHITECTURE_AARCH64;
    target.fused_multiply_add = true;
  }
  unsigned bits = LoopxGetVectorBits(function);
  if (context->options->vector_bits)
    bits = (unsigned)context->options->vector_bits;
  else if (bits < 128)
    bits = context->weigh_cost || target.architecture != ARCHITECTURE_OTHER ? 0 : 128;
  target.vector_bytes =
      UNSAFE(has_attribute(LoopxGetFunctionValue(function), "noimplicitfloat")) ? 0 : bits / 8;
  target.vector_registers = MAX(LoopxCountVectorRegisters(function), 8);
  find_caches(context, &target);
  return target;
}
