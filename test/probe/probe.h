/* Put in front of each C file in the probe build, a plugin for testing the tests.

   LOOPX_PROBE_DISABLE=TEXT  disables each check whose name holds TEXT, as in `lift/affine.c:103:`
   LOOPX_PROBE_LOG=FILE      appends the name of each check that has an effect
   LOOPX_PROBE_COUNT=1       makes the program call count_way() at each test that loopx adds */
#ifndef LOOPX_PROBE_H
#define LOOPX_PROBE_H

#include "emit/build.h"
#include "version/guard.h"

bool probe_is_disabled(const char *check);
void probe_log(const char *check, bool *is_logged);
LLVMValueRef probe_count(LLVMBuilderRef builder, const char *name, LLVMValueRef condition);

#define PROBE_QUOTE(line) #line
#define PROBE_PLACE(line) __FILE__ ":" PROBE_QUOTE(line) ":"
#define PROBE_NAME(kind, text) "loopx-" kind " " PROBE_PLACE(__LINE__) " " text

/* Gives `passing` if disabled. Otherwise logs the check, if it refuses or `always`. */
#define PROBE(text, condition, passing, always)                                                    \
  ({                                                                                               \
    static bool probe_is_logged;                                                                   \
    const char *probe_name = PROBE_NAME("check", text);                                            \
    bool probe_result = (passing);                                                                 \
    if (!probe_is_disabled(probe_name))                                                            \
      probe_result = (condition);                                                                  \
    if ((always) || probe_result != (passing))                                                     \
      probe_log(probe_name, &probe_is_logged);                                                     \
    probe_result;                                                                                  \
  })

#undef SAFE
#undef UNSAFE
#undef ASSUMED
#undef PRECAUTION
#define SAFE(...) PROBE(#__VA_ARGS__, (__VA_ARGS__), true, false)
#define UNSAFE(...) PROBE(#__VA_ARGS__, (__VA_ARGS__), false, false)
#define ASSUMED(...) PROBE(#__VA_ARGS__, (__VA_ARGS__), true, true)
#define PRECAUTION(...) (void)PROBE(#__VA_ARGS__, (__VA_ARGS__, true), true, true)

/* The files that define these functions get PROBE_DEFINES_BRANCHES. */
#ifndef PROBE_DEFINES_BRANCHES
#define PROBE_COUNT(builder, condition) probe_count(builder, PROBE_NAME("way", #condition), condition)
#define guard_require(guard, condition)                                                            \
  (void)PROBE(#condition,                                                                          \
              (guard_require(guard, PROBE_COUNT((guard)->context->builder, condition)), true),     \
              true, true)
#define build_branch(context, condition, ...)                                                      \
  build_branch(context, PROBE_COUNT((context)->builder, condition), __VA_ARGS__)
#define begin_if(context, condition, odds)                                                         \
  begin_if(context, PROBE_COUNT((context)->builder, condition), odds)
#define LLVMBuildCondBr(builder, condition, ...)                                                   \
  LLVMBuildCondBr(builder, PROBE_COUNT(builder, condition), __VA_ARGS__)
#endif

#endif
