// `while` loops by weakest precondition.
// RUN: %same-results '--passes=loopx-unroll<factor=3>' %s %t | FileCheck %s
// RUN: %emit-ir %s | %opt -passes='sroa,loopx-unroll<factor=3>' -S | FileCheck %s --check-prefix=IR
#include "sweep.h"

// The joined body subtracts once and the joined test compares once.
// IR-LABEL: @quotient(
// IR: repeat:
// IR-NOT: {{icmp|br}}
// IR: add nuw nsw i32 %{{.*}}, 3
// IR-NEXT: add i32
// IR-NEXT: sub
// IR-NEXT: icmp
// IR-NEXT: br
KERNEL int quotient(int a, int b) {
  int q = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} unrolled 3 times, joining the tests into one
  while (a >= b)
    a -= b, q++;
  return q * 1000 + a;
}

// A test two steps ahead says nothing of the step between if the value wraps.
KERNEL unsigned climb(uint8_t x, uint8_t step, uint8_t limit) {
  unsigned trips = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} joining the tests into one
  while (x < limit)
    x += step, trips++;
  return trips << 8 | x;
}

// The three tests are one comparison of the exponent.
// IR-LABEL: @power(
// IR: repeat:
// IR-NOT: br
// IR: icmp ugt i64 %{{.*}}, 3
// IR-NEXT: br
KERNEL uint64_t power(uint64_t a, uint64_t n, uint64_t m) {
  uint64_t r = 1;
  // CHECK: :[[@LINE+1]]:{{.*}} joining the tests into one
  while (n > 0) {
    if (n % 2 == 1)
      r = r * a % m;
    a = a * a % m;
    n /= 2;
  }
  return r;
}

// The next test divides, so a branch comes before each division.
// IR-LABEL: @gcd(
// IR: rem i32
// IR: br i1
// IR: rem i32
// IR: br i1
// IR: rem i32
KERNEL int gcd(int a, int b) {
  // CHECK: :[[@LINE+1]]:{{.*}} keeping each test, which cannot safely run early
  while (b > 0) {
    int r = a % b;
    a = b, b = r;
  }
  return a;
}

struct node {
  struct node *next;
};

KERNEL int length(const struct node *p) {
  int count = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} keeping each test
  for (; p; p = p->next)
    count++;
  return count;
}

KERNEL int creep(float x, const char *stop) {
  int i = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} joining the tests that can safely run early
  for (; x < 3; x += 0.1F, i++)
    if (stop[i])
      break;
  return i;
}

DRIVER int main(void) {
  static struct node nodes[20];
  static char stop[64] = {[17] = 1};
  RANGE (x, 0, 255)
    RANGE (step, 1, 255) {
      note(quotient(x, step)), note(gcd(x, step - 1)), note(power(x, step - 1, 251));
      EACH (limit, 1, 100, 128, 254, 255)
        note(limit <= 128 || step % 2 ? climb(x, step, limit) : 0);
    }
  RANGE (i, 1, 19) {
    nodes[i].next = &nodes[i - 1];
    note(length(&nodes[i])), note(length(NULL)), note(creep(i * 0.2F, stop));
  }
  report("while");
}
