// Division by an invariant at full width, on the dividends next to each multiple and range's end.
// RUN: %same-results --passes=loopx-strength %s %t | grep division | FileCheck %s
// RUN: %same-results %s %t | grep loopx-strength | FileCheck %s --check-prefixes=CHECK,PAYS
// RUN: %clang -O3 -Rpass-missed=loopx-strength -fno-caret-diagnostics -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MISSED
#include "sweep.h"

// One kernel vectorises; the other is kept scalar by its table.
#define DIVIDER(name, type)                                                                        \
  KERNEL void name(type *out, const type *in, int n, type d) {                                     \
    for (int i = 0; i < n; i++)                                                                    \
      out[i] = (uint64_t)(in[i] / d) * 1000003 + in[i] % d;                                        \
  }                                                                                                \
  KERNEL void name##_scalar(type *out, const type *in, const uint8_t *order, int n, type d) {      \
    for (int i = 0; i < n; i++)                                                                    \
      out[order[i]] += (uint64_t)(in[i] / d) * 1000003 + in[i] % d;                                \
  }                                                                                                \
  DRIVER static void try_##name(type d, type least, type greatest) {                               \
    type in[64], out[64];                                                                          \
    uint8_t order[64];                                                                             \
    if (!d)                                                                                        \
      return;                                                                                      \
    RANGE (i, 0, 63) {                                                                             \
      type near = i < 8 ? greatest : i < 16 ? least + 1 : i < 24 ? i : (type)next_random();        \
      in[i] = i % 8 == 7 ? near : i == 14 ? least : (uint64_t)(near / d * d) + i % 3 - 1;          \
      in[i] += in[i] == least && d == (type)-1;                                                    \
      order[i] = i ^ 5;                                                                            \
    }                                                                                              \
    name(out, in, 64, d), name(out, in, 3, d), name##_scalar(out, in, order, 64, d);               \
    RANGE (i, 0, 63)                                                                               \
      note(out[i]);                                                                                \
  }

// CHECK-COUNT-10: replaced {{.*}}division{{s?}} by a multiplication
DIVIDER(divide_i16, int16_t)
DIVIDER(divide_i32, int32_t)
DIVIDER(divide_u32, uint32_t)
DIVIDER(divide_i64, int64_t)
DIVIDER(divide_u64, uint64_t)

// The divisor is 0 when no element is chosen.
KERNEL uint64_t chosen(const uint64_t *a, int n, uint64_t d) {
  uint64_t sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} by a multiplication
  for (int i = 0; i < n; i++)
    if (a[i] < d)
      sum += ~a[i] % d;
  return sum;
}

// Chains of remainders, which need no correction while modulus and inputs are small.
KERNEL uint64_t power(uint64_t a, uint64_t n, uint64_t m) {
  uint64_t r = 1;
  // CHECK: :[[@LINE+1]]:{{.*}} replaced 2 divisions by a multiplication each
  for (; n; n /= 2, a = a * a % m)
    if (n & 1)
      r = r * a % m;
  return r;
}

KERNEL int generator(int x, int a, int c, int m, int n) {
  // CHECK: :[[@LINE+1]]:{{.*}} by a multiplication
  for (int i = 0; i < n; i++)
    x = ((int64_t)x * a + c) % m;
  return x;
}

// PAYS-NOT: remark
KERNEL unsigned digit_sum(unsigned x, unsigned base) {
  unsigned sum = 0;
  // MISSED: :[[@LINE+1]]:{{.*}} too short to repay working out a reciprocal
  for (; x; x /= base)
    sum += x % base;
  return sum;
}

KERNEL int64_t signed_chain(int64_t *a, int n, int64_t m) {
  // MISSED: :[[@LINE+1]]:{{.*}} a cheaper division would not make it faster
  for (int i = 0; i < n; i++)
    a[i] = (a[i] % m * a[i] + 1) % m;
  return n;
}

DRIVER int main(void) {
  static const uint64_t words[40] = {1, 2, 3, 1000, UINT32_MAX, UINT64_MAX - 1};
  RANGE (shift, 0, 63)
    EACH (offset, -1, 0, 1, 3, 7, 0x2345678) {
      EACH (sign, 1, -1) {
        uint64_t d = ((1ULL << shift) + offset) * sign;
        try_divide_i16(d, INT16_MIN, INT16_MAX), try_divide_i32(d, INT32_MIN, INT32_MAX);
        try_divide_u32(d, 0, UINT32_MAX), try_divide_i64(d, INT64_MIN, INT64_MAX);
        try_divide_u64(d, 0, UINT64_MAX);
        note(chosen(words, 40, d)), note(digit_sum(d, 10));
        EACH (a, -5, 0, 3, INT32_MAX, 1LL << 31, 1LL << 40) {
          note(d ? power(a, next_random() >> shift, d) : 0);
          note((int)d ? generator(a, INT32_MAX, a, d, 20) : 0);
        }
      }
    }
  report("division");
}
