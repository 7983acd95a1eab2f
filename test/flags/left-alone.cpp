// Each of these loops would be transformed but for one thing, which the remark names.
// RUN: %remarks -Rpass-missed=loopx --target=x86_64-pc-windows-msvc -fexceptions -fcxx-exceptions \
// RUN:   -S -emit-llvm %s -o %t.ll 2>&1 | FileCheck %s --implicit-check-not=Rpass=

// The same number may be two places, and two numbers one.
// CHECK: it uses another address space
void divide_in_segment(int __attribute__((address_space(256))) * items, int n, int divisor) {
  for (int i = 0; i < n; i++)
    items[i] /= divisor;
}

__attribute__((convergent, const)) int vote(int) noexcept;

// CHECK: it has a call that cannot be copied
void divide_votes(int *items, int n, int divisor) {
#pragma clang loop unroll(disable)
  for (int i = 0; i < n; i++)
    items[i] = vote(items[i]) / divisor;
}

// CHECK: it has a call that cannot be copied
void divide_with_patch(int *items, int n, int divisor) {
  for (int i = 0; i < n; i++) {
    asm goto("" :: ::skip);
    items[i] /= divisor;
  skip:;
  }
}

void may_throw();

// The back end would delete a call of the scan, which does not name the handler.
// CHECK: the function handles exceptions with funclets
void find_in_handler(const int *items, int n, int key, int *found) {
  try {
    may_throw();
  } catch (...) {
    for (*found = 0; *found < n && items[*found] != key;)
      ++*found;
  }
}
