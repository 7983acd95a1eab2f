/* A loop for each pass of the default pipeline. There are no headers, so any target compiles it. */
#define KERNEL __attribute__((noinline))
typedef unsigned long long u64;

KERNEL unsigned digits(const unsigned char *text, int n) {
  return n ? digits(text + 1, n - 1) * 10 + *text : 0;
}

struct source {
  int (*next)(struct source *);
  int at, last;
};

static int next_number(struct source *self) { return self->at < self->last ? ++self->at : 0; }

void count_to(struct source *source, int last) { *source = (struct source){next_number, 0, last}; }

KERNEL int drain(struct source *source) {
  int sum = 0;
  for (int item; (item = source->next(source));)
    sum += item;
  return sum;
}

KERNEL u64 rest(u64 number, u64 step) {
  while (number >= step)
    number -= step;
  return number;
}

KERNEL void ring(int *slots, int size, int head, const int *items, int n) {
  for (int i = 0; i < n; i++)
    slots[(head + i) % size] = items[i];
}

KERNEL void brighten(unsigned char *out, const unsigned char *in, int pixels, int channels) {
  for (int i = 0; i < pixels; i++)
    for (int c = 0; c < channels; c++)
      out[i * channels + c] = in[i * channels + c] / 2 + 100;
}

KERNEL void product(int n, const int *a, const int *b, int *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      c[i * n + j] = 0;
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
    }
}

KERNEL int find(const int *items, int n, int key) {
  for (int i = 0; i < n; i++)
    if (items[i] == key)
      return i;
  return -1;
}

struct buffer {
  unsigned char *data;
  int length;
};

KERNEL void invert(struct buffer *buffer) {
  for (int i = 0; i < buffer->length; i++)
    buffer->data[i] ^= 0x55;
}

KERNEL void divide(int *items, int n, int divisor) {
  for (int i = 0; i < n; i++)
    items[i] /= divisor;
}

struct node {
  struct node *next;
  int value;
};

KERNEL int total(const struct node *node) {
  int sum = 0;
  for (; node; node = node->next)
    sum += node->value;
  return sum;
}
