/* Convolution of a byte image held in a struct, with a run-time radius and a clamp. */
#include "harness.h"

struct image {
  int width, height, stride;
  unsigned char *pixels;
};

KERNEL void convolve(struct image *dst, const struct image *src, const int *kernel, int radius,
                     int shift) {
  int size = 2 * radius + 1;
  for (int y = radius; y < src->height - radius; y++)
    for (int x = radius; x < src->width - radius; x++) {
      int sum = 0;
      for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
          sum += kernel[(dy + radius) * size + dx + radius] *
                 src->pixels[(y + dy) * src->stride + x + dx];
      sum >>= shift;
      dst->pixels[y * dst->stride + x] = sum > 255 ? 255 : sum;
    }
}

void run(void) {
  int w = sized(320, 1280), h = sized(120, 720), *kernel = ints(25);
  struct image src = {w, h, w + 16, bytes((w + 16) * h)}, dst = {w, h, w, bytes(w * h)};
  TIMED(3, convolve(&dst, &src, kernel, hide(2), hide(13)));
  mix(dst.pixels, w * h);
}
