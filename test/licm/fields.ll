; A store at a constant distance from a load changes it only if they share a byte.
; RUN: %opt -passes=loopx-licm -S %s | FileCheck %s

; The store begins where the load ends.
; CHECK-LABEL: @beside(
; CHECK: load i32
; CHECK: store i16
define void @beside(i16 %n, ptr %p, ptr noalias %out) {
entry:
  %field = getelementptr i8, ptr %p, i64 4
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %next, %loop ]
  store i16 %i, ptr %field, align 1
  %word = load i32, ptr %p, align 1
  store volatile i32 %word, ptr %out
  %next = add i16 %i, 1
  %more = icmp ult i16 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; It begins at the load's last byte.
; CHECK-LABEL: @last_byte(
; CHECK: store i16
; CHECK-NEXT: load i32
define void @last_byte(i16 %n, ptr %p, ptr noalias %out) {
entry:
  %field = getelementptr i8, ptr %p, i64 3
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %next, %loop ]
  store i16 %i, ptr %field, align 1
  %word = load i32, ptr %p, align 1
  store volatile i32 %word, ptr %out
  %next = add i16 %i, 1
  %more = icmp ult i16 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; It ends at the load's first byte.
; CHECK-LABEL: @first_byte(
; CHECK: store i16
; CHECK-NEXT: load i32
define void @first_byte(i16 %n, ptr %p, ptr noalias %out) {
entry:
  %field = getelementptr i8, ptr %p, i64 -1
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %next, %loop ]
  store i16 %i, ptr %field, align 1
  %word = load i32, ptr %p, align 1
  store volatile i32 %word, ptr %out
  %next = add i16 %i, 1
  %more = icmp ult i16 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
