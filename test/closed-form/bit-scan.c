// Bit scans as people write them. By name they are loops; in the default pipeline LLVM has unrolled
// some and replaced others. Each meets every byte at every position, and its complement.
// RUN: %same-results --passes=loopx-closed-form %s %t | FileCheck %s
// RUN: %same-results %s %t | FileCheck %s --check-prefix=DEFAULT
// RUN: %clang -O3 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
#include "sweep.h"

// DEFAULT: replaced an unrolled bit scan by a count of trailing bits
// DEFAULT: replaced an unrolled bit scan by a count of leading bits
// DEFAULT: replaced an unrolled bit scan by a population count

// clang-format off
// CHECK: :[[@LINE+3]]:{{.*}} trailing bits
// IR-LABEL: @lowest(
// IR: @llvm.cttz
KERNEL int lowest(uint32_t w) { int b = 0; while (b < 32 && !(w & 1U << b)) b++; return b; }
// CHECK: :[[@LINE+3]]:{{.*}} trailing bits
// IR-LABEL: @lowest_or_none(
// IR: @llvm.cttz
KERNEL int lowest_or_none(uint64_t w) { for (int i = 0; i < 64; i++) if (w >> i & 1) return i; return -1; }
// CHECK: :[[@LINE+3]]:{{.*}} trailing bits
// IR-LABEL: @by_mask(
// IR: @llvm.cttz
KERNEL int by_mask(uint32_t w) { int n = 1; for (uint32_t m = 1; m && !(w & m); m <<= 1) n++; return n; }
// CHECK: :[[@LINE+3]]:{{.*}} trailing bits
// IR-LABEL: @first_clear(
// IR: @llvm.cttz
KERNEL int first_clear(uint8_t w, int n) { while (w & 1) w >>= 1, n++; return n; }
// CHECK: :[[@LINE+3]]:{{.*}} trailing bits
// IR-LABEL: @odd_part(
// IR: @llvm.cttz
KERNEL int odd_part(int w) { int n = 0; while (w % 2 == 0) w /= 2, n++; return w ^ n; }
// CHECK: :[[@LINE+3]]:{{.*}} trailing bits
// IR-LABEL: @middle(
// IR: @llvm.cttz
KERNEL int middle(uint32_t w) { int i; for (i = 4; i < 20; i++) if (w & 1U << i) break; return i; }
// CHECK: :[[@LINE+3]]:{{.*}} leading bits
// IR-LABEL: @highest(
// IR: @llvm.ctlz
KERNEL int highest(uint32_t w) { int b = 31; while (b >= 0 && !(w & 1U << b)) b--; return b; }
// CHECK: :[[@LINE+3]]:{{.*}} leading bits
// IR-LABEL: @logarithm(
// IR: @llvm.ctlz
KERNEL int logarithm(int w) { int b = 0; while (w > 1) w /= 2, b++; return b; }
// CHECK: :[[@LINE+3]]:{{.*}} leading bits
// IR-LABEL: @normalise(
// IR: @llvm.ctlz
KERNEL uint32_t normalise(uint32_t w) { int b = 0; while (!(w & 0x800000)) w <<= 1, b++; return w + b; }
// CHECK: :[[@LINE+3]]:{{.*}} leading bits
// IR-LABEL: @round_up(
// IR: @llvm.ctlz
KERNEL uint64_t round_up(uint64_t w) { uint64_t p = 8; while (p < w) p *= 2; return p; }
// CHECK: :[[@LINE+3]]:{{.*}} leading bits
// IR-LABEL: @bits_needed(
// IR: @llvm.ctlz
KERNEL int bits_needed(int w) { int b = 0; while (1 << b < w) b++; return b; }
// CHECK: :[[@LINE+3]]:{{.*}} leading bits
// IR-LABEL: @last_set(
// IR: @llvm.ctlz
KERNEL int last_set(uint32_t w) { int b = -1; for (int i = 0; i < 32; i++) if (w >> i & 1) b = i; return b; }
// CHECK: :[[@LINE+3]]:{{.*}} leading bits
// IR-LABEL: @encoded_length(
// IR: @llvm.ctlz
KERNEL int encoded_length(uint64_t w) { int n = 1; while (w >= 128) w >>= 7, n++; return n; }
// CHECK: :[[@LINE+3]]:{{.*}} population count
// IR-LABEL: @count_shifting(
// IR: @llvm.ctpop
KERNEL int count_shifting(uint32_t w, int c) { while (w) c += w & 1, w >>= 1; return c; }
// CHECK: :[[@LINE+3]]:{{.*}} population count
// IR-LABEL: @count_testing(
// IR: @llvm.ctpop
KERNEL int count_testing(uint64_t w) { int c = 0; for (int i = 0; i < 64; i++) if (w & 1ULL << i) c++; return c; }
// CHECK: :[[@LINE+3]]:{{.*}} population count
// IR-LABEL: @count_clear(
// IR: @llvm.ctpop
KERNEL int count_clear(int16_t w) { int c = 0; for (int i = 0; i < 16; i++) c += !(w >> i & 1); return c; }
// CHECK: :[[@LINE+3]]:{{.*}} population count
// IR-LABEL: @parity(
// IR: @llvm.ctpop
KERNEL int parity(uint32_t w) { int p = 0; while (w) p ^= w & 1, w >>= 1; return p; }
// CHECK: :[[@LINE+1]]:{{.*}} clearing bits one by one
KERNEL int count_clearing(uint32_t w) { int c = 5; for (; w; w &= w - 1) c += 2; return c; }
// CHECK: :[[@LINE+1]]:{{.*}} clearing bits one by one
KERNEL int parity_clearing(uint64_t w) { int p = 0; for (; w; w &= w - 1) p ^= 1; return p; }
// A negative word counts its sign many times, and so takes the loop.
// CHECK: :[[@LINE+1]]:{{.*}} population count
KERNEL int count_extended(int8_t w) { int c = 0; for (int i = 0; i < 20; i++) c += w >> i & 1; return c; }

// CHECK-NOT: remark
// Each bit has its own weight; two words are scanned.
KERNEL int weigh(uint8_t w) { int s = 0; for (int i = 0; i < 8; i++) s += (w >> i & 1) * i; return s; }
KERNEL int either(uint32_t v, uint32_t w) { int n = 0; while (v && w) v >>= 1, w >>= 1, n++; return n; }
// clang-format on

DRIVER static void try_word(uint64_t w) {
  note(lowest(w)), note(lowest_or_none(w)), note(by_mask(w)), note(first_clear(w, 7));
  note(middle(w)), note(highest(w)), note(logarithm(w)), note(last_set(w));
  note(encoded_length(w)), note(count_shifting(w, 9)), note(count_testing(w));
  note(count_clear(w)), note(parity(w)), note(count_clearing(w)), note(count_extended(w));
  note(parity_clearing(w)), note(weigh(w)), note(either(w, w >> 9)), note(round_up(w >> 1));
  note((int)w ? odd_part(w) : 0), note(w & 0xffffff ? normalise(w) : 0);
  note((int)w <= 1 << 30 ? bits_needed(w) : 0);
}

DRIVER int main(void) {
  RANGE (byte, 0, 255)
    RANGE (shift, 0, 63) {
      uint64_t w = (uint64_t)byte << shift;
      try_word(w), try_word(~w), try_word(w + 1);
    }
  report("scans");
}
