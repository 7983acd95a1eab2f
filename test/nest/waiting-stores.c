// Strided stores that cannot wait to be transposed with those of the next trips.
// RUN: %same-results --passes=loopx-nest %s %t | FileCheck %s
// RUN: %emit-ir --target=x86_64-linux-gnu -march=x86-64-v3 %s \
// RUN:   | %opt -passes=sroa,loopx-nest -S | FileCheck %s --check-prefix=IR
#define SIZES_N 0, 9, 17
#define SIZES_M 0, 5, 11
#define ELEMENTS(n, m) 6000
#include "nests.h"

// Another store to the same element would overtake it.
NEST(overwritten) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}transposed
  for (int i = 0; i < n; i++) {
    T sum = 0;
    for (int j = 0; j < m; j++) {
      sum = sum * 3 + a[i * 64 + j];
      b[i * 64 + j] = sum;
      b[i * 64 + j + 1] = j;
    }
    c[i] = sum;
  }
}

// Some of the stores are not made.
NEST(in_some_trips) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}vectorised
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 44; j++) {
      if (j * j & 4)
        c[i * 64 + j] = a[j * 64 + i];
      b[i] += a[j * 64 + i] * a[i * 64 + j];
    }
}

// The condition becomes a bound of the unrolled loop.
NEST(in_the_first_trips) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}vectorised
  for (int i = 0; i < 44; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < n; k++) {
        b[j * 64 + i] += a[k * 64 + i] * a[i * 64 + j + 3000];
        if (3 * k < m)
          c[i * 64 + k] = a[k * 64 + j];
      }
}

// The lanes of different trips share elements, so the stores keep their order.
// IR-LABEL: @shared_elements(
// IR-NOT: store <4 x i32>
// IR: load <4 x i32>
// IR-NOT: store <4 x i32>
// IR: {{^}}}
NEST(shared_elements) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}vectorised
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      c[j - i * 2 + 99] = a[i * 64 + j];
      b[i] = b[i] * 3 + a[i * 64 + j];
    }
}
