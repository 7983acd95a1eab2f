/* Arrays of awkward values at awkward sizes, and a hash of what kernels make of them. */
#include <stdio.h>
#include <string.h>

#define KERNEL __attribute__((noinline))

enum { MOST = 700, STYLES = 6 };

static unsigned long noted = 1, random_state = 1;

static inline unsigned next_random(void) {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return (unsigned)(random_state >> 33);
}

/* Wide range, ties, zeros at either end of the range, NaNs, and one value throughout. */
static inline double sample(int style, int is_real) {
  unsigned r = next_random();
  switch (style) {
  case 0:
    return r % 120;
  case 1:
    return r % 4;
  case 2:
  case 3:
    return (r % 32 ? 1.0 + r % 5 : r & 32 ? 0.0 : -0.0) * (style == 3 && is_real ? -1 : 1);
  case 4:
    return r % 40 || !is_real ? r % 100 : __builtin_nan("");
  default:
    return 2;
  }
}

#define FILL(array, style)                                                                         \
  for (volatile int at = 0; at < MOST; at = at + 1)                                                \
  (array)[at] = (__typeof__(*(array) + 0))sample(style, (__typeof__(*(array) + 0))0.5 != 0)

#define FOR_EACH_SAMPLE(n, style)                                                                  \
  for (volatile int n = 0; n < MOST - 2; n = n + (n < 70 ? 1 : 57))                                \
    for (volatile int style = 0; style < STYLES; style = style + 1)

/* The bits of the value, so that zeros differ. */
static inline long mixed(double value) {
  unsigned long bits;
  memcpy(&bits, &value, sizeof bits);
  return (long)((bits ^ bits >> 31) & 0xffffffffff);
}

static inline void note(unsigned long value) {
  noted = (noted ^ value) * 0x9e3779b97f4a7c15U;
  noted ^= noted >> 29;
}

static KERNEL void note_bytes(const void *data, unsigned long size) {
  for (volatile unsigned long i = 0; i < size; i = i + 1)
    note(((const unsigned char *)data)[i]);
}

static inline int report(void) { return printf("%016lx\n", noted) < 0; }
