/* Memory at which an access that the program does not make faults. */
#ifndef FENCE_H
#define FENCE_H
#include "nests.h"

#include <sys/mman.h>

enum { FENCED_BYTES = 1 << 16 };

/* The first and the end of some elements that have unmapped pages on both sides. */
static T *volatile fenced, *volatile fenced_end, *volatile nowhere;

__attribute__((constructor)) DRIVER static void build_fences(void) {
  char *pages = mmap(NULL, 3 * FENCED_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + FENCED_BYTES, FENCED_BYTES, PROT_READ | PROT_WRITE);
  nowhere = (T *)(pages + FENCED_BYTES / 2);
  fenced = (T *)(pages + FENCED_BYTES);
  fenced_end = (T *)(pages + 2 * FENCED_BYTES);
  for (T *element = fenced; element != fenced_end; element++)
    *element = (T)(next_random() % 199 + 1);
}
#endif
