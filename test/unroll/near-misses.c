// Loops that come close to a shorter form of unrolling than they may take.
// RUN: %emit-ir -w -gline-tables-only %s | opt -passes=sroa -o %t.bc
// RUN: %opt -passes='loopx-unroll<factor=4;outer>' -pass-remarks=loopx -S %t.bc -o %t.ll 2>&1 \
// RUN:   | FileCheck %s
// RUN: FileCheck %s --check-prefix=IR < %t.ll
typedef unsigned U;
typedef unsigned long long L;
void use(U);

// clang-format off
// Cut to 32 bits, the count would be 2.
// CHECK: :[[@LINE+1]]:{{.*}} with the original loop for any remainder
void long_count(void) { for (L i = 0; i < 0x100000002; i++) use(i); }
// CHECK: :[[@LINE+1]]:{{.*}} joining the tests into one
void wide_count(unsigned __int128 n) { for (unsigned __int128 i = 0; i < n; i++) use(i); }
// Two trips are left after the group.
// IR-LABEL: @six_trips(
// IR-COUNT-5: call void @use
void six_trips(void) { U i = 0; do use(i); while (++i < 6); }

// These tests cannot run early: one reads what a call may write, and one may divide by zero.
// IR-LABEL: @reads(
U global;
// CHECK: :[[@LINE+1]]:{{.*}} keeping each test
void reads(U x) { while (x < global) use(x *= 3); }
// CHECK: :[[@LINE+1]]:{{.*}} keeping each test
void divides(U x) { while (1000 / x) use(x *= 3); }
// Not every trip passes this test, and the next is in an inner loop.
// CHECK: :[[@LINE+1]]:{{.*}} keeping each test
void sometimes(U x, U n) { for (;; x *= 3) if (global) if (x > n) return; }
// CHECK: :[[@LINE+1]]:{{.*}} keeping each test
void from_inside(U x, U n) { for (;; x *= 3) _Pragma("nounroll") do if (x > n) return; while (global); }

// Four steps together may wrap.
// IR-LABEL: @steps(
// IR: icmp ult i32 {{.*}}, 1073741824
// IR: repeat:
// The remainder takes no loop, but one step for all its trips.
// IR: zext i1
U steps(U a, U step, U limit) { while (a < limit) a += step; return a; }

// In these the remainder's trips must run.
// IR-LABEL: @two_bounds(
// IR-NOT: zext i1
U two_bounds(U a, U b, U step, U n) { while (a < n && b < n) a += step, b += step; return a; }
U also_triples(U a, U step, U n) { U h = 1; while (a < n) a += step, h *= 3; return h; }
U also_searches(U a, U step, U n, U *p) { while (a < n) { if (p[a]) return 0; a += step; } return a; }
U may_spin(U a, U step, U n) { while (a < n) { for (U x = a;;) if (global == x) break; a += step; } return a; }
// IR-LABEL: @end_of_remainders(
void end_of_remainders(void) {}

struct node { struct node *next; U value; } sentinel, others[2];
#define WALK(name, test, ...) \
  U name(struct node *p) { U c = 0; for (; test; p = p->next) { c++; __VA_ARGS__; } return c; }
// CHECK: :[[@LINE+1]]:{{.*}} a walk to a sentinel
WALK(walks, p != &sentinel)
// None of these may run on past its end.
// CHECK-NOT: sentinel
WALK(while_equal, p == &sentinel)
WALK(tests_another, others[0].next != &sentinel)
WALK(moving_end, p != (c & 1 ? others : &sentinel))
WALK(reads_volatile, p != &sentinel, c += *(volatile U *)&p->value)
WALK(reads_before, p != &sentinel, c += ((U *)p)[-1])
WALK(reads_after, p != &sentinel, c += p[1].value)
WALK(divides_by_field, p != &sentinel, c += 9 / p->value)
WALK(spins_on_field, p != &sentinel, for (;;) if (p->value) break)
