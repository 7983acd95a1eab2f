/* For the `paths` script. FAST(call) must run none of the source's loops, SLOW(call) must fall back
   to one, and EITHER(call) may. Each prints errno and a hash of all the arrays. */
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Callers learn nothing about a weak function, nor it about them. */
#define KERNEL __attribute__((noinline, weak))
#define HELPER __attribute__((noinline, optnone)) static

volatile int ran_original;
static uint64_t pool[1 << 17];
static size_t pool_used;

HELPER void *allocate(size_t size) {
  void *start = pool + pool_used;
  pool_used += (size + 15) / 16 * 2;
  if (pool_used > sizeof pool / sizeof *pool)
    abort();
  return start;
}

HELPER unsigned next_random(void) {
  static uint32_t state;
  state = state * 1664525 + 1013904223;
  return state >> 24;
}

#define DEFINE_ARRAYS(name, type, scale)                                                           \
  HELPER type *name(size_t count) {                                                                \
    type *array = (type *)allocate(count * sizeof(type));                                          \
    for (size_t i = 0; i < count; i++)                                                             \
      array[i] = (type)(next_random() * (scale));                                                  \
    return array;                                                                                  \
  }

DEFINE_ARRAYS(doubles, double, 0.003)
DEFINE_ARRAYS(floats, float, 0.003)
DEFINE_ARRAYS(ints, int, 1)
DEFINE_ARRAYS(bytes, uint8_t, 1)

HELPER double **rows(int count, int length) {
  double **table = (double **)malloc(count * sizeof *table);
  for (int i = 0; i < count; i++)
    table[i] = doubles(length);
  return table;
}

/* Zeroed bytes, directly before a page that cannot be read. */
HELPER void *before_a_hole(size_t size) {
  enum { PAGE = 1 << 16 };
  char *pages = (char *)mmap(0, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  mprotect(pages + PAGE, PAGE, PROT_NONE);
  return pages + PAGE - size;
}

/* A zeroed page, directly after one that cannot be read. */
HELPER void *after_a_hole(void) {
  enum { PAGE = 1 << 16 };
  char *pages = (char *)mmap(0, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  mprotect(pages, PAGE, PROT_NONE);
  return pages + PAGE;
}

HELPER void report(const char *call, int wrong_path) {
  int error = errno;
  uint64_t hash = 0;
  for (size_t i = 0; i < pool_used; i++)
    if (pool[i] - (uintptr_t)pool > sizeof pool) /* Pointers differ from run to run. */
      hash = (hash ^ hash >> 29 ^ pool[i]) * 0x100000001b3;
  printf("%s: %d %llx\n", call, error, (unsigned long long)hash);
#ifdef COUNTS_TRIPS
  if (wrong_path)
    printf("%s took the wrong path\n", call);
#endif
  fflush(stdout);
}

#define FAST(...) (errno = ran_original = 0, (__VA_ARGS__), report(#__VA_ARGS__, ran_original))
#define SLOW(...) (errno = ran_original = 0, (__VA_ARGS__), report(#__VA_ARGS__, !ran_original))
#define EITHER(...) (errno = ran_original = 0, (__VA_ARGS__), report(#__VA_ARGS__, 0))

/* For what is lifted only after LLVM's own clean-up. */
#ifdef OPTIMISED
#define FAST_IF_OPTIMISED FAST
#else
#define FAST_IF_OPTIMISED EITHER
#endif
