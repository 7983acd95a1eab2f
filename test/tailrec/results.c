// Each kind of recursion gives the same result as a loop.
// RUN: %same-results --passes=loopx-tailrec %s %t | FileCheck %s --check-prefixes=CHECK,NAMED
// RUN: %same-results %s %t | FileCheck %s
#include "case.h"

KERNEL unsigned gcd(unsigned a, unsigned b) {
  // NAMED-DAG: :[[@LINE+1]]:{{.*}} turned 1 tail call into a loop
  return b ? gcd(b, a % b) : a;
}

long third(long n, int bias, long sum);
long second(long sum, long n);

KERNEL long first(long n, long sum) {
  // NAMED-DAG: :[[@LINE+1]]:{{.*}} merged the tail calls of 3 functions
  if (n == 0)
    return sum;
  return n % 5 ? second(sum + n, n - 1) : third(n - 1, 7, sum);
}

KERNEL long second(long sum, long n) {
  if (n % 4 == 1)
    return second(sum ^ 9, n - 1);
  return n ? third(n - 1, 2, sum) : -sum;
}

KERNEL long third(long n, int bias, long sum) {
  if (n == 0)
    return sum + bias;
  return n % 3 ? first(n - 1, sum + bias) : second(sum - 1, n - 1);
}

KERNEL unsigned bits(const int *x, int n) {
  // NAMED-DAG: :[[@LINE+1]]:{{.*}} turned 1 accumulating call into a loop
  return n ? x[0] ^ bits(x + 1, n - 1) : 5;
}

KERNEL unsigned alternating(unsigned n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} turned 2 accumulating calls into a loop
  if (n < 2)
    return n + 3;
  if (n % 2)
    return n - alternating(n - 1) * 3;
  return (alternating(n / 2) << 2) + 1;
}

struct node {
  const struct node *next;
  int value;
};

KERNEL unsigned long list_hash(const struct node *node) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} turned 1 accumulating call into a loop
  return node ? list_hash(node->next) * 31 + node->value : 17;
}

KERNEL unsigned digits(const int *x, int n, unsigned base, long stride) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} runs back from the base case
  return n <= 0 ? (unsigned)*x : digits(x + stride, n - 1, base, stride) * base + *x;
}

KERNEL double horner(const int *x, int i, int n, double at) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} runs back from the base case
  if (i == n)
    return 0.1;
  double coefficient = x[i] / 7.0;
  return horner(x, i + 1, n, at) * at + coefficient;
}

KERNEL void suffix_sums(int *x, int n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} runs back from the base case
  if (n < 2)
    return;
  x[1] ^= n;
  suffix_sums(x + 1, n - 1);
  if (x[1] % 3)
    x[0] = (x[0] + x[1]) % 1000;
}

// The load before the call reads what deeper calls then overwrite.
KERNEL int relay(int *x, int n) {
  if (n == 0)
    return 0;
  int before = x[1];
  x[1] = x[0];
  return relay(x + 1, n - 1) / 2 + before;
}

int main(void) {
  int *x = ints(400);
  struct node nodes[100];
  for (int n = 0; n < 100; n++) {
    nodes[n] = (struct node){n ? nodes + n - 1 : NULL, x[n]};
    suffix_sums(x, n);
    printf("%u %ld %ld %u %u %lu %u %u %a %d\n", gcd(x[n], n), first(n, 1), second(1, n), bits(x, n), alternating(x[n]),
           list_hash(nodes + n), digits(x, n, 10, 2), digits(x + 200, n, -3, -1), horner(x, 0, n, 0.7), relay(x + 250, n));
  }
}
