// What cannot be lifted is named in the user's terms.
// RUN: %clang -O2 -c %s -o %t.o -Rpass-missed=loopx -fno-caret-diagnostics 2>&1 | FileCheck %s
#include <complex>

namespace maths {
float weight(int);
}

void calls(int n, float *y) {
  // CHECK-DAG: [[@LINE+1]]:{{.*}} it calls maths::weight, which may have side effects
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += maths::weight(j);
}

void complex_product(int n, std::complex<double> *y, const std::complex<double> *a) {
  // CHECK-DAG: [[@LINE+1]]:{{.*}} a complex product calls the library{{.*}}-fcx-limited-range
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += a[i] * a[j];
}

void sparse(int n, float *y, const int *start, const float *a) {
  // CHECK-DAG: [[@LINE+1]]:{{.*}} the trip count of a loop in it is not linear
  for (int i = 0; i < n; i++)
    for (int j = start[i]; j < start[i + 1]; j++)
      y[i] += a[j];
}

void checks_data(int n, float *y, const float *a) {
  // CHECK-DAG: [[@LINE+1]]:{{.*}} it has a check that depends on the data
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      if (a[j * n + i] < 0)
        __builtin_trap();
      y[i] += a[j * n + i];
    }
}

void breaks(int n, float *y, const float *a) {
  // CHECK-DAG: [[@LINE+1]]:{{.*}} it has an early exit
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n && a[j * n + i] > 0; j++)
      y[i] += a[j * n + i];
}

void is_volatile(int n, float *y, volatile float *a) {
  // CHECK-DAG: [[@LINE+1]]:{{.*}} it has a volatile or atomic access
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += a[j * n + i];
}
