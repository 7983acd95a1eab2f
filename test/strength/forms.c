// Divisions that come close to a cheaper form than they may take.
// RUN: %emit-ir -fno-discard-value-names -gline-tables-only %s | opt -passes=sroa,loop-rotate -o %t.bc
// RUN: %opt -passes=loopx-strength -pass-remarks=loopx -S %t.bc -o %t.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=replaced
// RUN: FileCheck %s --check-prefix=IR < %t.ll
// RUN: %opt -passes='loop(loopx-strength)' -S %t.bc | FileCheck %s --check-prefix=LOOP
typedef unsigned U;
typedef unsigned long long L;

// clang-format off
#define MAP(name, Type, ...) \
  void name(Type *x, Type *y, Type d, Type e, L n) { for (L i = 0; i != n; i++) { __VA_ARGS__; } }

// Counters follow only a dividend that rises and does not wrap.
// CHECK: :[[@LINE+1]]:{{.*}} 1 division by a multiplication
void falls(U *x, U d) { for (U i = 900; i != 0; i--) *x += i / d; }
// CHECK: :[[@LINE+1]]:{{.*}} 1 division by a multiplication
MAP(wraps, U, *x += e++ / d)

// A loop pass can add no guard, and may not touch an outer loop's preheader.
// IR-LABEL: @signed_counter(
// IR: icmp sge i32 {{.*}}, 0
// CHECK: :[[@LINE+4]]:{{.*}} 1 division by a counter
// LOOP-LABEL: @signed_counter(
// LOOP-NOT: fallback
// LOOP: %inverse =
void signed_counter(int *x, int from, int to, int d) { for (int i = from; i < to; i++) *x += i / d; }
// CHECK: :[[@LINE+4]]:{{.*}} 1 division by a multiplication
// LOOP-LABEL: @nested(
// LOOP: phi
// LOOP: %inverse =
void nested(L *x, L d) { for (L j = 0; j != 9; j++) for (L i = 0; i != 9; i++) x[0] /= d; }

// The divisor may be zero, where the program does not divide.
// LOOP-LABEL: @whole(
// IR-LABEL: @whole(
// IR: [[SAFE:%.*]] = call i64 @llvm.umax.i64(i64 {{.*}}, i64 1)
// IR: udiv i64 -1, [[SAFE]]
// IR: freeze i64
// CHECK: :[[@LINE+1]]:{{.*}} 1 division
MAP(whole, L, *x /= d)
// IR-LABEL: @real(
// IR: [[SAFE:%.*]] = select i1 {{.*}}, i32 1, i32
// IR: uitofp i32 [[SAFE]] to double
// IR: fptoui double
// CHECK: :[[@LINE+1]]:{{.*}} 1 division
MAP(real, U, *x = *y / d)
// IR-LABEL: @signed_remainder(
// IR: @llvm.abs.i64
// IR: @llvm.abs.i64
// CHECK: :[[@LINE+1]]:{{.*}} 1 division
MAP(signed_remainder, long long, *x %= d)

// With a second exit the loop is not counted, and so does not vectorise.
// IR-LABEL: @two_exits(
// IR-NOT: fmul
// CHECK: :[[@LINE+1]]:{{.*}} 1 division
MAP(two_exits, U, if (!*y) return; *x = *y / d)

// Each dividend is out of the range of a `float`, or of a `double`, at one end.
// IR-LABEL: @far_below(
// IR: fmul double
// CHECK: :[[@LINE+1]]:{{.*}} 1 division
MAP(far_below, int, *x = (*y | 1 << 31) / d)
// IR-LABEL: @far_above(
// IR: fmul double
// CHECK: :[[@LINE+1]]:{{.*}} 1 division
MAP(far_above, int, *x = (*y & 0xffffff) / d)
// IR-LABEL: @small_if_signed(
// IR-NOT: fmul
// CHECK: :[[@LINE+1]]:{{.*}} 1 division
MAP(small_if_signed, L, *x = (L)(short)*y / d)
// IR-LABEL: @least_int(
// IR-NOT: fmul
// CHECK: :[[@LINE+1]]:{{.*}} 1 division
MAP(least_int, long long, *x = (int)*y / d)
// IR-LABEL: @above_int(
// IR-NOT: fmul
// CHECK: :[[@LINE+1]]:{{.*}} 1 division
MAP(above_int, L, *x = (U)*y / d)

// Divisions that cannot share a set-up.
// IR-LABEL: @two_divisors(
// IR-COUNT-2: udiv i64 -1,
// CHECK: :[[@LINE+1]]:{{.*}} 2 divisions
MAP(two_divisors, L, *x = *x / d + *y / e)
// IR-LABEL: @two_signs(
// IR-COUNT-2: udiv i64 -1,
// CHECK: :[[@LINE+1]]:{{.*}} 2 divisions
MAP(two_signs, L, *x = *x / d + (long long)*y / (long long)d)
// IR-LABEL: @two_methods(
// IR: fmul float
// IR: fmul double
// CHECK: :[[@LINE+1]]:{{.*}} 2 divisions
MAP(two_methods, U, *x = (*x & 255) / d + *y / d)
// IR-LABEL: @two_counters(
// IR: %row = add
// IR: %row{{[0-9]+}} = add
// CHECK: :[[@LINE+1]]:{{.*}} 2 divisions by a counter
void two_counters(U *x, U d) { for (U i = 0; i < 900; i++) *x += i / d + (i + 5) / d; }

// A negative divisor takes the division.
// IR-LABEL: @ring(
// IR: freeze i32
// IR: @llvm.smax.i32({{.*}}, i32 0)
// CHECK: :[[@LINE+1]]:{{.*}} 1 remainder by a comparison
MAP(ring, int, e = (e + 1) % d; *x += e)

// Too wide for any form.
MAP(wide, unsigned __int128, *x /= d)
