/* Loops that still match their pass after it has changed them. */
#include <string.h>

void lower(char *text, char key, char by) {
  for (size_t i = 0; i < strlen(text); i++)
    if (text[i] > key)
      text[i] -= by;
}

struct source {
  int (*next)(struct source *);
  long at, last;
};

static int up(struct source *self) { return self->at++ < self->last; }

void open_source(struct source *source) { source->next = up; }

/* The store may change the method, so the copy keeps its indirect call. */
void count(struct source *source, char *counter) {
  while (source->next(source))
    ++*counter;
}

// The outer loop is declined while it holds the inner one, and could be vectorised once that is a
// formula.
#ifdef __x86_64__
__attribute__((target("arch=x86-64-v3")))
#endif
void count_bits(long n, unsigned char factor, unsigned char *counts, const unsigned char *words) {
  for (long i = 0; i < n; i++) {
    int count = 0;
    for (unsigned char word = words[i] * factor; word; word >>= 1)
      count += word & 1;
    counts[i] = count;
  }
}

// LLVM makes several loops of this one. Those that loopx leaves must stay left.
void flagged(unsigned n, int mode, unsigned flags, float key, float by, float *to, float *from,
             float *limit, float *extra) {
  for (unsigned i = 0; i < n; i++) {
    float v = from[i];
    if (flags & 1) v = -v;
    if (limit[2] > key) v *= by;
    if (flags & 4) v = v + extra[i];
    switch (mode) { case 1: v += 1; break; case 2: v *= v; break; case 4: continue; default: v = 2; }
    if (v > key && (flags & 16)) break;
    to[i] = flags & 32 ? v : v / 2;
  }
}
