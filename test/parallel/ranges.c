// Every iteration runs exactly once, for each team and for counts round each grain.
// RUN: %emit-ir %s | %opt -passes='sroa,loopx-parallel<work=0>' -o %t.bc
// RUN: clang -O1 %t.bc %S/Inputs/runtime.c -o %t && %t | FileCheck %s
// CHECK: wrong 0, not forked 0
// CHECK-NEXT: busiest thread has 5{{[0-2]}}%
#include "sweep.h"

extern int team_size, forks;
int omp_get_thread_num(void);

KERNEL void line(unsigned char *visits, long first, long end) {
  for (long i = first; i < end; i++)
    visits[i]++;
}

KERNEL void triangle(unsigned char *visits, long first, long end) {
  for (long i = first; i < end; i++)
    for (long j = end - 3; j <= i + 1; j++)
      visits[i] += 2;
}

// The lie that this is const lets the loop record who runs it.
__attribute__((const, noinline)) int runner(long row) { return omp_get_thread_num(); }

KERNEL void sign_triangle(unsigned char *cells, long n) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j <= i; j++)
      cells[i * n + j] = 1 + runner(i);
}

DRIVER int main(void) {
  static unsigned char visits[1 << 18];
  long wrong = 0, serial = 0;
  RANGE (team, 2, 5)
    EACH (around, 20, 64 * team, 192 * team, 384 * team, 1536 * team, 4 * 64 * team)
      RANGE (n, around - 19, around + 20)
        RANGE (is_triangle, 0, 1) {
          memset(visits, 0, n + 9);
          team_size = team, forks = 0;
          (is_triangle ? triangle : line)(visits, 4, n + 4);
          serial += !forks;
          RANGE (i, 0, n + 8)
            wrong += visits[i] != (i < 4 || i >= n + 4 ? 0
                                   : !is_triangle      ? 1
                                   : i < n             ? 0
                                                       : 2 * (i - n + 1));
        }
  printf("wrong %ld, not forked %ld\n", wrong, serial);
  long done_by[3] = {0}, n = 500;
  memset(visits, 0, sizeof visits);
  team_size = 2;
  sign_triangle(visits, n);
  RANGE (i, 0, n * n - 1)
    done_by[visits[i]]++;
  printf("busiest thread has %ld%%\n",
         100 * done_by[1 + (done_by[2] > done_by[1])] / (done_by[1] + done_by[2]));
}
