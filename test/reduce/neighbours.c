// Loops whose iterations are tied together, but not by a true recurrence.
// RUN: %same-results %s %t | FileCheck %s %if llvm-22 %{--check-prefixes=CHECK,LLVM22%}
#include "samples.h"

float a[MOST], b[MOST], c[MOST], d[MOST];
unsigned table[MOST], triangle[MOST][MOST];

// CHECK-DAG: neighbours.c:[[@LINE+3]]:{{.*}} keeps a previous value
KERNEL float late_load(int n) {
  float before = 1;
  for (int i = 0; i < n; i++) {
    a[i] = before * d[i];
    before = b[i] + c[i];
    b[i] = a[i] + d[i];
  }
  return before;
}

// CHECK-DAG: neighbours.c:[[@LINE+2]]:{{.*}} keeps a previous value
KERNEL void stored_before(int n) {
  for (int i = 1; i < n; i++) {
    a[i] = b[i - 1] + c[i];
    b[i] = b[i + 1] - d[i];
  }
}

// CHECK-DAG: neighbours.c:[[@LINE+2]]:{{.*}} peeled the iterations that wrap around
KERNEL void wrap_around(int n) {
  for (int i = 0, last = MOST - 1, second = MOST - 2; i < n; second = last, last = i++)
    a[i] = b[i] + b[last] - b[second];
}

// CHECK-DAG: neighbours.c:[[@LINE+3]]:{{.*}} floating-point counter
KERNEL float ramp(int n) {
  float x = 3;
  for (int i = 0; i < n; i++) {
    a[i] = x * b[i];
    x -= 0.25F;
  }
  return x;
}

// CHECK-DAG: neighbours.c:[[@LINE+3]]:{{.*}} took a test off the chain
KERNEL float sum_above(int n) {
  float sum = -0.0F;
  for (int i = 0; i < n; i++)
    if (b[i] > 3)
      sum += b[i];
  return sum;
}

// CHECK-DAG: neighbours.c:[[@LINE+2]]:{{.*}} where a store and a load cross
KERNEL void mirror(int n) {
  for (int i = 0; i < n; i++)
    a[i] = a[n - 1 - i] + b[i];
}

// CHECK-DAG: neighbours.c:[[@LINE+2]]:{{.*}} merged the stores
KERNEL void three_ways(int n) {
  for (int i = 0; i < n; i++)
    if (d[i] < 2)
      a[i] += b[i] * c[i];
    else if (d[i] == 2)
      a[i] += b[i] * b[i];
    else
      a[i] += c[i] * c[i];
}

// CHECK-DAG: neighbours.c:[[@LINE+3]]:{{.*}} interchanged the loops of a reduction
KERNEL unsigned by_columns(const unsigned *from, int rows, int columns) {
  unsigned sum = 0;
  for (int column = 0; column < columns; column++)
    for (int row = 0; row < rows; row++)
      sum += from[row * columns + column];
  return sum;
}

// Its lanes outnumber those of the stage that takes what is left over.
// CHECK-DAG: neighbours.c:[[@LINE+3]]:{{.*}} interchanged the loops of a reduction
KERNEL unsigned char parity(const unsigned char *from, int rows, int columns) {
  unsigned char bits = 0;
  for (int column = 0; column < columns; column++)
    for (int row = 0; row < rows; row++)
      bits ^= from[row * columns + column];
  return bits;
}

// The sum need not wait for the element before, so the outer loop can run in lanes.
// LLVM22-DAG: neighbours.c:[[@LINE+2]]:{{.*}} vectorised the loop at line [[@LINE+2]]
KERNEL void solve_triangle(int n) {
  for (int i = 1; i < n; i++) {
    unsigned sum = table[i - 1] >> 3;
    for (int k = 0; k < i; k++)
      sum += table[k] * triangle[k][i];
    table[i] = sum;
  }
}

static void note_reals(const float *values) {
  for (volatile int i = 0; i < MOST; i++)
    note(values[i] == values[i] ? mixed(values[i]) : 0);
}

int main(void) {
  static unsigned weights[MOST];
  FOR_EACH_SAMPLE(n, style) {
    if (style == 4)
      continue; // Which NaN a sum of two yields is not specified.
    FILL(b, style);
    FILL(c, style);
    FILL(d, style);
    FILL(weights, style);
    FILL(table, style);
    FILL(triangle[n], style);
    note(mixed(late_load(n))), note_reals(a);
    stored_before(n), note_reals(a), note_reals(b);
    wrap_around(n), note_reals(a);
    note(mixed(ramp(n)) + mixed(sum_above(n)));
    mirror(n), three_ways(n), note_reals(a);
    note(by_columns(weights, 5, n / 5) + parity((unsigned char *)weights, style, n / 2));
    solve_triangle(n), note_bytes(table, sizeof table);
  }
  return report();
}
