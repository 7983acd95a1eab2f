// Products and remainders that become counters, as a function pass and inside `loop(...)`.
// RUN: %same-results --passes=loopx-strength %s %t | FileCheck %s --check-prefixes=CHECK,GUARD
// RUN: %same-results '--passes=loop(loopx-strength),verify<loops>,verify<domtree>' %s %t \
// RUN:   | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: %emit-ir %s | %opt -passes=sroa,loopx-strength -S | FileCheck %s --check-prefix=IR
// RUN: %clang -O3 -Rpass=loopx-strength -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=PAYS
#include "sweep.h"

// IR-LABEL: @commissions(
// IR-NOT: {{mul|getelementptr inbounds}}
// IR: ret void
KERNEL void commissions(int *out, int n, int step) {
  // PAYS: :[[@LINE+2]]:{{.*}} replaced 1 multiplication by an addition
  // CHECK: :[[@LINE+1]]:{{.*}} replaced 2 multiplications by an addition each
  for (int i = 0; i < n; i++)
    out[i] = (i + 1) * step;
}

// The subscript wraps, so the address is not a sum.
// IR-LABEL: @wrapped(
// IR: getelementptr inbounds
KERNEL int wrapped(const int *table, unsigned n, unsigned step) {
  int sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} replaced 1 multiplication by an addition
  for (unsigned i = 0; i < n; i++)
    sum += table[(uint8_t)(i * step)];
  return sum;
}

// IR-LABEL: @grid(
// IR-NOT: {{div|rem}} i
// IR: ret void
KERNEL void grid(int n, int width) {
  // CHECK: :[[@LINE+1]]:{{.*}} replaced 2 divisions by a counter each
  for (int i = 0; i < n; i++)
    note(i / width), note(i % width);
}

// Counters need a start that is not negative, which only a guard can tell.
KERNEL void strided(int first, int end, int width) {
  // GUARD: :[[@LINE+2]]:{{.*}} by a counter each
  // PLAIN: :[[@LINE+1]]:{{.*}} by a multiplication each
  for (int i = first; i < end; i += 5)
    note(i / width), note(i % width);
}

KERNEL int ring(int p, int size, int n) {
  // PAYS: :[[@LINE+2]]:{{.*}} replaced 1 remainder by a comparison
  // CHECK: :[[@LINE+1]]:{{.*}} replaced 1 remainder by a comparison
  for (int i = 0; i < n; i++)
    if ((sweep_hash >> i & 3) != 1)
      p = (p + 1) % size;
  return p;
}

struct cursor {
  unsigned at, size;
};

KERNEL void advance(struct cursor *cursor, unsigned step, volatile char *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} replaced 1 remainder by a comparison
  for (int i = 0; i < 3; i++) {
    cursor->at = (cursor->at + step) % cursor->size;
    *out += cursor->at;
  }
}

DRIVER int main(void) {
  int out[256] = {0};
  char total = 0;
  commissions(out, 256, -7);
  RANGE (width, -128, 255)
    RANGE (first, -128, 127) {
      if (!width)
        continue;
      struct cursor cursor = {first, width};
      advance(&cursor, first * 3, &total);
      grid(first / 4, width), strided(first, first + 40, width);
      note(ring(first, width, 9)), note(wrapped(out, 5, width)), note(cursor.at + total);
    }
  EACH (width, INT32_MIN, INT32_MAX, 1 << 30) {
    strided(INT32_MAX - 45, INT32_MAX - 5, width), strided((1 << 30) - 9, (1 << 30) + 9, width);
    note(ring(INT32_MIN, width, 9)), note(ring(INT32_MAX - 9, width, 9));
  }
  grid(0, 0);
  report("counters");
}
