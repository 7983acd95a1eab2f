// Loops that threads cannot share, or that the analysis cannot show they can.
// RUN: %emit-ir -gline-tables-only %s | %opt -passes='sroa,loopx-parallel<work=0>' \
// RUN:   -pass-remarks=loopx -pass-remarks-missed=loopx -disable-output 2>&1 | FileCheck %s
//
// A thread's errno cannot be handed back where it is not known how to reach it.
// RUN: %emit-ir -gline-tables-only %s -DROOTS --target=x86_64-freebsd -fmath-errno \
// RUN:   | %opt -passes='sroa,loopx-parallel<work=0>' -pass-remarks-missed=loopx -disable-output \
// RUN:   2>&1 | FileCheck %s --check-prefix=ROOTS
double sqrt(double);

#ifdef ROOTS
void roots(int n, double *a) {
  // ROOTS: :[[@LINE+1]]:3: not optimised: its iterations depend
  for (int i = 0; i < n; i++)
    a[i] = sqrt(a[i]);
}
#else
// With one iteration put in terms of the other, the inner bound leaves 32 bits.
void far_apart(unsigned *a) {
  // CHECK: :[[@LINE+1]]:3: not optimised: its iterations depend
  for (long i = 0; i < 70000; i++)
    for (long j = 0; j <= 32768 * i; j++)
      a[i] += a[i + 65536];
}

// Each pair of these takes a dependence test, so the last statement gets none.
#define TWICE(k, each) each(k) each(k + 1)
#define EIGHT(k, each) TWICE(k, each) TWICE(k + 2, each) TWICE(k + 4, each) TWICE(k + 6, each)
#define MANY(each) EIGHT(0, each) EIGHT(8, each) EIGHT(16, each) EIGHT(24, each) EIGHT(32, each)
#define FROM_FAR_END(k) a[i] += a[2 * n + k - i] ^ a[3 * n + k - i];
void past_the_limit_of_tests(long n, unsigned *restrict a) {
  // CHECK: :[[@LINE+1]]:3: not optimised: its iterations depend
  for (long i = 0; i < n; i++) {
    MANY(FROM_FAR_END)
  }
}

// The element may be the calling thread's errno.
void reads_errno(int n, double *restrict a, int *errors, const int *restrict at) {
  // CHECK: :[[@LINE+1]]:3: not optimised: its iterations depend
  for (int i = 0; i < n; i++)
    a[i] = sqrt(a[i]) + errors[at[i]];
}


// Each thread would add to the totals.
void rows_have_a_total(int n, int a[restrict][64], int *restrict totals) {
  // CHECK: :[[@LINE+1]]:3: split the loop and shared
  for (int i = 1; i < n; i++) {
    totals[i] += totals[i - 1];
    for (int j = 0; j < 64; j++)
      a[i][j] = a[i - 1][j];
  }
}
#endif
