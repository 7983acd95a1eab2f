// A function that a sanitizer instruments compiles as it does without loopx. So every real fault is
// still reported, and no false one.
// DEFINE: %{flags} = -O3 --target=aarch64-linux-android -march=armv8-a+memtag -S -emit-llvm %kernels
// RUN: for each in address hwaddress thread memtag-stack; do \
// RUN:   clang %{flags} -fsanitize=$each -fno-sanitize-ignorelist -o %t.plain && \
// RUN:   %clang %{flags} -fsanitize=$each -fno-sanitize-ignorelist -o %t.loopx && \
// RUN:   cmp %t.plain %t.loopx || exit; done
// RUN: %remarks -Rpass-missed=loopx -fsanitize=memory -fno-sanitize-ignorelist -S -emit-llvm \
// RUN:   %kernels -o %t.ll 2>&1 | FileCheck %s --implicit-check-not=Rpass=
// CHECK: a sanitizer is to see each access as written

// UBSan's checks are ordinary branches, which every pass must keep.
// RUN: %same-results %program %t -fsanitize=undefined -fsanitize-trap=all
// RUN: %remarks -fsanitize=signed-integer-overflow,integer-divide-by-zero -fsanitize-trap=all \
// RUN:   -mllvm -loopx-ignore-cost %s -o %t.faulty 2>&1 | grep loopx-strength
// RUN: %t.faulty 7
// RUN: not --crash %t.faulty 0
// RUN: not --crash %t.faulty -1
#include <limits.h>
#include <stdlib.h>

__attribute__((noinline)) void divide(int *items, int n, int divisor) {
  for (int i = 0; i < n; i++)
    items[i] /= divisor;
}

int items[100] = {[77] = INT_MIN};

int main(int count, char **arguments) { divide(items, 50 * count, atoi(arguments[1])); }
