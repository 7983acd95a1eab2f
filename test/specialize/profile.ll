; for (x = 0; x < n; x++) for (c = 0; c < count; c++) last = c;
; Nothing in the code says that `count` is small, so only the profile decides.
; RUN: sed 's/TRIPS/5000/' %s | %opt -disable-output -passes=loopx -pass-remarks=loopx-specialize \
; RUN:   2>&1 | FileCheck %s --check-prefix=SHORT
; RUN: sed 's/TRIPS/90000/' %s | %opt -disable-output -passes=loopx -pass-remarks=loopx-specialize \
; RUN:   2>&1 | count 0
; SHORT: specialised for an inner count of 6, going by the profile

@last = global i64 0

define void @nest(i64 %n, i64 %count) !prof !0 {
entry:
  br label %outer
outer:
  %x = phi i64 [ 0, %entry ], [ %x.next, %latch ]
  br label %inner
inner:
  %c = phi i64 [ 0, %outer ], [ %c.next, %inner ]
  store i64 %c, ptr @last
  %c.next = add i64 %c, 1
  %more = icmp ne i64 %c.next, %count
  br i1 %more, label %inner, label %latch, !prof !1
latch:
  %x.next = add i64 %x, 1
  %again = icmp ne i64 %x.next, %n
  br i1 %again, label %outer, label %exit, !prof !2
exit:
  ret void
}

!0 = !{!"function_entry_count", i64 10}
!1 = !{!"branch_weights", i32 TRIPS, i32 1000}
!2 = !{!"branch_weights", i32 990, i32 10}
