// Channels that are written out by hand, with their source at every distance from their target.
// RUN: %same-results %s %t | FileCheck %s
#include "case.h"

KERNEL void gather(float *to, const float *from, const int *index, float weight, int n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} packed 4
  for (int k = 0; k < n; k++) {
    const float *pixel = from + index[k];
    to[0] += pixel[0] * weight;
    to[1] += pixel[1] * weight;
    to[2] += pixel[2] * weight;
    to[3] += pixel[3] * weight;
  }
}

// The stores descend, and the weight is loaded again after each.
KERNEL void descending(float *to, const float *from, const int *index, const float *weight, int n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} packed 4
  for (long k = 0; k < n; k++) {
    const float *pixel = from + index[k];
    to[4 * k + 3] = pixel[3] * *weight + 4;
    to[4 * k + 2] = pixel[2] * *weight + 3;
    to[4 * k + 1] = pixel[1] * *weight + 2;
    to[4 * k] = pixel[0] * *weight + 1;
  }
}

// Loads and stores of different sizes, and a stored value that is used afterwards.
KERNEL int widen(int *to, const unsigned char *from, const int *index, int n) {
  int sum = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} packed 3
  for (long k = 0; k < n; k++) {
    const unsigned char *pixel = from + index[k];
    to[3 * k] = pixel[0] * 5;
    to[3 * k + 1] = pixel[1] * 5;
    sum += to[3 * k + 2] = pixel[2] * 5;
  }
  return sum;
}

int main(void) {
  int index[8] = {0, 1, 0, 5, 9, 2, 30, 7};
  for (int lead = -20; lead <= 40; lead++) {
    float *data = floats(200), *to = data + 50;
    gather(to, to + lead, index, hide(3), hide(8));
    descending(to, to + lead, index, data, hide(8));
    descending(to, data, index, to + lead, hide(8));
    int *words = ints(100);
    words[0] = widen(words + 20, (unsigned char *)(words + 20) + lead, index, hide(8));
    mix(data, 200 * sizeof *data);
    mix(words, 100 * sizeof *words);
    printf("%d %016llx\n", lead, (unsigned long long)case_hash);
  }
}
