// What a split loop looks like, and which loops the default pipeline leaves alone.
// RUN: %emit-ir %s | %opt -passes='sroa,loop(loop-rotate),loopx-split' -S | FileCheck %s
// RUN: %clang -O3 --target=x86_64-linux-gnu -march=x86-64-v3 -S -o /dev/null %s \
// RUN:   -fno-caret-diagnostics -Rpass='loopx-split' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=DEFAULT --implicit-check-not=remark

// The stretch is a straight copy: the remainder is taken only after it.
// CHECK-LABEL: @ring_write(
// CHECK: repeat{{[0-9]+}}:
// CHECK-NOT: srem
// CHECK: load i32
// CHECK-NOT: srem
// CHECK: store i32
// CHECK-NOT: srem
// CHECK: br i1 {{.*}}label %repeat
int ring_write(int *ring, int capacity, int at, const int *in, int n) {
  // DEFAULT: :[[@LINE+1]]:3: remark: split where its index wraps, into 1 counted loop
  for (int i = 0; i < n; i++) {
    ring[at] = in[i];
    at = (at + 1) % capacity;
  }
  return at;
}

// Whether the index wraps depends on the data, so no stretch can be measured ahead.
// CHECK-LABEL: @ring_filter(
// CHECK-NOT: repeat
// CHECK: ret i32
int ring_filter(int *ring, int capacity, int at, const int *in, int n) {
  for (int i = 0; i < n; i++)
    if (in[i] > 0) {
      ring[at] = in[i];
      at = (at + 1) % capacity;
    }
  return at;
}

// A volatile bound is read in every trip.
// CHECK-LABEL: @volatile_edge(
// CHECK-NOT: repeat
// CHECK: ret void
void volatile_edge(int *x, int n, volatile int *edge) {
  for (int i = 0; i < n; i++)
    if (i < *edge)
      x[i] = 0;
}

// CHECK-LABEL: @forbidden(
// CHECK-NOT: repeat
// CHECK: ret void
void forbidden(int *x, const int *y, int n, int width) {
#pragma clang loop distribute(disable)
  for (int i = 0; i < n; i++)
    x[i] = y[i % width];
}

// Legal, but an ordered sum would be no faster without the mask.
// CHECK-LABEL: @ordered_sum(
// CHECK: repeat
float ordered_sum(const float *ring, unsigned at, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++)
    sum += ring[(at + i) & 1023];
  return sum;
}

// Legal, but too short to repay the set-up.
void short_ring(float *out, const float *ring, unsigned at, unsigned mask, unsigned n) {
  for (unsigned i = 0; i < n % 16; i++)
    out[i] = ring[(at + i) & mask];
}

// Legal, but the windows are short and the loop over x is the one to vectorise.
void window(int *out, const int *in, int n, int radius) {
  for (int x = 0; x < n; x++) {
    int sum = 0;
    for (int k = -radius; k <= radius; k++)
      sum += in[x + k < 0 ? 0 : x + k];
    out[x] = sum;
  }
}
