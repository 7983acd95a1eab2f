// Each assumption of the guard fails in one call here, and the fast path would then be wrong.
// RUN: %S/Inputs/paths -O2 %s %t
// RUN: %S/Inputs/paths loopx-nest %s %t
#include "paths.h"

#include <math.h>
#include <setjmp.h>

KERNEL void sum_columns(int n, int m, float *y, const float *a) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      y[j] += a[i * m + j];
}

KERNEL void scale(int n, int m, float *out, const float *in) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      out[i * m + j] = in[i * m + j] / 2 + j;
}

KERNEL void update(int n, int m, int pitch, float *a) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      a[i * pitch + j] = a[i * pitch + j] / 2 + i;
}

KERNEL void update_strided(int n, long down, long across, float *a) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[i * down + j * across] = a[i * down + j * across] / 2 + i;
}

KERNEL void wrapping_subscript(int n, uint16_t first, float *y, const float *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += a[(uint16_t)(first + i + j)];
}

KERNEL void wrapping_counter(uint8_t first, uint8_t end, int n, float *y, const float *a) {
  for (int i = 0; i < n; i++)
    for (uint8_t j = first; j != end; j++)
      y[i] += a[i + j];
}

KERNEL void missed_end(int n, uint8_t end, float *y, const float *a) {
  for (int i = 0; i < n; i++) {
    const float *p = a + i;
    for (uint8_t j = 0; j != end; j += 3)
      y[i] += *p++;
  }
}

KERNEL void at_least_once(int n, int m, float *y, const float *a) {
  for (int i = 0; i < n; i++) {
    int j = 0;
    do
      y[i] += a[i + j];
    while (++j < m);
  }
}

KERNEL void huge_gap(int n, long low, long high, float *y, const float *a) {
  for (long j = 0; j < n; j++)
    for (long i = 0; i < n; i++)
      if (low + i < high)
        y[j] += a[i + j];
}

KERNEL void odd_stride(int n, long bytes, float *y, const float *a) {
  for (int j = 0; j < n; j++)
    for (long i = 0; i < n; i++)
      y[j] += a[(i * bytes >> 2) + j];
}

KERNEL void halved(int n, int first, float *y, const float *a) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      y[j] += a[(2 * (first + i) + 1) / 2 + j];
}

KERNEL void stepping(int n, unsigned end, unsigned step, float *y, const float *a) {
  for (int j = 0; j < n; j++)
    for (unsigned i = 0; i < end; i += step)
      y[j] += a[j];
}

KERNEL void in_range(int n, unsigned limit, float *y, const float *a) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      if ((unsigned)(i - j) < limit)
        y[j] += a[i];
}

KERNEL void far_end(int n, unsigned first, unsigned p, unsigned q, float *y, const float *a) {
  for (int i = 0; i < n; i++)
    for (unsigned j = first; j != p + q; j++)
      y[i] += a[i];
}

KERNEL void falling(int n, int pitch, float *y, const float *a) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      y[j] += a[i * pitch + j] / n;
}

// The first row has the count from before the store.
KERNEL void stale_bound(int n, int *count, int *other, int *y, const int *a) {
  int m = *count;
  *other = n;
  for (int j = 0; j < n; j++, m = *count)
    for (int i = 0; i < m; i++)
      y[j] += a[i * n + j];
}

KERNEL void stale_window(int n, double *y, float *a) {
  for (int i = 0; i < n; i++) {
    float left = a[i * n];
    a[i * n] = 2;
    for (int j = 0; j < n - 1; j++) {
      float right = a[i * n + j + 1];
      y[j] += left + right;
      left = right;
    }
  }
}

KERNEL void overwritten_window(int n, float *a) {
  for (int i = 0; i < n; i++) {
    float left = a[i * n];
    for (int j = 0; j < n - 1; j++) {
      float right = a[i * n + j + 1];
      a[i * n + j + 1] = left;
      left = right;
    }
  }
}

KERNEL void loaded_bound(const int *n, int m, int *y, const int *a) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < *n; i++)
      y[j] = (y[j] + a[i * m + j]) & 15;
}

KERNEL void flagged(int n, int flag, float *y, const float *a) {
  for (int j = 0; j < n; j++) {
    y[j] /= 2;
    if (flag)
      for (int i = 0; i < n; i++)
        y[j] += a[i * n + j];
  }
}

typedef struct {
  int pitch;
  const uint8_t *cells;
} Grid;

KERNEL void unreached(int n, int m, int k, uint8_t *y, const Grid *grid, int divisor) {
  for (int j = 0; j < n; j++) {
    for (int i = 0; i < m; i++)
      y[j] += grid->cells[i * grid->pitch + j] + 100 / divisor;
    if (j > k)
      y[j] += grid->pitch;
  }
}

KERNEL void unwanted(int n, float *y, const float *a, const Grid *grid) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      if (a[i + j] < 0)
        y[j] += grid->pitch;
}

// The pointer that the guard would find is not yet valid.
KERNEL void set_first(int n, const Grid **slots, const Grid *value, const Grid **grid, float *y) {
  for (int j = 0; j < n; j++) {
    slots[j] = value;
    for (int i = 0; i < n; i++)
      y[i] += (*grid)->pitch;
  }
}

static jmp_buf failure;

HELPER _Noreturn void fail(void) { longjmp(failure, 1); }

KERNEL void checked(int n, int size, float *y, const Grid *grid) {
  for (int j = 0; j < n; j++) {
    for (int i = 0; i < n; i++) {
      if (i + j >= size)
        fail();
      y[j] += i;
    }
    y[j] += grid->pitch;
  }
}

HELPER void catching(int n, int size, float *y, const Grid *grid) {
  if (!setjmp(failure))
    checked(n, size, y, grid);
  else
    ran_original = 1;
}

KERNEL void looked_up(int n, float *y, const uint8_t *code, const float *table) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      y[j] += table[code[i * n + j]] / n;
}

KERNEL void roots(int n, const int *count, const double *a, double *y) {
  for (int j = 0; j < n; j++) {
    y[j] = sqrt(a[j] - 9) > 0;
    for (int i = 0; i < *count; i++)
      y[j] += a[i + j];
  }
}

int main(void) {
  enum { N = 40 };
  float *y = floats(N * N), *a = floats(1 << 16);
  FAST(sum_columns(N, N, a + N * N, a));
  SLOW(sum_columns(N, N, a + N * N - 1, a));
  FAST(sum_columns(N, N, a, a + N));
  SLOW(sum_columns(N, N, a, a + N - 1));
  FAST(scale(N, N, y, y));
  SLOW(scale(N - 1, N, y + 1, y));
  FAST(update(N, N, N, y));
  SLOW(update(N, N, N - 1, y));
  SLOW(update(N, N, -1, y + N));
  FAST(update_strided(N, 1, N, y));
  SLOW(update_strided(N, 1, N - 1, y));
  SLOW(update_strided(N, N - 1, 1, y));
  FAST(wrapping_subscript(N, 65535 - 2 * (N - 1), y, a));
  SLOW(wrapping_subscript(N, 65536 - 2 * (N - 1), y, a));
  FAST(wrapping_counter(100, 200, N, y, a));
  SLOW(wrapping_counter(200, 100, N, y, a));
  FAST(missed_end(N, 99, y, a));
  SLOW(missed_end(N, 100, y, a));
  FAST(at_least_once(N, N, y, a));
  EITHER(at_least_once(N, 0, y, a));
  FAST(huge_gap(N, -9, 9, y, a));
  SLOW(huge_gap(N, INT64_MIN + 9, INT64_MAX - 9, y, a));
  FAST(odd_stride(N, 4 * N, y, a));
  SLOW(odd_stride(N, 4 * N + 2, y, a));
  EITHER(halved(N, -N / 2, y, a + N));
  FAST(stepping(N, N, 3, y, a));
  SLOW(stepping(N, N, -3, y, a));
  FAST(in_range(N, 9, y, a));
  EITHER(in_range(N, -9, y, a));
  FAST(far_end(N, 0, 9, 9, y, a));
  SLOW(far_end(N, -20, INT32_MAX, INT32_MAX, y, a));
  SLOW(falling(N, -N, a + N, a + N * (N - 1)));
  EITHER(stale_window(N, doubles(N), a));
  EITHER(overwritten_window(N, a));

  int count = 3, other;
  FAST(stale_bound(N, &count, &other, ints(N), ints(N * N)));
  SLOW(stale_bound(N, &count, &count, ints(N), ints(N * N)));
  int *counts = ints(N), *terms = ints(256 * N);
  FAST(loaded_bound(terms, N, counts, terms));
  counts[9] = 15;
  SLOW(loaded_bound(counts + 9, N, counts, terms));
  FAST(flagged(N, 1, y, a));
  EITHER(flagged(N, 0, y, a));
  FAST(unreached(N, N, 0, bytes(N), &(Grid){N, bytes(N * N)}, 7));
  EITHER(unreached(N, 0, N, bytes(N), NULL, 0));
  EITHER(unwanted(N, y, a, NULL));
  const Grid *slots[N] = {0};
  EITHER(set_first(N, slots, &(Grid){N}, slots, y));
  FAST(catching(N, 2 * N - 1, y, &(Grid){N}));
  SLOW(catching(N, 2 * N - 2, y, &(Grid){N}));
  SLOW(catching(N, N - 1, y, NULL));
  FAST(looked_up(N, a + 256, bytes(N * N), a));
  SLOW(looked_up(N, a + 255, bytes(N * N), a));
  EITHER(roots(N, &errno, doubles(256), doubles(N)));
}
