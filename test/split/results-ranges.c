// Ring buffers, rows, periods and edges give the same results at every length, with indices that
// start out of range or below zero, and with arrays that overlap.
// RUN: %same-results --passes=loopx-split %s %t | FileCheck %s
// RUN: %same-results %s %t | FileCheck %s --check-prefixes=CHECK,ROTATED
#include "case.h"

KERNEL int ring_remainder(int *ring, int capacity, int at, const int *in, int n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} split where its index wraps
  for (int i = 0; i < n; i++) {
    ring[at] = in[i];
    at = (at + 1) % capacity;
  }
  return at;
}

KERNEL int ring_reset(int *ring, int capacity, int at, const int *in, int n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} split where its iterator changes course
  for (int i = 0; i < n; i++) {
    ring[at] += in[i];
    if (++at >= capacity)
      at = 0;
  }
  return at;
}

KERNEL int ring_backwards(int *ring, int capacity, int at, const int *in, int n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} split where its iterator changes course
  for (int i = n - 1; i >= 0; i--) {
    at = at > 0 ? at - 1 : capacity - 1;
    ring[at] ^= in[i];
  }
  return at;
}

KERNEL int ring_mask(int *ring, int mask, int at, const int *in, int n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} split where its index wraps
  for (int i = 0; i < n; i++)
    ring[((unsigned)at + i) & mask] = in[i];
  return 0;
}

struct queue {
  int *data;
  int head, capacity;
};

KERNEL void push_all(struct queue *queue, const int *in, int n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} split where its index wraps
  for (int i = 0; i < n; i++) {
    queue->data[queue->head] = in[i] % 64 + 1;
    queue->head = (queue->head + 1) % queue->capacity;
  }
}

KERNEL int rows(int *out, int width, int first, const int *in, int n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} split where its index wraps
  for (int i = first; i < first + n; i++)
    out[i] = in[i / width] - in[i % width];
  return 0;
}

KERNEL int channels(int *out, int unused, int first, const int *in, int n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} split by the period of its counter
  for (int i = first; i < first + n; i++)
    out[i] ^= in[i % 3] + in[i / 3];
  return 0;
}

KERNEL int cycle(int *out, int unused, int first, const int *in, int n) {
  unsigned channel = first & 1;
  // ROTATED-DAG: :[[@LINE+1]]:{{.*}} split by the period of its counter
  for (int i = 0; i < n; i++) {
    out[i] ^= in[channel];
    if (++channel == 3)
      channel = 0;
  }
  return channel;
}

KERNEL int echo(int *out, int delay, int shift, const int *in, int n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} split at the tests of its counter
  for (int i = 0; i < n; i++) {
    int value = in[i];
    if (i >= delay)
      value ^= in[i - delay];
    if (i + shift < n)
      value ^= in[i + shift] >> 1;
    out[i] = value;
  }
  return 0;
}

KERNEL int clamped(int *out, int radius, int unused, const int *in, int n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} split at the tests of its counter
  for (int i = n - 1; i >= 0; i--)
    out[i] = in[i - radius < 0 ? 0 : i - radius] ^ in[i + 2 > n - 1 ? n - 1 : i + 2];
  return 0;
}

KERNEL int ends(int *out, int unused, int also_unused, const int *in, int n) {
  // ROTATED-DAG: :[[@LINE+1]]:{{.*}} split at the tests of its counter
  for (int i = 0; i < n; i++)
    out[i] = (i == 0 ? 7 : in[i - 1]) ^ (i == n - 1 ? 9 : in[i + 1]);
  return 0;
}

KERNEL int find_in_ring(int *ring, int capacity, int at, const int *in, int n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} split where its index wraps
  for (int i = 0; i < n; i++)
    if (ring[(at + i) % capacity] % 61 == 0)
      return i;
  return -1;
}

// The exit is not foreseen, and may be taken in the very trip that wraps.
KERNEL int ring_until(int *ring, int capacity, int at, const int *in, int n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} split where its index wraps
  do {
    ring[at] = *in;
    at = (at + 1) % capacity;
  } while (--n > 0 && *in++ % 5);
  return at;
}

int main(void) {
  int (*kernels[])(int *, int, int, const int *, int) = {ring_remainder, ring_reset, ring_backwards, ring_mask, rows, channels, cycle, echo, clamped, ends, find_in_ring, ring_until};
  int lengths[] = {0, 1, 2, 5, 31, 32, 33, 64, 131}, widths[] = {1, 2, 7, 15, 40, 63, 200};
  int starts[] = {-45, -1, 0, 1, 6, 39, 70}, *source = ints(1024), memory[1024];
  for (int l = 0; l < 9; l++)
    for (int w = 0; w < 7; w++)
      for (int s = 0; s < 7; s++) {
        memcpy(memory, source, sizeof memory);
        for (int k = 0; k < 24; k++) {
          int result = kernels[k / 2](memory + 300, widths[w], starts[s], k % 2 ? memory + 297 : source + 300, lengths[l]);
          mix(&result, sizeof result);
          mix(memory + 250, 1000);
        }
        // The queue's own fields may lie in its data.
        struct queue *queue = (struct queue *)(memory + (s % 2 ? 300 : 100));
        *queue = (struct queue){(int *)queue + (s % 2 ? 2 : 200), w % 2, widths[w]};
        push_all(queue, source, lengths[l]);
        mix(memory + 302, 1000);
      }
  return finish();
}
