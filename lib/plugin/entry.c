/* The plugin's entry point. In another LLVM than the one it was built for, any C++ would crash, so
   the version is checked here first. */
#define _GNU_SOURCE
#include "plugin/entry.h"

#include <llvm/Config/llvm-config.h>

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

/* 0 for an LLVM before 16, which cannot be asked. */
static unsigned host_version(void) {
  void (*get_version)(unsigned *, unsigned *, unsigned *) = dlsym(RTLD_DEFAULT, "LLVMGetVersion");
  unsigned major = 0;
  if (get_version)
    get_version(&major, NULL, NULL);
  return major;
}

bool loopx_suits_host(void) { return host_version() == LLVM_VERSION_MAJOR; }

/* At loading, because a host that is given one of our options fails before it asks for us. */
__attribute__((constructor)) static void explain_wrong_host(void) {
  if (loopx_suits_host())
    return;
  unsigned host = host_version();
  fprintf(stderr, "loopx: this plugin was built for LLVM %d, but was loaded into ",
          LLVM_VERSION_MAJOR);
  if (host)
    fprintf(stderr, "LLVM %u", host);
  else
    fputs("an older one", stderr);
  fprintf(stderr, "; compile with clang-%d", LLVM_VERSION_MAJOR);
  if (host == 19 || host == 22)
    fprintf(stderr, ", or use a plugin built with -DLOOPX_LLVM_VERSION=%u", host);
  fputc('\n', stderr);
}

/* The fields with which every LLVM's PassPluginLibraryInfo begins. */
typedef struct {
  uint32_t interface_version;
  const char *name, *version;
  void (*register_callbacks)(void *);
} Refusal;

/* No LLVM accepts interface version 0, so the host goes on to fail in its own way. */
static Refusal refuse(void) { return (Refusal){0, "loopx", LOOPX_VERSION, NULL}; }

/* Returns a PassPluginLibraryInfo. Its size differs between versions, so one function cannot serve
   both the right host and a wrong one, and the loader is left to choose. */
extern void loopx_describe_plugin(void);

typedef void (*Entry)(void);

__attribute__((used)) static Entry choose_entry(void) {
  return loopx_suits_host() ? loopx_describe_plugin : (Entry)refuse;
}

__attribute__((visibility("default"), ifunc("choose_entry"))) void llvmGetPassPluginInfo(void);
