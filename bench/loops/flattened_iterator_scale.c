/* Scales every element of a list of segments through one flat iterator. Recovering
   the two-level loop nest lets the inner loop vectorise. */
#include "harness.h"

struct segment {
  float *data;
  size_t len;
};

struct cursor {
  const struct segment *next, *last;
  float *at, *end;
};

static float *cursor_next(struct cursor *c) {
  while (c->at == c->end) {
    if (c->next == c->last)
      return NULL;
    c->at = c->next->data;
    c->end = c->at + c->next->len;
    c->next++;
  }
  return c->at++;
}

KERNEL void scale_all(const struct segment *segs, size_t count, float k) {
  struct cursor c = {segs, segs + count, NULL, NULL};
  for (float *p; (p = cursor_next(&c));)
    *p = *p * k + 1;
}

void run(void) {
  int n = trips(300, 4000), count = n / 200 + 1;
  float *data = floats(n), k = hide(-9999) / 1e4f;
  struct segment segments[21];
  for (int i = 0, used = 0; i < count; used += segments[i++].len)
    segments[i] = (struct segment){
        data + used, i + 1 < count ? next_random() % (2 * (n - used) / (count - i)) : n - used};
  TIMED(50000, scale_all(segments, count, k));
  mix(data, n * sizeof *data);
}
