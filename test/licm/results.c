// Bounds, bases, keys, counters and strings that the loop's own stores may or may not reach.
// RUN: %same-results --passes=loopx-licm %s %t | FileCheck %s
// RUN: %same-results --passes='simplifycfg,loop-mssa(loop-rotate,licm),gvn,loopx-licm' %s %t \
// RUN:   | FileCheck %s
#include "case.h"

struct buffer {
  unsigned char *data;
  unsigned char length, key;
};

KERNEL void scramble(struct buffer *b) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} {{[1-9]}} under a guard
  for (int i = 0; i < b->length; i++)
    b->data[i] = (b->data[i] ^ b->key) & 63;
}

KERNEL void scramble_rows(struct buffer *b, int rows) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} the whole nest under a guard
  for (long row = 0; row < rows; row++)
    for (long i = 0; i < b->length; i++)
      b->data[row * 80 + i] = (b->data[row * 80 + i] + b->key) & 63;
}

KERNEL void count_above(const int *x, int n, int limit, int *count) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 1 under a guard
  for (int i = 0; i < n; i++)
    if (x[i] > limit)
      *count += 3;
}

KERNEL void greatest(const int *x, int n, int *best) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 1 under a guard
  for (int i = n - 1; i >= 0; i--)
    if (x[i] + 1 > *best)
      *best = x[i] + 1;
}

KERNEL void total(const unsigned *x, int n, unsigned *sum) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} under a guard
  for (int i = 0; i < n; i++)
    *sum += x[i];
}

// The position is stored, perhaps overwritten by the output, and loaded again.
KERNEL void generate(int *at, int *out, int end) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} under a guard
  for (*at = 0; *at < end; out++) {
    int value = ++*at;
    *out = value + 2;
  }
}

// A factor that is not an integer, and that either store may change.
KERNEL void rescale(float *x, const float *factor, const unsigned char *n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} under a guard
  for (int i = 0; i < *n; i++) {
    x[i] *= *factor;
    x[i + 100] = *factor;
  }
}

KERNEL void scale_above(int *x, int n, int limit, int over, int under) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} hoisted invariants
  for (int i = 0; i < n; i++)
    if (x[i] > limit)
      x[i] = (x[i] ^ over / under) & 511;
}

KERNEL void shift_letters(char *out, const char *text, int by) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 1 under a guard, 1 on first use
  for (size_t i = 0; i < strlen(text); i++)
    out[i] = (text[i] + by) & 127;
}

int main(void) {
  int *source = ints(256), x[256];
  for (int n = 0; n < 70; n += 1 + n / 8)
    for (int at = 0; at < 80; at += 1 + at / 4) {
      memcpy(x, source, sizeof x);
      struct buffer *b = (struct buffer *)(x + 100);
      b->data = &b->length + at % 3 * 70 + (at % 2 ? 0 : 2);
      b->length = n;
      b->key = at;
      scramble(b);
      scramble_rows(b, at % 4);
      mix(&b->length, 300);
      count_above(x, n, 500, x + at);
      count_above(x, n, 1 << 30, NULL);
      greatest(x + 4, n, x + at);
      total((unsigned *)x + 4, n % 20, (unsigned *)x + at);
      scale_above(x, n, 600, 1000, at - 9 ? at - 9 : 1);
      scale_above(x, n, 1 << 30, -2147483647 - 1, -(at % 2));
      generate(x + 110 + at, x + 115, n);
      mix(x, sizeof *x * 100);
      mix(x + 110, sizeof *x * 100);
      float reals[200];
      for (int i = 0; i < 200; i++)
        reals[i] = source[i] / 512.0f;
      rescale(reals, reals + at, &(unsigned char){n});
      mix(reals, sizeof reals);
      char text[400] = {0};
      for (int i = 0; i < n; i++)
        text[100 + i] = 1 + source[i] % 127;
      shift_letters(at % 2 ? text + 100 : text + 20 + at, text + 100, at);
      shift_letters(text + 250, text + 100, 1);
      mix(text, sizeof text);
    }
  return finish();
}
