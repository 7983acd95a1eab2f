// Ahead of the inliner, each copy of a call becomes a copy of its callee.
// RUN: %emit-ir -gline-tables-only %s | %opt -passes='sroa,loopx-unroll<factor=32>' \
// RUN:   -loopx-growth=2000 -pass-remarks=loopx -pass-remarks-missed=loopx -disable-output 2>&1 \
// RUN:   | FileCheck %s

unsigned state;
static void step(unsigned x) { state = (state >> 8) ^ (state * 31 + (x & 255)); }

#define STEPS step(x), step(x >> 4), step(x >> 8), step(x >> 12), step(x >> 16), step(x >> 20)
static void inlined(unsigned x) { STEPS; }
__attribute__((noinline)) static void kept(unsigned x) { STEPS; }
static void recursive(unsigned x) { x ? recursive(x / 2), recursive(x / 3) : step(x); }
void outside(unsigned x);

#define LOOP(callee)                                                                               \
  void calls_##callee(unsigned n) {                                                                \
    for (unsigned i = 0; i < n; i++)                                                               \
      callee(i);                                                                                   \
  }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} would grow by more than 2000 instructions
LOOP(inlined)
// CHECK-DAG: :[[@LINE+1]]:{{.*}} would grow by more than 2000 instructions
LOOP(recursive)
// CHECK-DAG: :[[@LINE+1]]:{{.*}} unrolled 32 times
LOOP(step)
// CHECK-DAG: :[[@LINE+1]]:{{.*}} unrolled 32 times
LOOP(kept)
// CHECK-DAG: :[[@LINE+1]]:{{.*}} unrolled 32 times
LOOP(outside)
