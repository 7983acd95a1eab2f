// Near misses of sums, extremes and appends. Each has one flaw, and none may get lanes of its own.
// RUN: %emit-ir --target=x86_64-linux-gnu -gline-tables-only %s \
// RUN:   | %opt -passes='sroa,loopx-vectorize<lanes=4>' -pass-remarks=loopx -disable-output 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='vectorised {{an? |the last}}'

#define LOOP(name, T, ...)                                                                         \
  T name(const T *a, const T *b, T *restrict out, long n, T s, T t, T u) {                         \
    for (long i = 0; i < n; i++) {                                                                 \
      T x = a[i], y = b[i];                                                                        \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
    return s + t + u;                                                                              \
  }
#define REASSOCIATE _Pragma("clang fp reassociate(on)")

// CHECK: :[[@LINE+1]]:{{.*}} vectorised a reduction
LOOP(plain_sum, unsigned, s += x)

// Sums.
LOOP(tests_own_sum, unsigned, if (s & 1) s += x)
LOOP(tests_own_product, unsigned, if (s & 2) s *= x)
LOOP(two_factors, unsigned, s = y ? s * 3 + x : s * 5 + x)
LOOP(loses_high_bits, unsigned, s = (unsigned char)s + x)
LOOP(or_is_no_sum, unsigned, s = s * 2 | x)
LOOP(varying_factor, unsigned, s = s * y + x)
LOOP(sum_is_stored, unsigned, out[i] = s += x)
LOOP(changes_sign, float, { REASSOCIATE s = x - s; })
LOOP(multiplies_sum, float, { REASSOCIATE s = s * x + y; })

// Extremes.
LOOP(tests_other_value, int, if (s & 1) s = x)
LOOP(two_tests, int, if ((x > s) & ((unsigned)x < s)) s = x)
LOOP(second_test_is_weaker, int, if (x > s && x >= s) s = x, t = i)
LOOP(also_taken_otherwise, int, if (y || x > s) s = x)
LOOP(two_last_terms, int, if (x == 1) s = 5; else if (x == 2) s = 6)
LOOP(follows_at_times, int, if (x > s) {
  s = x;
  if (y)
    t = i;
})
LOOP(follower_is_stored, int, out[i] = t; if (x > s) s = x, t = i)

// After a NaN is taken the loop must run again, but its input is gone.
float nan_in_place(float *a, long n, float best) {
  for (long i = 0; i < n; i++) {
    if (!(a[i] >= best))
      best = a[i];
    a[i] = 0;
  }
  return best;
}

// The index is not that of the element compared, or the key is not the same function of both.
#define BEST(name, test, index)                                                                    \
  long name(const int *a, const int *b, long n, long best) {                                       \
    for (long i = 0; i < n; i++)                                                                   \
      if (test)                                                                                    \
        best = index;                                                                              \
    return best;                                                                                   \
  }
// CHECK: :[[@LINE+1]]:{{.*}} vectorised an extreme and its position
BEST(plain_best, a[i] > a[best], i)
BEST(squared_index, a[i] > a[best], i *i)
BEST(wraps_twice, a[i] > a[best], (unsigned)((signed char)i + 1))
BEST(other_key, a[i] + 1 > a[best] * 2, i)
BEST(key_moves, a[i] + (int)i > a[best] + (int)i, i)

// Two extremes in the arms of one branch, where an element may pass both tests.
#define ENDS(name, T, ...)                                                                         \
  T name(const T *a, const T *b, long n, T low, T high) {                                          \
    for (long i = 0; i < n; i++) {                                                                 \
      T x = a[i], y = b[i];                                                                        \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
    return low - high;                                                                             \
  }
// CHECK: :[[@LINE+1]]:{{.*}} vectorised an extreme
ENDS(plain_ends, int, if (x < low) low = x; else if (x > high) high = x)
ENDS(both_take_ties, int, if (x <= low) low = x; else if (x >= high) high = x)
ENDS(mixed_signs, int, if (x < low) low = x; else if ((unsigned)x > high) high = x)
ENDS(two_elements, int, if (x < low) low = x; else if (y > high) high = y)
ENDS(both_take_nan, float, if (!(x >= low)) low = x; else if (!(x <= high)) high = x)
ENDS(taken_unbeaten, int, if (!(x >= low) || y) low = x; else if (x > high) high = x)

// Appends.
#define APPEND(name, Count, ...)                                                                   \
  long name(int *out, const int *a, const int *index, int *restrict log, long n, Count k) {        \
    for (long i = 0; i < n; i++) {                                                                 \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
    return k;                                                                                      \
  }
// CHECK: :[[@LINE+1]]:{{.*}} vectorised a conditional append
APPEND(plain_append, long, if (a[i]) out[k++] = a[i])
APPEND(tests_count, long, if (a[i] > k) out[k++] = a[i])
APPEND(stores_count, long, if (a[i]) out[k] = k, k++)
APPEND(logs_count, long, if (a[i]) out[k++] = a[i]; log[i] = k)
APPEND(counts_more, long, if (a[i]) {
  if (index[i])
    out[k] = a[i];
  k++;
})
APPEND(leaves_gaps, long, if (a[i]) out[k] = a[i], k += 2)
APPEND(reads_anywhere, long, if (a[index[i]]) out[k++] = 1)
APPEND(widens_twice, short, if (a[i]) out[k + 100U] = a[i], k++)

// The lanes of a vector power share one exponent.
APPEND(appends_power, long, if (a[i]) out[k++] = __builtin_powi(1.5, a[i]))
unsigned long hashes_powers(const int *a, long n, unsigned long hash) {
  for (long i = 0; i < n; i++)
    hash = hash * 31 + (unsigned char)__builtin_powi(1.5, a[i]);
  return hash;
}

// The stores depend on each other, whatever is carried.
int recurrence(int *a, long n, int before) {
  for (long i = 0; i < n; i++) {
    int now = a[i];
    a[i + 1] = now + before;
    before = now;
  }
  return before;
}

// The next value may be loaded from where a store has just gone.
int loads_after_store(int *out, const int *a, int *restrict log, long n, int before) {
  for (long i = 0; i < n; i++) {
    log[i] = before + out[i];
    out[i] = 0;
    before = a[i] + 1;
  }
  return before;
}

// The next value depends on the last, through a call.
__attribute__((const, nothrow)) int scramble(int);
int through_call(int *out, long n, int before) {
  for (long i = 0; i < n; i++)
    out[i] = before = scramble(before);
  return before;
}
