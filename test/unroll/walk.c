// List walks: to a sentinel, and with guessed nodes. The lists lie in a row, in a row with one gap,
// and at random; the sentinel links to itself or does not.
// RUN: %same-results '--passes=loopx-unroll<factor=3>' %s %t | FileCheck %s
// RUN: %same-results %s %t | grep loopx-unroll | FileCheck %s --check-prefix=GUESS
// RUN: %emit-ir %s | %opt -passes='sroa,loopx-unroll<factor=3>' -S | FileCheck %s --check-prefix=IR
// RUN: %clang -O3 -fsanitize=address -Rpass=loopx-unroll -c %s -o %t.o 2>&1 | count 0
#include "sweep.h"

struct node {
  int value;
  struct node *next;
} sentinel;

// IR-LABEL: @length(
// IR: repeat:
// IR-NOT: br
// IR: load ptr
// IR-NOT: br
// IR: load ptr
// IR-NOT: br
// IR: load ptr
// IR: br i1
KERNEL int length(const struct node *p) {
  int count = 0;
  // CHECK: :[[@LINE+2]]:{{.*}} unrolled a walk to a sentinel, testing once every 3 steps
  // GUESS: :[[@LINE+1]]:{{.*}} guessing each node
  for (; p != &sentinel; p = p->next)
    count++;
  return count;
}

KERNEL int sum_odd(const struct node *p) {
  int sum = 0;
  // CHECK: :[[@LINE+2]]:{{.*}} a walk to a sentinel
  // GUESS: :[[@LINE+1]]:{{.*}} guessing each node
  for (; p != &sentinel; p = p->next)
    if (p->value & 1)
      sum += p->value;
  return sum;
}

// The end may not be readable.
KERNEL const struct node *find(const struct node *p, const struct node *end, int value) {
  // CHECK: :[[@LINE+2]]:{{.*}} keeping each test
  // GUESS: :[[@LINE+1]]:{{.*}} guessing each node
  while (p != end && p->value != value)
    p = p->next;
  return p;
}

// The sentinel must not be written.
KERNEL void bump(struct node *p) {
  // CHECK: :[[@LINE+2]]:{{.*}} keeping each test
  // GUESS: :[[@LINE+1]]:{{.*}} guessing each node
  for (; p != &sentinel; p = p->next)
    p->value++;
}

// The sentinel's value is 0.
KERNEL int divide(const struct node *p) {
  int sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} keeping each test
  for (; p != &sentinel; p = p->next)
    sum += 1000 / p->value;
  return sum;
}

// GUESS-NOT: :[[@LINE+3]]:
KERNEL const struct node *look_up(struct node **table, int value) {
  const struct node *p = table[value % 8];
  while (p && p->value != value)
    p = p->next;
  return p;
}

DRIVER int main(void) {
  static struct node nodes[101];
  RANGE (n, 0, 50)
    RANGE (gap, 0, n + 1) {
      struct node *head = &sentinel;
      RANGE (i, 1, n) {
        struct node *p = &nodes[gap > n ? i * i % 101 : i + (i > gap)];
        *p = (struct node){i, head};
        head = p;
      }
      EACH (is_linked, 0, 1) {
        sentinel.next = is_linked ? &sentinel : NULL;
        note(length(head)), note(sum_odd(head)), note(divide(head));
        note(find(head, &sentinel, gap)->value);
        bump(head);
      }
    }
  note(sentinel.value);
  report("walks");
}
