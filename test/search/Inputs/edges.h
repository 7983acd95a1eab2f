/* Arrays that end, or begin, at memory that cannot be read. With -DON_HEAP they are blocks from
   malloc instead, for Valgrind. */
#include "case.h"

#include <sys/mman.h>

enum { SPAN = 65536 };

/* Lengths round the scalar prefix and round each size of block. */
static const int lengths[] = {1,  2,  15, 16, 17, 18, 19, 20, 27, 28, 29,  30,  31,  32,  33, 34,
                              35, 47, 48, 49, 63, 64, 65, 80, 97, 98, 130, 161, 200, 257, 300};

#define FOR_EACH_LENGTH(n)                                                                         \
  for (int n##_index = 0, n; n##_index < (int)(sizeof lengths / sizeof *lengths) &&                \
                             (n = lengths[n##_index]);                                             \
       n##_index++)

/* `size` bytes that lie `gap` bytes from the end (or the start) of readable memory. Each slot holds
   one array at a time. */
static void *place(int slot, size_t size, size_t gap, int at_start) {
  static char *slots[2];
#ifdef ON_HEAP
  free(slots[slot]);
  slots[slot] = (char *)malloc(size + gap);
  return slots[slot] + (at_start ? 0 : gap);
#else
  if (!slots[slot]) {
    slots[slot] = (char *)mmap(0, 3 * SPAN, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + SPAN;
    if (mprotect(slots[slot], SPAN, PROT_READ | PROT_WRITE))
      exit(2);
  }
  return slots[slot] + (at_start ? gap : SPAN - size - gap);
#endif
}

static void note(long value) { mix(&value, sizeof value); }

static void report(const char *what) { printf("%s %016llx\n", what, (unsigned long long)case_hash); }
