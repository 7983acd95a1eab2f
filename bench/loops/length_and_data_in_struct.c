/* Brightens bytes reached through a struct; each store might change the pointer or
   the length. An overlap check lets both be hoisted and the loop vectorise. */
#include "harness.h"

struct image {
  uint8_t *pixels;
  int count;
};

KERNEL void brighten(struct image *im, int amount) {
  for (int i = 0; i < im->count; i++)
    im->pixels[i] += amount;
}

void run(void) {
  int n = trips(300, 4000);
  struct image image = {bytes(n), n};
  TIMED(40000, brighten(&image, rep & 7));
  mix(image.pixels, n);
}
