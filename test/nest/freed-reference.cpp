// The object behind a reference is gone, and the loops skip every read of it.
// RUN: %same-results %s %t | FileCheck %s
// RUN: env LOOPX_OPTIONS=-loopx-ignore-cost %same-results %s %t
#include <stdio.h>
#include <sys/mman.h>

#define HIDDEN __attribute__((noinline))

enum { SIZE = 64, ROWS = 100 };

struct Table {
  int weights[SIZE];
};

int input[ROWS * SIZE], output[ROWS * SIZE];

HIDDEN Table &make() {
  return *static_cast<Table *>(
      mmap(0, sizeof(Table), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

HIDDEN void release(Table &table) { munmap(&table, sizeof table); }

HIDDEN void by_columns(Table &table, int *out, const int *in, int n) {
  release(table);
  // CHECK: :[[@LINE+1]]:{{.*}} [-Rpass=loopx-nest]
  for (int j = 0; j < SIZE; j++)
    for (int i = 0; i < n; i++)
      if (in[i * SIZE + j] < 0)
        out[i * SIZE + j] = in[i * SIZE + j] * table.weights[j];
}

int main() {
  volatile int n = ROWS;
  by_columns(make(), output, input, n);
  printf("%d\n", output[0]);
}
