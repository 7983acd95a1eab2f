// Which calls go, and which must stay.
// RUN: %emit-ir %s | %opt -passes=sroa,loopx-tailrec -S | FileCheck %s

// The depth is n, so only the loop back from the base case is left, and it is Horner's rule.
// CHECK-LABEL: @digits(
// CHECK-NOT: call {{.*}}@digits
// CHECK: mul i64 {{%[.a-z0-9]+}}, 10
// CHECK-NOT: call {{.*}}@digits
unsigned long digits(const unsigned char *digit, int n) {
  return n == 0 ? 0 : digits(digit + 1, n - 1) * 10 + *digit;
}

// Only the second of two calls can go.
// CHECK-LABEL: define {{.*}}@fibonacci(
// CHECK: call {{.*}}@fibonacci
// CHECK-NOT: call {{.*}}@fibonacci
unsigned fibonacci(unsigned n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

// Deeper calls read this frame's variable.
// CHECK-LABEL: define {{.*}}@escapes(
// CHECK: call {{.*}}@escapes
int escapes(const int *above, int n) {
  int here = *above + n;
  return n ? escapes(&here, n - 1) : *above;
}

struct node {
  struct node *next;
  double weight;
  int value;
};

// A list cannot be walked backwards, and a floating-point sum may not be regrouped.
// CHECK-LABEL: define {{.*}}@total(
// CHECK: call {{.*}}@total
double total(const struct node *node) { return node ? total(node->next) + node->weight : 0; }

// The load after the call may see what a deeper call stored.
// CHECK-LABEL: define {{.*}}@marks(
// CHECK: call {{.*}}@marks
int marks(struct node *node, int *last) {
  if (!node)
    return 0;
  *last = node->value;
  int below = marks(node->next, last);
  return below + node->value;
}

// Another definition may replace a weak partner.
__attribute__((weak)) int pong(int n);
// CHECK-LABEL: define {{.*}}@ping(
// CHECK: call {{.*}}@pong
int ping(int n) { return n ? pong(n - 1) : 0; }
int pong(int n) { return n ? ping(n - 1) : 1; }
