// What is left of the calls, and when they must stay.
// RUN: %emit-ir %s | %opt -passes='sroa,loopx-enumerator' -S -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: opt -passes='print<scalar-evolution>' -disable-output %t.ll 2>&1 \
// RUN:   | FileCheck %s --check-prefix=COUNTED
struct range {
  int (*move_next)(struct range *);
  long value, last;
  int started;
};

static int range_next(struct range *r) {
  if (r->started)
    r->value++;
  r->started = 1;
  return r->value <= r->last;
}

void start(struct range *r) { r->move_next = range_next; }

// The original stays for other implementations. With the flag peeled and the state in registers,
// the copy has a trip count.
// COUNTED-LABEL: Determining loop execution counts for: @sum
// COUNTED: : backedge-taken count is
// COUNTED-LABEL: Determining loop execution counts for: @with_call
// CHECK-LABEL: define {{.*}}@sum(
// CHECK: icmp eq ptr {{.*}}, @range_next
// CHECK: call i32 %
// CHECK-LABEL: define {{.*}}@with_call(
long sum(struct range *r) {
  long result = 0;
  while (r->move_next(r))
    result ^= r->value;
  return result;
}

// An unknown call may replace the method, so it is tested in every trip as well as on entry.
// CHECK-COUNT-2: icmp eq ptr {{.*}}, @range_next
void visit(long);
void with_call(struct range *r) {
  while (r->move_next(r))
    visit(r->value);
}

// With n == 0 the enumerator is never touched, and may be null.
// CHECK-LABEL: define {{.*}}@take(
// CHECK-NOT: @range_next
// CHECK: ret i64
long take(struct range *r, int n) {
  long result = 0;
  for (int i = 0; i < n && r->move_next(r); i++)
    result += r->value;
  return result;
}
