/* The program that tools/demo runs: three loop nests as people write them. */
#include <stdio.h>

enum { SIDE = 400, SAMPLES = 48000, TAPS = 63 };

struct image {
  int width, height;
  unsigned char *pixels;
};

__attribute__((noinline)) void multiply(double *c, const double *a, const double *b, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

__attribute__((noinline)) void filter(float *out, const float *in, int n, const float *taps,
                                      int count) {
  for (int i = 0; i + count <= n; i++) {
    float sum = 0;
    for (int k = 0; k < count; k++)
      sum += taps[k] * in[i + k];
    out[i] = sum;
  }
}

__attribute__((noinline)) void blur(struct image *to, const struct image *from, int radius) {
  for (int y = radius; y < from->height - radius; y++)
    for (int x = radius; x < from->width - radius; x++) {
      int sum = 0;
      for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
          sum += from->pixels[(y + dy) * from->width + x + dx];
      to->pixels[y * to->width + x] = sum / 25;
    }
}

static double a[SIDE * SIDE], b[SIDE * SIDE], c[SIDE * SIDE];
static float sound[SAMPLES], filtered[SAMPLES];
static unsigned char sharp[SIDE * SIDE], soft[SIDE * SIDE];

static void print_checksum(const char *name, const void *data, size_t size) {
  unsigned sum = 0;
  for (size_t i = 0; i < size; i++)
    sum = sum * 31 + ((const unsigned char *)data)[i];
  printf("%s %08x\n", name, sum);
}

int main(void) {
  /* The compiler must not know the sizes, as it would not in a real program. */
  volatile int sizes[] = {SIDE, SAMPLES, TAPS, 2};
  int side = sizes[0], samples = sizes[1], taps = sizes[2], radius = sizes[3];
  unsigned random = 1;
  for (int i = 0; i < SIDE * SIDE; i++) {
    random = random * 1664525 + 1013904223;
    sharp[i] = random >> 24;
    a[i] = sharp[i] / 255.0;
    b[i] = 1 - a[i];
    sound[i % SAMPLES] = a[i];
  }
  for (int i = 0; i < 3; i++)
    multiply(c, a, b, side);
  for (int i = 0; i < 100; i++)
    filter(filtered, sound, samples, sound + i, taps);
  for (int i = 0; i < 50; i++)
    blur(&(struct image){side, side, soft}, &(struct image){side, side, sharp}, radius);
  print_checksum("product", c, sizeof c);
  print_checksum("sound", filtered, sizeof filtered);
  print_checksum("picture", soft, sizeof soft);
  return 0;
}
