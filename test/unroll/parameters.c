// RUN: %emit-ir %s > %t.ll
// RUN: %opt -passes=sroa,loopx-unroll -S %t.ll | grep 'call void @visit' | count 5
// RUN: %opt -passes='sroa,loopx-unroll<factor=1>' -S %t.ll | grep 'call void @visit' | count 1
// RUN: %opt -passes='sroa,loopx-unroll<full>' -S %t.ll | grep 'call void @visit' | count 21
// RUN: %opt -passes='sroa,loopx-unroll<factor=2;outer>' -S %t.ll | grep 'call void @visit' | count 9
// RUN: not %opt -passes='loopx-unroll<factor=0>' -S %t.ll 2>&1 | FileCheck %s
// CHECK: factor{{.*}}1024
void visit(int, int);

void nest(int rows) {
  for (int i = 0; i < rows; i++) {
    int j = 0;
    do
      visit(i, j);
    while (++j < 21);
  }
}
