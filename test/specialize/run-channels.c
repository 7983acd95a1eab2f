// Loops over channels, for every count round the specialised ones and with overlapping arrays.
// RUN: %same-results %s %t | FileCheck %s
// RUN: %same-results --passes='loop(loop-rotate),loopx-specialize' %s %t
#include "case.h"

KERNEL void halve(short *to, const short *from, int pixels, int channels) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} flattened
  for (int x = 0; x < pixels; x++)
    for (int c = 0; c < channels; c++)
      if (from[x * channels + c] & 3)
        to[x * channels + c] = from[x * channels + c] / 2;
}

// The rows have a gap, which only the guard can tell.
KERNEL void padded(short *to, const short *from, long pixels, long channels) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} flattened
  for (long x = 0; x < pixels; x++)
    for (long c = 0; c < channels; c++)
      to[x * channels + c] = from[x * (channels + 1) + c] + 1;
}

// The body uses both counters, so it cannot be flat.
KERNEL void ramp(short *to, const short *gain, int pixels, int channels) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} specialised for an inner count of 3, 4, 2 or 1
  for (int x = 0; x < pixels; x++)
    for (int c = 0; c < channels; c++)
      to[x * channels + c] += gain[c] + x;
}

KERNEL int loudest(const short *from, int frames, int channels) {
  int best = 0, total = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} specialised for an inner count of 3, 4, 2 or 1
  for (int x = 0; x < frames; x++) {
    total = 0;
    for (int c = 0; c < channels; c++)
      total += *from++;
    best = total > best ? total : best;
  }
  return best + total;
}

KERNEL void shuffle(short *to, const short *from, const int *order, int pixels, int channels) {
  // CHECK-DAG: :[[@LINE+2]]:{{.*}} specialised for an inner count of 3, 4, 2 or 1
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} packed 4
  for (int x = 0; x < pixels; x++)
    for (int c = 0; c < channels; c++)
      to[x * channels + c] = from[order[x] * channels + c] * 3 + 1;
}

KERNEL void solve(double a[][6], double *x, int n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} inner count of 6, going by the length of an array's rows
  for (int i = 1; i < n; i++)
    for (int k = 0; k < i; k++)
      x[i] -= a[i][k] * x[k];
}

KERNEL void unfilter(short *row, int n, int distance) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} a distance of {{.*}} going by the callers' constants
  for (int i = distance; i < n; i++)
    row[i] += row[i - distance];
}

KERNEL void extract(short *to, const short *from, long n, long stride) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} a stride of {{.*}} going by the callers' constants
  for (long i = 0; i < n; i++)
    to[i] = from[i * stride];
}

int main(void) {
  static const int counts[] = {-1, 0, 1, 2, 3, 4, 5, 64, 65};
  short *data = (short *)bytes(8000);
  int *order = ints(40);
  for (int i = 0; i < 40; i++)
    order[i] %= 9;
  for (int i = 0; i < 9; i++) {
    int channels = hide(counts[i]);
    for (int pixels = 0; pixels < 40; pixels += 13)
      for (int lead = -5; lead < 7; lead++) {
        short *to = data + 10, *from = lead == 6 ? data + 1000 : to + lead;
        halve(to, from, pixels, channels);
        padded(to, from, pixels, channels);
        ramp(to, from, pixels, channels);
        shuffle(to, from, order, pixels, channels);
        to[0] += loudest(from, pixels, channels);
        unfilter(to, pixels, 3);
        unfilter(to, pixels, 1);
        unfilter(to, pixels, channels < 0 ? 0 : channels);
        extract(to, from, pixels, 2);
        extract(to, from, pixels, channels < 0 ? 0 : channels);
        mix(data, 800);
      }
    double *a = doubles(36), *x = doubles(6);
    solve((double (*)[6])a, x, hide(i - 2));
    solve((double (*)[6])a, a + 12, hide(i - 2));
    mix(x, 6 * sizeof *x);
    mix(a, 36 * sizeof *a);
    mix(data, 8000);
    printf("%d %016llx\n", channels, (unsigned long long)case_hash);
  }
}
