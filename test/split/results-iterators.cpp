// Chained, flattened and inclusive iterators, with empty segments and at the ends of their types.
// RUN: %same-results --passes=loopx-split %s %t | FileCheck %s --check-prefixes=CHECK,NAMED
// RUN: %same-results %s %t | FileCheck %s --check-prefixes=CHECK%if llvm-22 %{,INLINED%}
#include "case.h"

struct Chain {
  const int *a, *a_end, *b, *b_end;
  bool in_second;
  const int *next() {
    if (!in_second && a != a_end)
      return a++;
    in_second = true;
    return b == b_end ? nullptr : b++;
  }
};

KERNEL int chained(const int *a, int a_count, const int *b, int b_count) {
  Chain chain{a, a + a_count, b, b + b_count, false};
  int sum = 0;
  // INLINED-DAG: :[[@LINE+1]]:{{.*}} split where its iterator changes course
  while (const int *item = chain.next())
    sum += *item;
  return sum;
}

KERNEL int stages(const int *a, int a_count, const int *b, int b_count) {
  int sum = 0, stage = 0, i = 0, j = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} split where its iterator changes course
  for (;;)
    switch (stage) {
    case 0:
      i < a_count ? sum += a[i++] : stage = 1;
      break;
    case 1:
      j < b_count ? sum += b[j++] * 3 : stage = 2;
      break;
    default:
      return sum + i;
    }
}

struct Segment {
  int *data;
  long length;
};

KERNEL void flattened(const Segment *next, const Segment *last) {
  int *at = nullptr, *end = nullptr;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} split where its iterator changes course
  for (;;) {
    while (at == end) {
      if (next == last)
        return;
      at = next->data;
      end = at + next++->length;
    }
    *at++ ^= 5;
  }
}

KERNEL int inclusive(const int *table, unsigned char first, unsigned char last) {
  int sum = 0;
  // NAMED-DAG: :[[@LINE+1]]:{{.*}} split where its iterator changes course
  for (bool done = first > last; !done;) {
    sum += table[first];
    done = first == last;
    first += !done;
  }
  return sum;
}

KERNEL int grid(int *const *rows, int height, int width) {
  int sum = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} split where its iterator changes course
  for (int row = 0, column = 0; row < height;) {
    sum += rows[row][column];
    if (++column == width)
      column = 0, row++;
  }
  return sum;
}

int main() {
  int *data = ints(600), *rows[] = {data + 90, data, data + 300};
  const int lengths[] = {0, 1, 2, 3, 9, 32, 33, 100, 254, 255};
  for (int a : lengths)
    for (int b : lengths) {
      Segment segments[] = {{data + 5, a}, {data, 0}, {data + 200, b}, {data + 1, a / 2}};
      flattened(segments, segments + (a + b) % 5);
      int sums[] = {chained(data, a, data + 300, b), stages(data, a, data + 300, b), inclusive(data, a, b), grid(rows, a % 4, b + 1)};
      mix(sums, sizeof sums);
    }
  mix(data, 600 * sizeof *data);
  return finish();
}
