// A loop that follows another is held to the limit of 4,000 instructions, like any other.
// RUN: %emit-ir -gline-tables-only %s | %opt -passes=sroa,loopx-fuse -loopx-ignore-cost \
// RUN:   -pass-remarks=loopx -pass-remarks-missed=loopx -disable-output 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=fused

#define TIMES_2(x) x x
#define TIMES_8(x) TIMES_2(TIMES_2(TIMES_2(x)))
#define TIMES_512(x) TIMES_8(TIMES_8(TIMES_8(x)))

#define PAIR(name, step)                                                                           \
  void name(long n, unsigned *restrict y, unsigned *restrict z) {                                  \
    for (long i = 0; i < n; i++)                                                                   \
      y[i] += 1;                                                                                   \
    for (long i = 0; i < n; i++) {                                                                 \
      unsigned t = y[i];                                                                           \
      TIMES_512(step)                                                                              \
      z[i] = t;                                                                                    \
    }                                                                                              \
  }

// CHECK: [[@LINE+1]]:{{.*}}fused 2 loops
PAIR(within, t = t * t + 1;)

// CHECK: [[@LINE+1]]:{{.*}}past the limit of 4000 instructions
PAIR(past, TIMES_2(TIMES_2(t = t * t + 1;)))
