// Loops that get lanes, on the inputs that their guards and their order of statements are for.
// RUN: %same-results --passes='loopx-vectorize<lanes=4>' %s %t | FileCheck %s
#include "sweep.h"

#include <errno.h>
#include <sys/mman.h>

#define EACH_I for (long i = 0; i < n; i++)

// CHECK-COUNT-7: a conditional append
KERNEL long behind_store(int *out, int *a, long n, long k) {
  EACH_I {
    int x = a[i];
    if (i & 1)
      out[k++] = x;
  }
  return k;
}

KERNEL long input_written(int *out, int *a, long n, long k) {
  EACH_I {
    a[i] = 7;
    if (i % 50)
      out[k++] = 9;
  }
  return k;
}

// In these the output starts at the input, and catches up with it.
KERNEL long input_narrower(int *out, int *a, long n, long k) {
  EACH_I if (((unsigned char *)a)[i] & 1) out[k++] = 0;
  return k;
}

KERNEL long input_read_after(int *out, int *a, long n, long k) {
  int sum = 0;
  EACH_I {
    if (i % 50 != 49)
      out[k++] = 9;
    sum += a[i];
  }
  return k + sum;
}

KERNEL long input_read_late(int *out, int *a, long n, long k) {
  int sum = 0;
  EACH_I {
    if (i >= 8)
      sum += a[i - 8];
    if (i % 50)
      out[k++] = 9;
  }
  return k + sum;
}

KERNEL long two_outputs(int *out, int *a, long n, long k) {
  EACH_I if (i % 3) out[k] = 1, a[k++] = 2;
  return k;
}

KERNEL long count_wraps(int *restrict out, int *a, long n, unsigned char k) {
  EACH_I if (a[i] & 3) out[k] = a[i], k++;
  return k;
}

// CHECK-COUNT-2: an extreme
KERNEL long best_index(const int *a, long n, int offset) {
  long best = 0;
  EACH_I if (a[i] > a[best]) best = i + offset;
  return best;
}

KERNEL long ends(const int *a, long n, int low, int high) {
  EACH_I if (a[i] < low) low = a[i];
  else if (a[i] > high) high = a[i];
  return low * 1000L + high;
}

// These cannot run a second time to tell which zero came first.
// CHECK-COUNT-3: an extreme and its position
KERNEL float zero_in_place(float *a, long n, float best) {
  EACH_I {
    if (a[i] < best)
      best = a[i];
    a[i] = 1;
  }
  return best;
}

KERNEL float zero_after_previous(float *a, long n, float best) {
  float before = 1;
  EACH_I {
    if (before < best)
      best = before;
    before = a[i];
  }
  return best;
}

__attribute__((const, noinline)) float pick(float x, unsigned state) { return state & 2 ? x : 1; }

KERNEL float zero_behind_state(float *a, long n, float best) {
  unsigned state = 3;
  EACH_I {
    float x = pick(a[i], state);
    if (x < best)
      best = x;
    state = state * state + 2;
  }
  return best;
}

// CHECK: an extreme
KERNEL float from_nan(const float *a, long n, float best) {
  EACH_I if (a[i] < best) best = a[i];
  return best;
}

// The call may change errno between its two loads.
// CHECK: a polynomial hash
KERNEL unsigned reads_errno(const double *restrict a, long n) {
  const int *error = &errno;
  unsigned before = 0, after = 0, hash = 0;
  EACH_I {
    before += *error;
    hash = hash * 31 + (sqrt(a[i]) > 1);
    after += *error;
  }
  return before + 1000 * after + hash;
}

// The loads stay between the stores, also in the back end.
// CHECK: a polynomial hash
KERNEL unsigned beside_scatter(int *out, const int *a, const int *restrict places, long n) {
  unsigned hash = 0;
  EACH_I {
    hash = hash * 31 + a[i];
    if (places[i] > 0)
      out[places[i]] = 9;
  }
  return hash;
}

// What is under a condition must stay there.
// CHECK-COUNT-3: a reduction
KERNEL long conditional_root(const double *a, long n) {
  long sum = 0;
  EACH_I if (a[i] >= 0) sum += (long)sqrt(a[i]);
  return sum;
}

KERNEL int conditional_division(const int *a, long n) {
  int sum = 0;
  EACH_I if (a[i] & 3) sum += 1000 / (a[i] & 3);
  return sum;
}

KERNEL int conditional_loads(const int *a, const int *b, long n) {
  int sum = 0, bits = 0;
  EACH_I {
    if (a[i] & 1)
      sum += b[i];
    if (a[i] & 2)
      bits ^= b[i];
  }
  return sum + bits;
}

// Terms and digits that only look small.
// CHECK-COUNT-2: a reduction
// CHECK-COUNT-2: a polynomial hash
KERNEL long wrapped_term(const unsigned char *a, long n) {
  long sum = 0;
  EACH_I sum += (unsigned)(a[i] - 200);
  return sum;
}

KERNEL long cancelling_term(const unsigned char *a, long n) {
  long sum = 0;
  EACH_I sum += (a[i] ? (1L << 62) + 300 : 1L << 62) - (1L << 62);
  return sum;
}

KERNEL unsigned long wide_digits(const unsigned char *a, long n) {
  unsigned long hash = 0;
  EACH_I hash = hash * 10 + (a[i] + a[i + 1]);
  return hash;
}

KERNEL unsigned long wide_base(const unsigned char *a, long n) {
  unsigned long hash = 0;
  EACH_I hash = hash * 1000003 + a[i];
  return hash;
}

DRIVER int main(void) {
  long (*const appends[])(int *, int *, long, long) = {behind_store, input_written, input_narrower,
                                                       input_read_after, input_read_late, two_outputs};
  enum { SIZE = 400, N = 100 };
  RANGE (which, 0, 5) {
    RANGE (lead, -3, 3) {
      int *a = ints(SIZE);
      note(appends[which](a + 8 + lead, a + 8, N, 0));
      RANGE (i, 0, SIZE - 1)
        note(a[i]);
    }
  }
  int *a = ints(SIZE), *out = ints(SIZE);
  note(count_wraps(out, a, N, 250));
  RANGE (i, 0, SIZE - 1)
    note(out[i]);
  RANGE (offset, 0, 5)
    note(best_index(a, N, offset)), note(ends(a + offset, 8, 2000, -1));
  RANGE (first, 0, 7) {
    float zeros[16];
    RANGE (i, 0, 15)
      zeros[i] = i < first ? 1 : i == first ? -0.0F : 0.0F;
    note(!signbit(zero_after_previous(zeros, 16, 1)));
    note(!signbit(zero_behind_state(zeros, 16, 1)));
    note(!signbit(zero_in_place(zeros, 16, 1)));
  }
  note(isnan(from_nan(floats(N), N, NAN)));
  double squares[N] = {[41] = -1};
  errno = 0;
  note(conditional_root(squares, N)), note(errno);
  note(reads_errno(squares, N));
  const int none[N] = {0}, *unreadable = mmap(0, 4096, 0, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  note(conditional_division(a, N)), note(conditional_loads(a, out, N));
  note(conditional_loads(none, unreadable, N));
  int places[N];
  RANGE (i, 0, N - 1)
    places[i] = i;
  note(beside_scatter(a, a, places, N));
  const unsigned char *text = bytes(SIZE);
  note(wrapped_term(text, N)), note(cancelling_term(text, N));
  note(wide_digits(text, N)), note(wide_base(text, N));
  report("guards");
}
