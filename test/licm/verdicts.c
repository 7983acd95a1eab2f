// What is hoisted with no guard, inside `loop(...)`, and what must stay.
// RUN: %emit-ir -fno-discard-value-names %s | %opt -passes='sroa,loop(loopx-licm)' -S | FileCheck %s

// CHECK-LABEL: @arithmetic(
// CHECK: mul nsw i32 %a, %b
// CHECK: for.cond:
// CHECK-NOT: = mul
// CHECK: ret void
void arithmetic(int *x, int n, int a, int b) {
  for (int i = 0; i < n; i++)
    x[i] += a * b;
}

// The test runs at least once, and no store of a float changes what it reads.
// CHECK-LABEL: @bound(
// CHECK: load i32, ptr %n
// CHECK: call i32 @margin
// CHECK: for.cond:
__attribute__((const)) int margin(int);
void bound(float *x, const int *n) {
  for (int i = 0; i < margin(*n); i++)
    x[i] = 0;
}

// The divisor may be 0 where the division is never reached.
// CHECK-LABEL: @division(
// CHECK: [[SAFE:%[0-9]+]] = select i1 {{.*}}, i32 1, i32
// CHECK-NEXT: udiv i32 {{.*}}, [[SAFE]]
// CHECK: for.cond:
void division(unsigned *x, int n, unsigned a, unsigned b) {
  for (int i = 0; i < n; i++)
    if (x[i])
      x[i] = a / b;
}

// The store may change the bound, and there is no guard here.
// CHECK-LABEL: @overlap(
// CHECK-NOT: load
// CHECK: for.cond:
void overlap(int *x, const int *n) {
  for (int i = 0; i < *n; i++)
    x[i] = 0;
}

// The pointer may be null where the load is never reached; the call and the volatile load may give
// something new each time.
// CHECK-LABEL: @stays(
// CHECK-NOT: {{load|call}}
// CHECK: for.cond:
int next(void);
int stays(const int *x, const int *maybe, volatile int *port) {
  int sum = 0;
  for (int i = 0; i < *port + next(); i++)
    if (x[i])
      sum += *maybe;
  return sum;
}
