; What is read early, or kept in a register, may not keep the promises of the access it stands for.
; RUN: %opt -passes=loopx-licm -print-before=mem2reg -disable-output %s 2>&1 | FileCheck %s

; The changes alone may overflow where the total does not, and the place is not aligned.
; CHECK-LABEL: define
; CHECK: %new{{[0-9]+}} = add i32
; CHECK: [[DIFFERS:%[0-9]+]] = freeze i1
; CHECK-NEXT: br i1 [[DIFFERS]], label %then
; CHECK: then:
; CHECK-NEXT: load i32, ptr %0, align 1
define void @changes(ptr %total, ptr noalias %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i32, ptr %x, i64 %i
  %item = load i32, ptr %at
  %is_wanted = icmp ne i32 %item, 7
  br i1 %is_wanted, label %wanted, label %latch
wanted:
  %old = load i32, ptr %total, align 1
  %new = add nsw i32 %old, %item
  store i32 %new, ptr %total, align 1
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The key need have no value unless the program reads it, and may be 0.
; CHECK-LABEL: define
; CHECK: repeat:
; CHECK: [[KEY:%[0-9]+]] = load i32, ptr %1, align 4{{$}}
; CHECK: [[DIVISOR:%[0-9]+]] = freeze i32 [[KEY]]
; CHECK: icmp sgt i32 [[DIVISOR]], 0
; CHECK: udiv i32 1000, [[DIVISOR]]
define void @early(ptr %x, ptr align 8 dereferenceable(8) %key, i64 %n) nofree nosync {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i32, ptr %x, i64 %i
  %item = load i32, ptr %at
  %is_wanted = icmp ne i32 %item, 7
  br i1 %is_wanted, label %wanted, label %latch
wanted:
  %divisor = load i32, ptr %key, !noundef !{}
  %quotient = udiv i32 1000, %divisor
  store i32 %quotient, ptr %at
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A program may store a byte that has no value, but not branch on it.
; CHECK-LABEL: define
; CHECK: [[IS_LETTER:%[0-9]+]] = icmp ne i8 %2, 0
; CHECK-NEXT: freeze i1 [[IS_LETTER]]
define void @letter(ptr %s, ptr %places, i8 %letter) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr ptr, ptr %places, i64 %i
  %at = load ptr, ptr %place
  store i8 %letter, ptr %at
  %length = call i64 @strlen(ptr %s)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %length
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare i64 @strlen(ptr) memory(argmem: read) nounwind willreturn
