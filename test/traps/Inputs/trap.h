/* What the traps share: sizes that the compiler cannot see, random data, and a running checksum. */
#ifndef TRAP_H
#define TRAP_H
#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define SIZES -3, 0, 1, 2, 3, 7, 8, 9, 31, 32, 33, 1000, 4099

#define DIMS -1, 0, 1, 2, 3, 7, 8, 9, 31, 32, 33, 200, 257

#define HIDE(x)                                                                                    \
  ({                                                                                               \
    __typeof__(1 ? (x) : 0) volatile hidden_ = (x);                                                \
    hidden_;                                                                                       \
  })

/* Runs the next statement with v set to each listed value, read through volatile. */
#define SWEEP(T, v, ...)                                                                           \
  for (volatile T v##_all[] = {__VA_ARGS__}, *v##_at = v##_all;                                    \
       v##_at != v##_all + sizeof v##_all / sizeof(T); v##_at++)                                   \
    for (T v = *v##_at, v##_once = 1; v##_once; v##_once = 0)

static uint64_t hash = 1;

static void mix(uint64_t v) {
  hash = (hash ^ v) * 0x9e3779b97f4a7c15u + 1;
  hash ^= hash >> 29;
}

static void report(const char *what, long long key) {
  printf("%s %lld %016llx\n", what, key, (unsigned long long)hash);
  hash = 1;
}

static void mix_bytes(const void *p, size_t size) {
  const unsigned char *b = (const unsigned char *)p;
  for (; size >= 8; size -= 8, b += 8) {
    uint64_t v;
    memcpy(&v, b, 8);
    mix(v);
  }
  while (size--)
    mix(*b++);
}

static void mix_real(double d) {
  uint64_t v = 0x7ff8000000000000u;
  if (d == d)
    memcpy(&v, &d, 8);
  mix(v);
}

static void mix_reals(const double *p, long n) {
  for (long i = 0; i < n; i++)
    mix_real(p[i]);
}

static uint64_t seed = 12345;

static uint32_t rnd(void) {
  seed = seed * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)(seed >> 32);
}

static void fill(uint32_t *p, long n) {
  for (long i = 0; i < n; i++)
    p[i] = rnd();
}

static void fill_reals(double *p, long n) {
  for (long i = 0; i < n; i++) {
    uint32_t r = rnd();
    p[i] = (r / 4294967291.0 - 0.5) / (1 << r % 20);
  }
}

/* SPAN writable bytes with an inaccessible region on either side. */
enum { SPAN = 65536 };

static void *guarded(void) {
  unsigned char *p =
      (unsigned char *)mmap(0, 3 * SPAN, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (p == MAP_FAILED || mprotect(p + SPAN, SPAN, PROT_READ | PROT_WRITE))
    exit(2);
  return HIDE(p + SPAN);
}

#endif
