/* What a kernel's file sees of the harness: inputs that the compiler cannot see, a clock and a
   checksum. The file defines `run`. docs/benchmark-driver.md describes the rest. */
#ifndef HARNESS_H
#define HARNESS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define KERNEL __attribute__((noinline))

void run(void);

static inline long hide(long value) {
  volatile long hidden = value;
  return hidden;
}

long sized(long small, long large);
/* The same, but 0 to 16 in turn when short trips are measured. */
long trips(long small, long large);

uint64_t next_random(void);
double *doubles(size_t count); /* From -1 to 1. */
float *floats(size_t count);
int *ints(size_t count); /* From 0 to 999. */
unsigned char *bytes(size_t count);
unsigned char *picture(int width, int height, int channels);

void mix(const void *data, size_t size);

/* Each returns how many repeats to make next. */
long start_clock(long repeats);
long stop_clock(void);

#define TIMED(repeats, ...)                                                                        \
  for (long count_ = start_clock(repeats); count_; count_ = stop_clock())                          \
    for (long rep = 0; rep < count_; rep++) {                                                      \
      __VA_ARGS__;                                                                                 \
      __asm__ volatile("" ::: "memory");                                                           \
    }

/* For a call that returns a value. Results are stored, since summing them would chain the calls. */
#define TIMED_RESULTS(repeats, call)                                                               \
  do {                                                                                             \
    enum { rep };                                                                                  \
    static __typeof__(call) results_[256];                                                         \
    TIMED(repeats, results_[rep & 255] = (call));                                                  \
    mix(results_, sizeof results_);                                                                \
  } while (0)

#ifdef __cplusplus
}
#endif
#endif
