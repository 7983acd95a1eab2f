// Thirty million calls deep: far past any stack, so this ends only if no frame is kept. Nothing but
// loopx optimises the program.
// RUN: %emit-ir %s | %opt -passes=sroa,loopx-tailrec -o %t.bc
// RUN: clang -w -O0 %t.bc -o %t && %t | FileCheck %s
#include <stdio.h>

int is_odd(unsigned n);
int is_even(unsigned n) { return n == 0 ? 1 : is_odd(n - 1); }
int is_odd(unsigned n) { return n == 0 ? 0 : is_even(n - 1); }

unsigned long triangle(unsigned long n) { return n == 0 ? 0 : n + triangle(n - 1); }
unsigned long flip(unsigned long n) { return n == 0 ? 0 : n - flip(n - 1); }
double approach(long n) { return n == 0 ? 0 : approach(n - 1) * 0.5 + 1; }

// CHECK: 1 0 450000015000000 15000000 2.0
int main(void) {
  unsigned n = 30000000;
  printf("%d %d %lu %lu %.1f\n", is_even(n), is_odd(n), triangle(n), flip(n), approach(n));
}
