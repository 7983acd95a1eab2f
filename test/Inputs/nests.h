/* Runs each NEST of a file at many sizes, with its arrays apart, in place and overlapping, and
   prints a hash of all that it could have written. Define T, SIZES_N and SIZES_M to change them. */
#ifndef NESTS_H
#define NESTS_H
#include "sweep.h"

#ifndef T
#define T unsigned
#endif
#ifndef SIZES_N
#define SIZES_N 0, 1, 2, 3, 4, 5, 7, 8, 9, 16, 17, 33
#endif
#ifndef SIZES_M
#define SIZES_M 0, 1, 4, 11
#endif

typedef void Kernel(int n, int m, T *c, T *a, T *b);
static Kernel *kernels[64];
static const char *kernel_names[64];
static int kernel_count;

#define NEST(name)                                                                                 \
  Kernel name;                                                                                     \
  __attribute__((constructor)) static void add_##name(void) {                                      \
    kernel_names[kernel_count] = #name;                                                            \
    kernels[kernel_count++] = name;                                                                \
  }                                                                                                \
  KERNEL void name(int n, int m, T *c, T *a, T *b)

enum { MARGIN = 8, MOST_ELEMENTS = 1 << 16 };

/* The elements of each array that a kernel may use. */
#ifndef ELEMENTS
#define ELEMENTS(n, m) ((n) > (m) ? (n) * (n) + 4 * (n) : (m) * (m) + 4 * (m))
#endif

DRIVER int main(void) {
  static T initial[3 * MOST_ELEMENTS], memory[3 * MOST_ELEMENTS];
  long filled = 0;
  RANGE (kernel, 0, kernel_count - 1) {
    EACH (n, SIZES_N)
      EACH (m, SIZES_M)
        EACH (gap, 2, 0, 1) {
          long size = (ELEMENTS(n, m) + 2 * MARGIN) / 8 * 8 + 8;
          if (size > MOST_ELEMENTS)
            return 1;
          for (; filled < 3 * size; filled++)
            initial[filled] = (T)(next_random() % 199 + 1) / (T)((T)0.5 ? 201 : 1);
          memcpy(memory, initial, 3 * size * sizeof(T));
          T *a = memory + MARGIN, *b = a + size;
          kernels[kernel](n, m, gap == 2 ? b + size : a + gap, a, b);
          /* Which NaN an operation gives is up to the compiler. */
          for (T *element = memory; element != memory + 3 * size; element++)
            sweep_hash = sweep_hash * 0x100000001b3U +
                         (*element == *element ? (union { uint64_t bits; double value; }){.value = *element}.bits % 0xfffffffb : 1);
        }
    report(kernel_names[kernel]);
  }
}
#endif
