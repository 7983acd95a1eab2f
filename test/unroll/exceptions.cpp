// A call that throws leaves from whichever copy it is in, with that copy's values.
// RUN: %emit-ir %s | %opt -passes='sroa,loopx-rotate,loopx-accumulate' -pass-remarks=loopx \
// RUN:   -o %t.bc 2>&1 | FileCheck %s
// RUN: clang++ %t.bc -o %t && %t
// CHECK: moved the test to the bottom
// CHECK: split 1 accumulator 4 ways

__attribute__((noinline)) static int checked(int i, int bad) {
  if (i == bad)
    throw i;
  return i;
}

__attribute__((noinline)) static int sum_until_thrown(int n, int bad) {
  int sum = 0;
  try {
    for (int i = 0; i < n; i++)
      sum += checked(i, bad);
  } catch (int) {
    return -sum;
  }
  return sum;
}

__attribute__((optnone, noinline)) int main() {
  for (int n = 0; n < 12; n++)
    for (int bad = 0; bad <= n; bad++)
      if (sum_until_thrown(n, bad) != (bad < n ? -1 : 1) * bad * (bad - 1) / 2)
        return 1;
}
