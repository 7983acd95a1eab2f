// A method that only larger objects have. The guard may not read it from a smaller one, which here
// ends at a page that cannot be read.
// RUN: %same-results %s %t | FileCheck %s
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define HIDDEN __attribute__((noinline))

typedef struct Base {
  int at, end;
  int (*next)(struct Base *);
} Base;

typedef struct {
  Base base;
  int (*peek)(Base *);
} Larger;

static int next(Base *base) { return base->at++ < base->end; }
static int peek(Base *base) { return base->at * 3; }

Larger larger = {{0, 50, next}, peek};
char never[64], sometimes[64] = {1, 0, 1, 1};

HIDDEN long sum_by_cast(Base *base, const char *peeks) {
  long sum = 0;
  // The method is a field of another struct.
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} inlined
  while (base->next(base))
    sum += *peeks++ ? ((Larger *)base)->peek(base) : 1;
  return sum;
}

HIDDEN long sum_by_address(Base *base, const char *peeks) {
  long sum = 0;
  // The address has no struct's type.
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} inlined
  while (base->next(base))
    sum += *peeks++ ? (*(int (**)(Base *))(base + 1))(base) : 1;
  return sum;
}

int main(void) {
  long page = sysconf(_SC_PAGESIZE);
  char *pages = mmap(0, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + page, page, PROT_NONE);
  Base *smaller = (Base *)(pages + page) - 1;
  *smaller = (Base){0, 50, next};
  printf("%ld\n", sum_by_address(smaller, never));
  smaller->at = 0;
  printf("%ld\n", sum_by_cast(smaller, never));
  printf("%ld\n", sum_by_address(&larger.base, sometimes));
  larger.base.at = 0;
  printf("%ld\n", sum_by_cast(&larger.base, sometimes));
}
