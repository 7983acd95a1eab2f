; Loops that must not be searched, of kinds that C cannot write.
; RUN: %opt -passes=loopx-search -pass-remarks=loopx -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=remark
target triple = "x86_64-linux-gnu"
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

declare void @may_spin() memory(read) nounwind
declare void @may_throw() memory(read) willreturn
declare i32 @personality(...)

; A call that writes nothing may still not return.
define void @spins(ptr %a) #0 {
entry:
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  call void @may_spin()
  %next = getelementptr i32, ptr %p, i64 1
  %found = icmp eq i32 %v, 0
  br i1 %found, label %exit, label %loop
exit:
  ret void
}

; Or it may throw, here beside work.
define void @throws(ptr %a, i1 %flag) #0 personality ptr @personality {
entry:
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %next, %latch ]
  %v = load i32, ptr %p
  store i32 1, ptr %p
  br i1 %flag, label %call, label %latch
call:
  invoke void @may_throw() to label %latch unwind label %handler
latch:
  %next = getelementptr i32, ptr %p, i64 1
  %found = icmp eq i32 %v, 0
  br i1 %found, label %exit, label %loop
handler:
  %caught = landingpad { ptr, i32 } cleanup
  br label %exit
exit:
  ret void
}

define void @atomic(ptr %a) #0 {
entry:
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %next, %loop ]
  %v = load atomic i32, ptr %p unordered, align 4
  %next = getelementptr i32, ptr %p, i64 1
  %found = icmp eq i32 %v, 0
  br i1 %found, label %exit, label %loop
exit:
  ret void
}

define void @three_bytes(ptr %a) #0 {
entry:
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %next, %loop ]
  %v = load i24, ptr %p
  %next = getelementptr i32, ptr %p, i64 1
  %found = icmp eq i24 %v, 0
  br i1 %found, label %exit, label %loop
exit:
  ret void
}

; The address extends the index itself, and so jumps where that wraps.
define void @narrow_index(ptr %a) #0 {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %a, i8 %i
  %v = load i32, ptr %p
  %next = add i8 %i, 1
  %found = icmp eq i32 %v, 0
  br i1 %found, label %exit, label %loop
exit:
  ret void
}

; The first load has the same address in a form with no known step, so the second is the stream.
; CHECK: remark: {{.*}} searches 2 elements
define i32 @two_forms(ptr %a) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %product = mul i64 2, %i
  %p = getelementptr i32, ptr %a, i64 %product
  %u = load i32, ptr %p
  %shifted = shl i64 %i, 1
  %q = getelementptr i32, ptr %a, i64 %shifted
  %v = load i32, ptr %q
  %next = add i64 %i, 1
  %found = icmp eq i32 %v, 0
  br i1 %found, label %exit, label %loop
exit:
  ret i32 %u
}

attributes #0 = { "target-features"="+sse2" }
