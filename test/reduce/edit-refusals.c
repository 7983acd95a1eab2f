// Near misses of the edits that loosen a loop. The first of each group is taken.
// RUN: %emit-ir --target=x86_64-linux-gnu -gline-tables-only %s \
// RUN:   | %opt -passes=sroa,loopx -loopx-ignore-cost -pass-remarks=loopx -disable-output \
// RUN:     -loopx-disable=loopx-specialize,loopx-search,loopx-split 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{merged|peeled the|point counter|of a reduction}}'

#define LOOP(name, ...)                                                                            \
  void name(int *restrict out, int *restrict a, long n, long m) {                                  \
    for (long i = 0; i < n; i++) {                                                                 \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
  }

// CHECK: :[[@LINE+1]]:{{.*}} merged the stores
LOOP(both_arms, if (a[i]) out[i] = 1; else out[i] = 2)
LOOP(not_every_arm, if (a[i] == 1) out[i] = 1; else if (a[i] == 2) out[i] = 2)
LOOP(not_every_iteration, int x = a[i]; if (2 * i > m) {
  if (x)
    out[i] = 1;
  else
    out[i] = 2;
})
// A carried scalar may change between two tests of it.
LOOP(
    tests_carried, if (2 * i > n && 3 * i < 2 * n) m = a[i]; else {} if (m > 3) out[i] = 1;
    else out[i] = 2)
LOOP(read_by_other_name, if (a[i]) out[i] = 1; else out[i] = 2; a[i] = out[2 * i])

#define TRAILING(name, ...)                                                                        \
  void name(int *restrict out, int *restrict a, long n, long m, long before) {                     \
    for (long i = 0; i < n; i++) {                                                                 \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
  }
// CHECK: :[[@LINE+1]]:{{.*}} peeled the iterations
TRAILING(trails, out[i] = a[i] + a[before]; before = i)
TRAILING(trails_at_times, out[i] = a[i] + a[before]; if (2 * i > m) before = i)
// With one edge that keeps it, the scalar is set in place: at times, before its use, or twice.
TRAILING(set_in_range, out[i] = a[i] + a[before]; if (2 * i > m && 3 * i < n) before = i; else {})
TRAILING(set_first, if (i >= 0 && i <= n) before = i; else {} out[i] = a[i] + a[before])
void set_twice(int *restrict out, int *restrict a, long n, long before) {
  for (long i = 0; i < n; i++) {
    out[i] = a[i] + a[before];
    if (i >= 0 && i <= n) {
      before = i;
      continue;
    }
    if (a[i]) {
      before = 5;
      continue;
    }
  }
}

// The guard would check only `a[i]` against the stores.
void trails_beside_store(int *out, const int *a, long n, long before) {
  for (long i = 0; i < n; i++) {
    out[i] = a[i] + a[before];
    before = i;
  }
}

#define RAMP(name, start)                                                                          \
  float name(float *out, long n) {                                                       \
    float x = start;                                                                               \
    for (long i = 0; i < n; i++) {                                                                 \
      out[i] = x;                                                                                  \
      x += 0.5F;                                                                                   \
    }                                                                                              \
    return x;                                                                                      \
  }
// CHECK: :[[@LINE+1]]:{{.*}} floating-point counter
RAMP(ramp, 0)
RAMP(from_negative_zero, -0.0F)

// The counter starts afresh only in some rows.
void restarts_at_times(float *restrict out, long rows, long n, float x) {
  for (long row = 0; row < rows; row++) {
    if (row == 3)
      x = 0;
    for (long i = 0; i < n; i++, x += 0.5F)
      out[row * n + i] = x;
  }
}

// Only a start that is made in every row is taken for the counter's.
void starts_in_some_rows(float *restrict out, long rows, long n, long m) {
  for (long row = 0; row < rows; row++) {
    if (2 * row < m)
      continue;
    float x = 0;
    for (long i = 0; i < n; i++, x += 0.5F)
      out[row * n + i] = x;
  }
}

#define COLUMNS(name, factor)                                                                      \
  unsigned name(const unsigned *a, long rows, long columns, unsigned sum) {                        \
    for (long column = 0; column < columns; column++)                                              \
      for (long row = 0; row < rows; row++)                                                        \
        sum = sum * factor + a[row * columns + column];                                            \
    return sum;                                                                                    \
  }
// CHECK: :[[@LINE+1]]:{{.*}} loops of a reduction
COLUMNS(sum, 1)
COLUMNS(hash, 31)
