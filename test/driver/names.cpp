// A C++ function is chosen by its symbol or by its name in the source.
// RUN: %emit-ir -gline-tables-only %s > %t.ll
// DEFINE: %{unroll} = %opt -passes='sroa,loopx-unroll<factor=2>' -pass-remarks=loopx -disable-output %t.ll
// RUN: %{unroll} -loopx-include=_ZN5image4blurEi 2>&1 | FileCheck %s --implicit-check-not=remark
// RUN: %{unroll} -loopx-include=image::blur 2>&1 | FileCheck %s --implicit-check-not=remark
// RUN: %{unroll} -loopx-exclude='image::scale<*>' 2>&1 | FileCheck %s --implicit-check-not=remark
// RUN: %{unroll} -loopx-exclude='image::*' 2>&1 | count 0

void work(int);

namespace image {
void blur(int n) {
  // CHECK: remark: {{.*}}names.cpp:[[@LINE+1]]:3:
  for (int i = 0; i < n; i++)
    work(i);
}

template <int step> void scale(int n) {
  for (int i = 0; i < n; i++)
    work(step * i);
}
template void scale<2>(int);
} // namespace image
