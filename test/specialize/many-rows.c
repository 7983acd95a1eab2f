// From 2^31 rows on, the guard leaves the nest to the original loops.
// RUN: %clang -O3 -Rpass=loopx %s -o %t 2>&1 | grep flattened
// RUN: %t
#include <stddef.h>
#include <sys/mman.h>

__attribute__((noinline)) void halve(char *items, unsigned long rows, unsigned long columns) {
  for (unsigned long i = 0; i < rows; i++)
    for (unsigned long j = 0; j < columns; j++)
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
