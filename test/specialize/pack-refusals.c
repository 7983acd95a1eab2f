// Statements that one vector statement would compute wrongly. Each differs in one way from the first.
// RUN: %emit-ir --target=x86_64-linux-gnu -gline-tables-only %s \
// RUN:   | %opt -passes='sroa,simplifycfg,loopx-specialize<budget=0>' -pass-remarks=loopx \
// RUN:     -disable-output 2>&1 | FileCheck %s --implicit-check-not=remark

#define LOOP(name, ...)                                                                            \
  void name(int *to, int *in, int *other, long n) {                                                \
    for (int *t1, *t2, *f1, *f2, x; n; n--, to += 3, in += 3, other += 3) {                  \
      t1 = to + 1, t2 = to + 2, f1 = in + 1, f2 = in + 2;                                          \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
  }

// CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} packed 3
LOOP(plain, *to = *in, *t1 = *f1, *t2 = *f2)

LOOP(to_device, *to = *in, *(volatile int *)t1 = *f1, *t2 = *f2)

LOOP(stored_twice, *to = *in, *to = *f1, *t2 = *f2)

// The first load is older than a store that may change it.
LOOP(stale_load, x = *in, *(char *)other = 0, *to = x, *t1 = *f1, *t2 = *f2)

// A load between the stores is used later, but is not what is stored.
LOOP(load_escapes, *to = *in + 1, *t1 = *f1 + 1, x = *f2, *t2 = x + 1, *(char *)other = x)

// Each lane loads what the one before has stored.
LOOP(chained, *to = to[-1] + *in, *t1 = *to + *f1, *t2 = *t1 + *f2)

// One lane's term is loaded after a store, and has no vector form.
LOOP(odd_term, *to = *in + 1, *t1 = *f1 + 2, *t2 = *f2 + *other)

// The lanes compare differently.
LOOP(other_order, *to = *in < 9, *t1 = *f1 > 9, *t2 = *f2 < 9)
LOOP(other_real_order, *to = *in < 9.0F, *t1 = *f1 > 9.0F, *t2 = *f2 < 9.0F)

// The exponent of a vector is one scalar.
LOOP(exponents, *to = __builtin_powif(2, *in), *t1 = __builtin_powif(2, *f1),
     *t2 = __builtin_powif(2, *f2))
