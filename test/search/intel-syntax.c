// The scan's assembly suits a file in either syntax, and either assembler.
// REQUIRES: x86-assembler
// DEFINE: %{compile} = %clang -O3 -Rpass=loopx-search -c %s -o %t.o
// RUN: %{compile} -masm=intel -fno-integrated-as 2>&1 | FileCheck %s
// RUN: %{compile} -masm=att -fno-integrated-as 2>&1 | FileCheck %s
// RUN: %{compile} -masm=intel -march=x86-64-v3 2>&1 | FileCheck %s

// CHECK: with aligned loads
long position(const int *a, long n, int key) {
  for (long i = 0; i < n; i++)
    if (a[i] == key)
      return i;
  return -1;
}
