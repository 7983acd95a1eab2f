// A loop frees the object behind a reference, and goes on without reading it again.
// RUN: %same-results %s %t | FileCheck %s
// RUN: env LOOPX_OPTIONS=-loopx-ignore-cost %same-results %s %t
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define HIDDEN __attribute__((noinline))

enum { SIZE = 1000 };

struct Table {
  int keys[SIZE], least;
};

int marks[SIZE], values[SIZE];

HIDDEN Table &make() {
  void *pages = mmap(0, sizeof(Table), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  Table &table = *static_cast<Table *>(pages);
  table.keys[500] = values[500] = 7;
  marks[500] = 1;
  return table;
}

HIDDEN void release(Table &table, int at) {
  printf("%d\n", at);
  munmap(&table, sizeof table);
  memset(marks, 0, sizeof marks);
}

HIDDEN void under_a_condition(Table &table, int key, int n) {
  for (int i = 0; i < n; i++)
    if (marks[i] == 1 && table.keys[i] == key)
      release(table, i);
}

HIDDEN void after_an_exit(Table &table, int key, int n) {
  for (int i = 0; i < n; i++) {
    if (marks[i] == 2)
      break;
    if (table.keys[i] == key) {
      release(table, i);
      marks[i + 2] = 2;
      i++;
    }
  }
}

HIDDEN void field(Table &table, int n) {
  for (int i = 0; i < n; i++)
    if (marks[i] == 1 && values[i] > table.least)
      release(table, i);
}

HIDDEN void at_a_wrap(Table &table, int last, int n) {
  for (int i = 0; i < n; i++) {
    if (marks[i] == 1)
      values[i] = table.least;
    if (i == last)
      release(table, i);
  }
}

HIDDEN void always_read(Table &table, int key, int n) {
  // CHECK: :[[@LINE+1]]:{{.*}} with plain loads
  for (int i = 0; i < n; i++)
    if (table.keys[i] == key)
      printf("%d\n", i);
}

int main() {
  volatile int key = 7, last = 600, n = SIZE;
  under_a_condition(make(), key, n);
  after_an_exit(make(), key, n);
  field(make(), n);
  at_a_wrap(make(), last, n);
  always_read(make(), key, n);
}
