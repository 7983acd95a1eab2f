// A bad option fails the compilation and says what is valid, wherever it was given.
// DEFINE: %{compile} = not %clang -O2 -c %s -o %t.o

// RUN: env LOOPX_OPTIONS=-loopx-grwth=1 %{compile} 2>&1 | FileCheck %s --check-prefix=NAME
// RUN: env LOOPX_OPTIONS='-loopx-exclude=f, g' %{compile} 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: error: loopx: LOOPX_OPTIONS has an unknown option '{{loopx-grwth|g}}'; the options are -loopx-disable, {{.*}}-loopx-growth

// RUN: env LOOPX_OPTIONS=-loopx-growth=1,000 %{compile} 2>&1 | FileCheck %s --check-prefix=NUMBER
// RUN: env LOOPX_OPTIONS='-loopx-growth 5' %{compile} 2>&1 | FileCheck %s --check-prefix=NUMBER
// RUN: %{compile} -mllvm -loopx-growth=-1 2>&1 | FileCheck %s --check-prefix=NUMBER
// NUMBER: error: loopx: 'loopx-growth' must be a whole number from 0 to

// RUN: %{compile} -mllvm -loopx-parallel=no 2>&1 | FileCheck %s --check-prefix=FLAG
// FLAG: 'loopx-parallel' must stand alone or be 0, 1, false or true, not 'no'

// RUN: %{compile} -mllvm -loopx-vector-width=100 2>&1 | FileCheck %s --check-prefix=WIDTH
// WIDTH: must be 64, 128, 256, 512 or 1024, not 100

// RUN: %{compile} -mllvm -loopx-disable=loopx-unroll,nest 2>&1 | FileCheck %s --check-prefix=PASS
// PASS: there is no pass 'nest'; the passes are

// RUN: env LOOPX_OPTIONS=-loopx-include %{compile} 2>&1 | FileCheck %s --check-prefix=LIST
// LIST: 'loopx-include' takes a list

int f(void) { return 0; }
