; What may run ahead of its place with no guard, and with what care.
; RUN: %opt -passes='loop(loopx-licm)' -S %s | FileCheck %s

; Each operand may be poison where the division is not reached, and the least number / -1 traps.
; CHECK-LABEL: @signed_division(
; CHECK: [[A:%.*]] = freeze i32 %a
; CHECK: [[B:%.*]] = freeze i32 %b
; CHECK: [[ZERO:%.*]] = icmp eq i32 [[B]], 0
; CHECK: [[OVERFLOWS:%.*]] = and i1
; CHECK: [[TRAPS:%.*]] = or i1 [[ZERO]], [[OVERFLOWS]]
; CHECK: [[SAFE:%.*]] = select i1 [[TRAPS]], i32 1, i32 [[B]]
; CHECK: sdiv i32 [[A]], [[SAFE]]
; CHECK: loop:
define void @signed_division(ptr %to, i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %more = call i1 @more()
  br i1 %more, label %body, label %exit
body:
  %quotient = sdiv i32 %a, %b
  store i32 %quotient, ptr %to
  br label %loop
exit:
  ret void
}

; Each trip has a slot of its own. Two calls have effects, and the third may not return, so the
; load after it may never run.
; CHECK-LABEL: @stays(
; CHECK-NEXT: entry:
; CHECK-NEXT: br label %loop
define void @stays(ptr %from, i32 %n) {
entry:
  br label %loop
loop:
  %slot = alloca i32
  %emitted = call i32 @emit(i32 %n)
  %more = call i1 @more()
  %checked = call i32 @check(i32 %n)
  %item = load i32, ptr %from
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The pointer is known to be valid only where the program loads it.
; CHECK-LABEL: @promised(
; CHECK: load ptr
; CHECK: body:
; CHECK-NEXT: load i32
define void @promised(ptr align 8 dereferenceable(8) %holder) nofree nosync {
entry:
  br label %loop
loop:
  %more = call i1 @more()
  br i1 %more, label %body, label %exit
body:
  %pointer = load ptr, ptr %holder, !dereferenceable !{i64 4}, !align !{i64 4}
  %item = load i32, ptr %pointer
  br label %loop
exit:
  ret void
}

; The choice may be poison where the program does not load.
; CHECK-LABEL: @chosen(
; CHECK: select
; CHECK: body:
; CHECK-NEXT: load i32
define void @chosen(i1 %which) {
entry:
  br label %loop
loop:
  %more = call i1 @more()
  br i1 %more, label %body, label %exit
body:
  %pointer = select i1 %which, ptr @one, ptr @other
  %item = load i32, ptr %pointer
  br label %loop
exit:
  ret void
}

; The slot is not alive in front of the loop.
; CHECK-LABEL: @short_lived(
; CHECK: lifetime.start
; CHECK-NEXT: load i32
define void @short_lived() {
entry:
  %slot = alloca i32
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(i64 4, ptr %slot)
  %item = load i32, ptr %slot
  call void @llvm.lifetime.end.p0(i64 4, ptr %slot)
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

@one = global i32 1, align 4
@other = global i32 2, align 4

declare i1 @more() memory(inaccessiblemem: readwrite) nounwind willreturn
declare i32 @emit(i32) memory(inaccessiblemem: write) nounwind willreturn
declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)
declare i32 @check(i32) memory(none) nounwind
