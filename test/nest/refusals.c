// Edits that would change the results, or that cannot be shown not to.
// RUN: %emit-ir -fno-strict-aliasing -gline-tables-only %s -o %t.ll
// DEFINE: %{judge} = %opt -pass-remarks=loopx -pass-remarks-missed=loopx -disable-output %t.ll 2>&1
// RUN: %{judge} -passes=sroa,loopx-vectorize | FileCheck %s --check-prefix=VECTOR
// RUN: %{judge} -passes=sroa,loopx-interchange | FileCheck %s --check-prefix=SWAP
// RUN: %{judge} -passes=sroa,loopx-fission | FileCheck %s --check-prefix=FISSION
// RUN: %{judge} -passes=sroa,loopx-fuse | FileCheck %s --check-prefix=FUSE
#include <math.h>

typedef unsigned Loose __attribute__((aligned(1)));

void recurrence(int n, unsigned *a) {
  // VECTOR: :[[@LINE+1]]:3: not optimised: iterations depend
  for (int i = 0; i < n; i++)
    a[i + 1] = a[i] * a[i] + 1;
}

// The bound is -1 in the 32 bits that isl is given.
void long_recurrence(unsigned *a) {
  // VECTOR: :[[@LINE+1]]:3: not optimised: iterations depend
  for (long i = 0; i < 1L << 32; i++)
    a[i + 2] = a[i] * a[i] + 1;
}

// The last error wins, and log has two.
void two_errors(int n, double *restrict a, double *restrict b) {
  // VECTOR: :[[@LINE+1]]:3: not optimised: iterations depend
  for (int i = 0; i < n; i++)
    a[i] = log(b[i]);
}

// A vector powi has one exponent for all lanes.
void exponents(int n, float *restrict a, int *restrict b) {
  // VECTOR: :[[@LINE+1]]:3: not optimised: iterations depend
  for (int i = 0; i < n; i++)
    a[i] = __builtin_powif(a[i], b[i]);
}

void scatter_over_input(int n, unsigned *a, unsigned *b) {
  // VECTOR: :[[@LINE+1]]:3: not optimised: iterations depend
  for (int i = 0; i < n; i++)
    a[b[i]] = b[i];
}

// No two addresses are equal, but the bytes overlap.
void straddles(int n, char *bytes) {
  // VECTOR: :[[@LINE+1]]:3: not optimised: iterations depend
  for (long i = 0; i < n; i++)
    *(Loose *)(bytes + 4 * i + 6) = *(Loose *)(bytes + 4 * i) + 1;
}

void straddles_at_any_stride(int n, long stride, char *bytes) {
  // VECTOR: :[[@LINE+1]]:3: not optimised: iterations depend
  for (long i = 0; i < n; i++)
    *(Loose *)(bytes + 12 * stride * i + 2) = *(Loose *)(bytes + 8 * stride * i) + 1;
}

// Sixteen copies of the body could not add their positions to such a subscript.
void huge_stride(int n, char *restrict a, char *restrict b) {
  // VECTOR: :[[@LINE+1]]:3: not optimised: a counter or subscript is too large
  for (long i = 0; i < n; i++)
    a[i] = b[i * (1L << 48)];
}

void diagonal(unsigned a[64][64]) {
  // SWAP: :[[@LINE+1]]:3: not optimised: swapping
  for (int i = 1; i < 64; i++)
    for (int j = 0; j < 63; j++)
      a[i][j] = a[i - 1][j + 1];
}

void errors_in_order(double a[restrict 64][64]) {
  // SWAP: :[[@LINE+1]]:3: not optimised: swapping
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < 64; j++)
      a[i][j] = log(a[i][j]);
}

// Totals that depend on the order of their terms.
#define TOTAL(name, ...)                                                                           \
  unsigned name(unsigned a[restrict 64][64], unsigned b[restrict 64][64]) {                        \
    unsigned total = 1;                                                                            \
    for (int i = 0; i < 64; i++)                                                                   \
      for (int j = 0; j < 64; j++) {                                                               \
        __VA_ARGS__;                                                                               \
      }                                                                                            \
    return total;                                                                                  \
  }
// SWAP: :[[@LINE+1]]:1: interchanged
TOTAL(plain_sum, total += a[i][j])
// SWAP: :[[@LINE+1]]:1: not optimised: swapping
TOTAL(not_associative, total %= a[i][j] | 1)
// SWAP: :[[@LINE+1]]:1: not optimised: swapping
TOTAL(shifted, total = total >> (a[i][j] & 1))
// SWAP: :[[@LINE+1]]:1: not optimised: swapping
TOTAL(two_operations, total = (total ^ 5) + a[i][j])
// SWAP: :[[@LINE+1]]:1: not optimised: swapping
TOTAL(negated, total = a[i][j] - total)
// SWAP: :[[@LINE+1]]:1: not optimised: swapping
TOTAL(used_twice, total += total + a[i][j])
// SWAP: :[[@LINE+1]]:1: not optimised: swapping
TOTAL(tested, unsigned term = a[i][j], sum = total + term; total = total < 999 ? sum : total)
// SWAP: :[[@LINE+1]]:1: not optimised: swapping
TOTAL(observed, b[i][j] = total += a[i][j])

void cycle(int n, unsigned *restrict a, unsigned *restrict b) {
  // FISSION: :[[@LINE+1]]:3: not optimised: its statements form one cycle
  for (int i = 1; i < n; i++) {
    a[i] = b[i - 1] + 1;
    b[i] = a[i] * 3;
  }
}

// The scalar has no room for all iterations, so the loop goes in blocks.
void scalar_between(int n, unsigned *restrict a, unsigned *restrict b) {
  // FISSION: :[[@LINE+1]]:3: split the loop into 3, with scalars expanded
  for (int i = 0; i < n; i++) {
    unsigned old = a[i];
    a[i] = 0;
    b[i] = old;
  }
}

void reads_backwards(int n, unsigned *restrict a, unsigned *restrict b) {
  // FUSE: :[[@LINE+1]]:3: not optimised: the next loop has another range, or needs
  for (int i = 0; i < n; i++)
    a[i] = i;
  for (int i = 0; i < n; i++)
    b[i] = a[n - 1 - i];
}

// The statement can go neither before the first loop nor after the second.
void statement_between(int n, unsigned *restrict a, unsigned *restrict b) {
  // FUSE: :[[@LINE+1]]:3: not optimised: the next loop has another range, or needs
  for (int i = 0; i < n; i++)
    a[i] = i;
  b[9] = a[9];
  for (int i = 0; i < n; i++)
    b[i] += 1;
}

// Only the outer loops fuse.
void second_loop_may_not_run(int n, unsigned *restrict a, unsigned *restrict b) {
  // FUSE: :[[@LINE+1]]:3: fused 2 loops
  for (int row = 0; row < n; row++)
    for (int i = 0; i < n; i++)
      a[i] += i;
  for (int row = 0; row < n; row++)
    if (row * row % 3)
      for (int i = 0; i < n; i++)
        b[i] += 1;
}
