// Loops that must stay scalar, each with its remark.
// RUN: %clang -O3 --target=x86_64-linux-gnu -march=x86-64-v3 -Rpass=loopx-search \
// RUN:   -Rpass-missed=loopx-search -fno-caret-diagnostics -c %s -o %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='at a time'

long wait_for(const volatile int *a, long n) {
  for (long i = 0; i < n; i++)
    if (a[i])
      return i;
  return -1;
}

long by_table(const unsigned char *text, long n, const char *is_space) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} depends on more than consecutive elements
  for (long i = 0; i < n; i++)
    if (is_space[text[i]])
      return i;
  return -1;
}

long by_column(const int *a, long n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} not next to each other
  for (long i = 0; i < n; i++)
    if (a[i * 100])
      return i;
  return -1;
}

// A lane past the exit might divide by zero.
long divides(const int *a, long n, int key) {
  for (long i = 0; i < n; i++)
    if (key % a[i] == 0)
      return i;
  return -1;
}

// Unrolled by hand, but the copies differ.
long uneven(const int *a, long n, int key) {
  for (long i = 0; i < n; i += 4)
    if (a[i] == key || a[i + 1] == key || a[i + 2] != key || a[i + 3] == key)
      return i;
  return -1;
}

unsigned hash(const char *text, long n) {
  unsigned sum = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} would not vectorise
  for (long i = 0; i < n && text[i]; i++)
    sum = sum * 31 + text[i];
  return sum;
}

long brief(const int *a, long n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} too short
  for (long i = 0; i < (n & 31); i++)
    if (a[i])
      return i;
  return -1;
}

long forbidden(const int *a, long n) {
#pragma clang loop vectorize(disable)
  for (long i = 0; i < n; i++)
    if (a[i])
      return i;
  return -1;
}

// Most pointers are not null.
void release_all(void **a, long n, void (*release)(void *)) {
  for (long i = 0; i < n; i++)
    if (a[i])
      release(a[i]);
}
