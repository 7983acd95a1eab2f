; What a stretch computes ahead may not keep the promises of the place that it comes from.
; RUN: %opt -passes=loopx-split -print-before=mem2reg -disable-output %s 2>&1 | FileCheck %s

; The product may overflow, and the second address be out of bounds, in trips that skip them.
; CHECK-LABEL: define
; CHECK: repeat:
; CHECK: [[SCALED:%[0-9]+]] = mul i32 {{%[0-9]+}}, 3
; CHECK: [[HOLDS:%[0-9]+]] = freeze i1
; CHECK-NEXT: br i1 [[HOLDS]], label %holds,
; CHECK: {{^}}holds:
; CHECK-NEXT: freeze i64
; CHECK: [[AT:%[0-9]+]] = getelementptr i32
; CHECK-NEXT: @llvm.abs.i32(i32 [[SCALED]], i1 false)
; CHECK-NEXT: [[SELDOM:%[0-9]+]] = getelementptr i32
; CHECK: getelementptr inbounds i8, ptr [[AT]],
; CHECK: getelementptr i8, ptr [[SELDOM]],
define void @flags(ptr %to, ptr %maybe, i32 %first, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %k = phi i32 [ %first, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %to, i64 %i
  %item = load i32, ptr %at
  %is_wanted = icmp eq i32 %item, 0
  br i1 %is_wanted, label %wanted, label %latch
wanted:
  %scaled = mul nsw i32 %k, 3
  %size = call i32 @llvm.abs.i32(i32 %scaled, i1 true)
  store i32 %size, ptr %at
  %seldom = getelementptr i32, ptr %maybe, i64 %i
  store i32 0, ptr %seldom
  br label %latch
latch:
  %k.next = add i32 %k, 1
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The phi has no value in the first trip, so what is compared must be what is then used.
; CHECK-LABEL: define
; CHECK: [[LAST:%[0-9]+]] = phi i32 [ poison, %entry ]
; CHECK: [[FROZEN:%[0-9]+]] = freeze i32 [[LAST]]
; CHECK: icmp eq i32 [[FROZEN]],
; CHECK: store i32 [[FROZEN]],
define void @carried(ptr noalias %to, ptr %from, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %last = phi i32 [ poison, %entry ], [ %again, %loop ]
  %at = getelementptr i32, ptr %to, i64 %i
  store i32 %last, ptr %at
  %again = load i32, ptr %from
  %next = add i64 %i, 1
  %clamped = call i64 @llvm.umax.i64(i64 %next, i64 20)
  %more = icmp ne i64 %clamped, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The wrap runs after a stretch, away from the declaration of its scopes.
; CHECK-LABEL: define
; CHECK: %mark{{[0-9]+}} = load i16, ptr {{%[0-9]+}}, align 2{{$}}
define void @scopes(ptr %to, ptr %from, ptr %log, i64 %size, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = phi i64 [ 0, %entry ], [ %wrapped, %latch ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %address = getelementptr i32, ptr %to, i64 %at
  store i32 0, ptr %address
  br label %step
step:
  %after = add i64 %at, 1
  %wraps = icmp eq i64 %after, %size
  br i1 %wraps, label %wrap, label %latch
wrap:
  %mark = load i16, ptr %from, !alias.scope !0
  %entry.of.log = getelementptr i16, ptr %log, i64 %i
  store i16 %mark, ptr %entry.of.log, !noalias !0
  br label %latch
latch:
  %wrapped = phi i64 [ 0, %wrap ], [ %after, %step ]
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; After a stretch's last trip the index is not yet wrapped, so the division may not wait until then.
; CHECK-LABEL: define
; CHECK: {{^}}single:
; CHECK: %share{{[0-9]+}} = udiv
; CHECK-NEXT: br label
define i64 @divides(ptr %to, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = phi i64 [ 0, %entry ], [ %wrapped, %loop ]
  %address = getelementptr i64, ptr %to, i64 %at
  store i64 %i, ptr %address
  %after = add i64 %at, 1
  %wrapped = urem i64 %after, 20
  %left = sub i64 20, %wrapped
  %share = udiv i64 %n, %left
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %share
}

; The call can run anywhere but reads what the loop writes, and the choice of an address may be poison
; where it is not loaded. Both stay in the stretch.
; CHECK-LABEL: define
; CHECK: {{^}}repeat{{[0-9]+}}:
; CHECK: %peeked{{[0-9]+}} = call i64 @peek
; CHECK: %chosen{{[0-9]+}} = load i64
define void @reads(ptr noalias %to, i1 %which, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %peeked = call i64 @peek(ptr %to)
  %at = call i64 @llvm.umax.i64(i64 %i, i64 20)
  %address = getelementptr i64, ptr %to, i64 %at
  %is_wanted = icmp eq i64 %peeked, 0
  br i1 %is_wanted, label %wanted, label %latch
wanted:
  %pointer = select i1 %which, ptr @one, ptr @other
  %chosen = load i64, ptr %pointer, align 8
  store i64 %chosen, ptr %address
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A call that ends the trip cannot run again in a tail.
; CHECK-NOT: define
define void @ends_in_a_call(ptr %to, i64 %n) personality ptr @personality {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = call i64 @llvm.umax.i64(i64 %i, i64 20)
  %address = getelementptr i64, ptr %to, i64 %at
  store i64 %i, ptr %address
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %latch, label %exit
latch:
  invoke void @may_throw() to label %loop unwind label %caught
caught:
  landingpad { ptr, i32 } cleanup
  br label %exit
exit:
  ret void
}

@one = global i64 1, align 8
@other = global i64 2, align 8

declare i64 @peek(ptr) memory(read) nounwind willreturn speculatable
declare void @may_throw()
declare i32 @personality(...)
declare i64 @llvm.umax.i64(i64, i64)
declare i32 @llvm.abs.i32(i32, i1)
declare void @llvm.experimental.noalias.scope.decl(metadata)

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
