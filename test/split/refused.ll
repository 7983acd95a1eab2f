; What a stretch may not take for granted.
; RUN: %opt -passes=loopx-split -S %s | FileCheck %s

declare void @use(ptr)

; The tail would need the slot through a phi, which a lifetime marker cannot take.
; CHECK-LABEL: @slot(
; CHECK-NOT: repeat
define void @slot(i32 %size, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %slot = alloca i8, i32 %size
  call void @llvm.lifetime.start.p0(i64 -1, ptr %slot)
  call void @use(ptr %slot)
  %wraps = icmp eq i64 %i, 100
  br i1 %wraps, label %wrap, label %latch
wrap:
  call void @llvm.lifetime.end.p0(i64 -1, ptr %slot)
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; After the wrap the pointer may equal the loaded one, yet be of another object. So it stays a phi.
; CHECK-LABEL: @other_object(
; CHECK-NOT: freeze ptr
; CHECK: ret void
define void @other_object(ptr %end, ptr noalias %field, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %data = phi ptr [ %end, %entry ], [ %chosen, %loop ]
  %before = add i64 %i, -101
  %at = getelementptr i8, ptr %data, i64 %before
  store i8 0, ptr %at
  %loaded = load ptr, ptr %field
  %wraps = icmp eq i64 %i, 99
  %chosen = select i1 %wraps, ptr %end, ptr %loaded
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The wrap replaces the pointer after it was loaded. The next trip still has the old object.
; CHECK-LABEL: @replaced_after_load(
; CHECK-NOT: freeze ptr
; CHECK: ret void
define void @replaced_after_load(ptr noalias %field, ptr %other, i64 %n) {
entry:
  %first = load ptr, ptr %field
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %data = phi ptr [ %first, %entry ], [ %loaded, %latch ]
  %before = add i64 %i, -101
  %at = getelementptr i8, ptr %data, i64 %before
  store i8 0, ptr %at
  %loaded = load ptr, ptr %field
  %wraps = icmp eq i64 %i, 99
  br i1 %wraps, label %wrap, label %latch
wrap:
  store ptr %other, ptr %field
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The value is poison only in the first trip, so its start cannot stand for it later.
; CHECK-LABEL: @frozen_step(
; CHECK-NOT: add i32 {{%[^,]+}}, %
; CHECK: store i32
define void @frozen_step(ptr %to, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %value = phi i32 [ poison, %entry ], [ %raised, %latch ]
  %is_early = icmp ult i64 %i, 100
  br i1 %is_early, label %latch, label %late
late:
  %at = getelementptr i32, ptr %to, i64 %i
  store i32 %value, ptr %at
  br label %latch
latch:
  %frozen = freeze i32 %value
  %raised = add i32 %frozen, 1
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
