// Loops in which a scan would skip too much, or read what the loop does not. Each has one flaw.
// RUN: %emit-ir --target=x86_64-linux-gnu -gline-tables-only %s \
// RUN:   | %opt -passes=sroa,loopx-search -pass-remarks=loopx -disable-output 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark
// RUN: %emit-ir --target=i686-linux-gnu -msse2 %s \
// RUN:   | %opt -passes=sroa,loopx-search -pass-remarks=loopx -disable-output 2>&1 | count 0

int first[1000], second[1000];
void notify(void);

// Taken, but not where pointers have 32 bits.
const int *plain(const int *p) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} searches
  while (*p)
    p++;
  return p;
}

// The inner loop may never end.
long inner_loop(long i, unsigned odd) {
  while (first[i++]) {
    unsigned at = 0;
    do
      at += 2;
    while (at != odd);
  }
  return i;
}

// Every iteration stores, and not to consecutive elements.
void stores_in_place(long i, long *seen) {
  while (first[i])
    *seen = i++;
}

// The subscript wraps at 8 bits, in a wider variable.
long wraps_inside(long i) {
  while (first[i])
    i = (unsigned char)i + 1;
  return i;
}

// The work may overwrite the key.
void key_overwritten(int *to, const int *key, long i) {
  while (first[i] != *key)
    to[i++] = 1;
}

// After the last match the key points past its array.
const int *key_moves(const int *key, long i, long n) {
  for (; i != n; i++)
    if (first[i] == *key)
      key++;
  return key;
}

void key_moves_in_memory(const int **key, long i, long n) {
  for (; i != n; i++)
    if (first[i] == **key)
      ++*key;
}

// The last call may free the key.
void key_freed(const int *key, long i, long n) {
  for (; i != n; i++)
    if (first[i] == *key)
      notify();
}

// The flag may never be read, so the scan stops wherever it would be.
long flag_under_condition(const int *flag, long i) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} skips ahead
  while (first[i] != 7 || !*flag)
    i++;
  return i;
}

// So too for an array of unknown size.
long array_under_condition(const int *a, const int *b, long i) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} skips ahead
  while (a[i] != 7 || !b[i])
    i++;
  return i;
}

// A load that may not run does not stand for the one that does.
long loaded_twice(const int *a, long i, int flag) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} searches
  for (int unused;; i++) {
    if (flag)
      unused = a[i];
    if (a[i])
      return i;
  }
}

// A lane past the exit might divide by zero.
long divides(long i, int key) {
  while (key % first[i])
    i++;
  return i;
}

// The exponent of a vector is one scalar.
long exponent(long i) {
  while (__builtin_powif(2, first[i]) < 100)
    i++;
  return i;
}

// These counters move away from their bounds, so no formula says when the array is first read.
long away_upwards(const int *a, unsigned long i, unsigned long n) {
  while (i > n && a[i])
    i++;
  return i;
}

long away_downwards(const int *a, unsigned long i, unsigned long n) {
  while (i < n && a[i])
    i--;
  return i;
}

// Only two arrays of unknown size are kept in step, and only with one size of element.
long three_arrays(const int *a, const int *b, const int *c, long i) {
  while (a[i] + b[i] != c[i])
    i++;
  return i;
}

long two_sizes(const int *a, const short *b, long i) {
  while (a[i] != b[i])
    i++;
  return i;
}

// Elements that do not fill lanes evenly.
__attribute__((target("avx2"))) long far_apart(const int *a, long i) {
  while (a[i * 4])
    i++;
  return i;
}

long three_apart(const char *a, long i) {
  while (a[i * 3])
    i++;
  return i;
}

long overlapping(const short *a, long i) {
  while (*(const int *)(a + i))
    i++;
  return i;
}

// A plain load would take the elements in between.
long every_other(long i) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} aligned loads
  while (first[i * 2])
    i++;
  return i;
}

// The stores run towards the loads.
void work_meets_search(const int *a, int *to, long i) {
  while (a[i--])
    *to++ = 0;
}

// The element that is carried may be overwritten after its load.
long carried_then_stored(long i, int last) {
  for (; last; i++) {
    last = first[i];
    if (second[i])
      first[i] = 0;
  }
  return i;
}

// Only what comes from the inductions can be computed again after a skip.
long carried_twice(long i, int last, int before_last) {
  for (; before_last; i++) {
    before_last = last;
    last = first[i];
  }
  return i;
}

// The first step begins in the iteration before, whose event may have skipped the load,
long past_not_loaded(const int *a, const int *b, long i, int last, unsigned odd) {
  for (unsigned at; last; i++) {
    last = a[i];
    if (last == 7)
      for (at = 0; at != odd;)
        at += 2;
    else if (b[i])
      break;
  }
  return i;
}

// or moved its array,
long past_elsewhere(const int *a, const int *b, long i, int last) {
  for (; last; i++) {
    last = a[i];
    if (b[i] == 7)
      b += 100;
  }
  return i;
}

// and it cannot look back further, past an event.
long past_before_event(const int *a, long i, long n, int last, unsigned odd) {
  for (int now, at; i != n; i++) {
    now = a[i];
    if (now == last)
      for (at = 0; at != odd;)
        at += 2;
    last = now;
  }
  return i;
}

// Unrolled by hand, but one element is passed over,
long copies_apart(const long *a, long i) {
  while (a[i] && a[i + 2])
    i += 2;
  return i;
}

// or is tested in another way,
long copies_differ(const long *a, long i) {
  while (a[i] != 1 && a[i + 1] != 2)
    i += 2;
  return i;
}

// or is read before the test of the one ahead of it.
long copies_read_early(const long *a, long i) {
  for (long x, y;; i += 2) {
    x = a[i], y = a[i + 1];
    if (x)
      break;
    if (y)
      break;
  }
  return i;
}
