// Each kind of access, with every remainder.
// RUN: %same-results '--passes=loopx-vectorize<vectors=2>' %s %t | FileCheck %s
#define SIZES_N 0, 1, 3, 7, 8, 9, 15, 16, 17, 31, 32, 47, 64, 131
#define SIZES_M 1, 3
#define ELEMENTS(n, m) (4 * (n) + 256)
#include "nests.h"

NEST(contiguous) {
  // CHECK: :[[@LINE+1]]:3: vectorised the loop
  for (int i = 0; i < n; i++)
    c[i] = a[i] * 7 + (T)i;
}

NEST(reversed) {
  // CHECK: :[[@LINE+1]]:3: vectorised the loop
  for (int i = n - 1; i >= 0; i--)
    c[i] = a[n - 1 - i] + b[i];
}

NEST(strided) {
  // CHECK: :[[@LINE+1]]:3: vectorised the loop
  for (int i = 0; i < n; i++)
    c[3 * i] = a[2 * i + 1] + b[i * m];
}

NEST(masked) {
  // CHECK: :[[@LINE+1]]:3: vectorised the loop
  for (int i = 0; i < n; i++)
    if (b[i] > b[i + 1])
      c[i] = a[i] / (b[i] - b[i + 1]);
}

NEST(indirect) {
  static T table[256];
  memcpy(table, b, sizeof table);
  // CHECK: :[[@LINE+1]]:3: vectorised the loop
  for (int i = 0; i < n; i++)
    c[i] = table[(unsigned char)(int)a[i]];
}

// The element is read before the next iteration overwrites it.
NEST(reads_ahead) {
  // CHECK: :[[@LINE+1]]:3: vectorised the loop
  for (int i = 0; i < n; i++)
    c[i] = c[i + 1] + a[i];
}

// CHECK-NOT: remark
NEST(recurrence) {
  for (int i = 0; i < n; i++)
    c[i + 1] = c[i] + 1;
}

NEST(forbidden) {
#pragma clang loop vectorize(disable)
  for (int i = 0; i < n; i++)
    c[i] = a[i] * 7;
}
