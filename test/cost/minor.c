// The default pipeline spends code only on loops that are a fair part of their function's work, and
// not on kinds of loop that are nearly always short.
// RUN: %clang -O3 -fno-builtin -Rpass=loopx -Rpass-missed=loopx -c %s -o %t.o 2>&1 \
// RUN:   | grep remark: | sort -t: -k2,2n | FileCheck %s --implicit-check-not='[-Rpass=loopx'
#include <stddef.h>

void use(int);

int alone(const int *a, int n, int key) {
  int i = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} searches {{.*}}[-Rpass=loopx-search]
  while (i < n && a[i] != key)
    i++;
  return i;
}

void beside_calls(const int *a, int n, int key) {
  int i = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} not optimised
  while (i < n && a[i] != key)
    i++;
  for (int j = 0; j < key; j++)
    use(i), use(j), use(n);
}

void beside_nest(const int *a, int n, int key) {
  int i = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} next to none of its function's time {{.*}}[-Rpass-missed=loopx]
  while (i < n && a[i] != key)
    i++;
  for (int j = 0; j < key; j++)
    for (int k = 0; k < key; k++)
      for (int l = 0; l < key; l++)
        use(i);
}

extern int limits[20];
int small_table(int value) {
  int i = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} not optimised
  while (limits[i] < value)
    i++;
  return i;
}

long cursor(const int *sorted, const int *keys, int n) {
  long at = 0, sum = 0;
  for (int i = 0; i < n; i++) {
    // CHECK: :[[@LINE+1]]:{{.*}} not optimised
    while (sorted[at] < keys[i])
      at++;
    sum += at;
  }
  return sum;
}

struct input {
  const unsigned char *next;
  unsigned left, word;
  int bits;
};

int refill(struct input *in) {
  // CHECK: :[[@LINE+1]]:{{.*}} not optimised
  while (in->bits < 8) {
    if (!in->left)
      return 0;
    in->word = in->word << 8 | *in->next++;
    in->bits += 8;
    in->left--;
  }
  return 1;
}

struct node {
  struct node *next;
};

int length(const struct node *p) {
  int count = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} guessing each node {{.*}}[-Rpass=loopx-unroll]
  for (; p; p = p->next)
    count++;
  return count;
}

void length_beside_calls(const struct node *p) {
  int count = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} not optimised
  for (; p; p = p->next)
    count++;
  use(count), use(0);
}

struct few {
  int items[8], count;
};

int among_few(const struct few *set, int key) {
  int i = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} a short array in a structure
  while (i < set->count && set->items[i] != key)
    i++;
  return i;
}

struct many {
  int items[800], count;
};

int among_many(const struct many *set, int key) {
  int i = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} searches {{.*}}[-Rpass=loopx-search]
  while (i < set->count && set->items[i] != key)
    i++;
  return i;
}
