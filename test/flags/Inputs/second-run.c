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
