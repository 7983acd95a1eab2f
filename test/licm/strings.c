// Stores that change a string's length without storing a zero character, or that give it one.
// RUN: %emit-ir %s -gline-tables-only | %opt -passes=sroa,loopx-licm -pass-remarks=loopx -o %t.bc 2>&1 \
// RUN:   | FileCheck %s
// RUN: lli -O0 %t.bc | FileCheck %s --check-prefix=RESULT
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wchar.h>

typedef short __attribute__((may_alias, aligned(1))) Pair;
typedef wchar_t __attribute__((may_alias, aligned(1))) Unaligned;

// Half of the pair is zero.
long pairs(char *s, const int *at, long n) {
  long sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} 1 on first use
  for (long i = 0; i < n; i++) {
    sum += strlen(s);
    *(Pair *)(s + at[i]) = 'a';
  }
  return sum;
}

// The store straddles two characters, and clears one.
long straddles(wchar_t *s, const int *at, long n) {
  long sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} 1 on first use
  for (long i = 0; i < n; i++) {
    sum += wcslen(s);
    *(Unaligned *)((char *)s + at[i]) = 'a';
  }
  return sum;
}

// The string has no end until the first store.
long ends_it(char *s, char *end, long n) {
  long sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} 1 under a guard
  for (long i = 0; i < n; i++) {
    end[i] = 0;
    sum += strlen(s);
  }
  return sum;
}

__attribute__((optnone, noinline)) int main(void) {
  char text[] = "0123456789";
  wchar_t wide[] = L"0123456789";
  long size = sysconf(_SC_PAGESIZE);
  char *page = mmap(0, 2 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(page + size, size, PROT_NONE);
  memset(page, 'x', size);
  // RESULT: 14 13 50
  printf("%ld %ld %ld\n", pairs(text, (int[]){3, 3}, 2), straddles(wide, (int[]){10, 10}, 2),
         ends_it(page + size - 20, page + size - 10, 5));
}
