/* For programs that try a kernel on many inputs and print a hash of the results. */
#ifndef SWEEP_H
#define SWEEP_H
#include "case.h"

static uint64_t sweep_hash;

static inline void note(uint64_t value) {
  sweep_hash = (sweep_hash ^ value) * 0x9e3779b97f4a7c15U + 1;
  sweep_hash ^= sweep_hash >> 29;
}

/* Not optimised, so that only the kernels are transformed. */
#define DRIVER __attribute__((optnone, noinline))
#define RANGE(name, first, last) for (long name = (first); name <= (last); name++)
#define EACH(name, ...)                                                                            \
  for (long long name##_all[] = {__VA_ARGS__}, name##_at = 0, name;                                \
       name##_at < (long long)(sizeof name##_all / sizeof name) &&                                 \
       (name = name##_all[name##_at], 1);                                                          \
       name##_at++)

static inline void report(const char *what) {
  printf("%s %016llx\n", what, (unsigned long long)sweep_hash);
}
#endif
