// Chains of remainders keep their correction unless all that is between them stays small. Where it
// is left out, a guard compares the modulus with 2^30.
// RUN: %emit-ir -w %s | opt -passes=sroa,loop-rotate \
// RUN:   | %opt -passes=loopx -loopx-disable=loopx-specialize,loopx-split,loopx-vectorize,loopx-unroll -S \
// RUN:   | FileCheck %s --implicit-check-not=107374182
typedef unsigned U;
typedef unsigned long long L;

// clang-format off
#define CHAIN(name, ...) \
  L name(L r, L s, L a, L m, L k, L n, int *p) { for (L i = 0; i != n; i++) { __VA_ARGS__; } return r + s; }

// The guard also sees to the trips, the start and the factor.
// CHECK-LABEL: @small(
// CHECK: icmp uge i64 {{.*}}, 7
// CHECK: icmp {{.*}}, 107374182{{[45]}}
// CHECK-COUNT-2: icmp {{.*}}, 214748364{{[78]}}
CHAIN(small, r = r * a % m)

// The second modulus is not the chain's, so its remainder is exact, and may be any number.
// CHECK-LABEL: @two_moduli(
CHAIN(two_moduli, r = r * s % m; s = s * s % k)

// Each of these changes a small value, and is then too great.
// CHECK-LABEL: @narrowed(
CHAIN(narrowed, r = (L)(short)r * a % m)
// CHECK-LABEL: @masked(
CHAIN(masked, r = (r & ~1ULL) * a % m)
// CHECK-LABEL: @shifted(
CHAIN(shifted, r = ((long long)(r << 8) >> 4) * a % m)
// CHECK-LABEL: @shifted_out(
CHAIN(shifted_out, r = ((long long)(r << 40) >> 40) * a % m)

// CHECK-LABEL: @negative_term(
CHAIN(negative_term, r = (r * a + p[i]) % m)
// CHECK-LABEL: @great_choice(
CHAIN(great_choice, r = r * r % m; if (p[i]) r = 1ULL << 40)
// CHECK-LABEL: @cubed(
CHAIN(cubed, r = r * r * r % m)
// CHECK-LABEL: @widened(
CHAIN(widened, unsigned __int128 w = r; r = (L)w * a % m)

// The factor's type is small, but it may be negative.
// CHECK-LABEL: @negative_factor(
// CHECK: icmp {{.*}}, 107374182{{[45]}}
// CHECK-COUNT-2: icmp {{.*}}, 214748364{{[78]}}
L negative_factor(L r, short a, L m, L n) { L b = a; for (L i = 0; i != n; i++) r = r * b % m; return r; }
