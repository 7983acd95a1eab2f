// Channels are guessed for numbers that are read, in rows without a border.
// RUN: %clang -O3 -Rpass=loopx-specialize -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=specialised

void gain(float *out, const float *in, const float *gains, long n, long channels) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: specialised {{.*}} the usual numbers of channels
  for (long x = 0; x < n; x++)
    for (long c = 0; c < channels; c++)
      out[x * channels + c] = in[x * channels + c] * gains[c];
}

void with_border(float *out, const float *in, const float *gains, long n, long width) {
  for (long x = 0; x < n; x++)
    for (long c = 1; c < width - 1; c++)
      out[x * width + c] = in[x * width + c] * gains[c];
}

void pointers(char **out, char *const *rows, long n, long width) {
  for (long x = 0; x < n; x++)
    for (long c = 0; c < width; c++)
      out[x * width + c] = rows[c] + x;
}
