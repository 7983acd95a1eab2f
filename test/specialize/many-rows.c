// From 2^31 rows on, the guard leaves the nest to the original loops.
// RUN: %emit-ir %s | %opt -pass-remarks=loopx -o %t.bc 2>&1 \
// RUN:   -passes='sroa,instcombine<no-verify-fixpoint>,loop(loop-rotate),loopx-specialize' \
// RUN:   | grep flattened
// RUN: clang -O2 %t.bc -o %t && %t
#include <stddef.h>
#include <sys/mman.h>

__attribute__((noinline)) void halve(char *items, long rows, long columns) {
  for (long i = 0; i < rows; i++)
    for (long j = 0; j < columns; j++)
      if (items[i * columns + j])
        items[i * columns + j] /= 2;
}

// Pages that are only read take no memory.
int main(int count, char **arguments) {
  long rows = (1L << 31) + 5;
  char *items =
      mmap(NULL, rows, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  items[0] = items[rows - 1] = 6;
  halve(items, rows, count);
  return items[0] != 3 || items[rows - 1] != 3;
}
