// Where nothing is transformed the object has the same bytes as without the plugin. Here every
// pass is made to refuse at its last step, after all its analysis and trial copies.
// RUN: for flags in '-O2' '-O3 -g' '-O3 -g -fPIC -ffast-math'; do \
// RUN:   clang $flags -c %s -o %t.plain.o && \
// RUN:   %clang $flags -mllvm -loopx-stop-after=0 -c %s -o %t.o && cmp %t.plain.o %t.o || exit 1; \
// RUN: done
// RUN: %clang -O3 -mllvm -loopx-exclude='*' -c %s -o %t.o && clang -O3 -c %s -o - | cmp - %t.o

// The refusals were real: left alone, loopx does change this file.
// RUN: %clang -O3 -c %s -o %t.changed.o && not cmp %t.o %t.changed.o

struct Image {
  int width, height;
  float *pixels;
};
struct Lock {
  ~Lock();
};
struct Node {
  Node *next;
};
void work(int);
static int table[256];

void matmul(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

void blur(Image *out, const Image *in, int radius) {
  for (int y = 0; y < in->height; y++)
    for (int x = 0; x < in->width - radius; x++) {
      float sum = 0;
      for (int k = 0; k < radius; k++)
        sum += in->pixels[y * in->width + x + k];
      out->pixels[y * out->width + x] = sum;
    }
}

int histogram(const unsigned char *bytes, int n, int divisor) {
  for (int i = 0; i < n; i++)
    table[bytes[i]] += i / divisor;
  return table[n & 255];
}

int find(const int *values, int n, int wanted) {
  for (int i = 0; i < n; i++)
    if (values[i] == wanted)
      return i;
  return -1;
}

unsigned quotient(unsigned a, unsigned b) {
  unsigned count = 0;
  for (; a >= b; a -= b)
    count++;
  return count;
}

int length(const Node *node) { return node ? 1 + length(node->next) : 0; }

void may_throw(int n, bool twice) {
  for (int i = 0; i < n; i++) {
    Lock lock;
    work(twice ? 2 * i : i);
  }
}
