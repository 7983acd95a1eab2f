; Phis that carry what is in memory.
; RUN: %opt -passes=loopx-licm -S %s | FileCheck %s

; A sum of no value is no value, so its store can depend on whether it has changed.
; CHECK-LABEL: @adds(
; CHECK: then:
define void @adds(ptr %word, ptr noalias %x, i64 %n) {
entry:
  %first = load i32, ptr %word
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = phi i32 [ %first, %entry ], [ %now, %latch ]
  %at = getelementptr i1, ptr %x, i64 %i
  %is_wanted = load i1, ptr %at
  br i1 %is_wanted, label %wanted, label %latch
wanted:
  %new = add i32 %old, 1
  store i32 %new, ptr %word
  br label %latch
latch:
  %now = phi i32 [ %new, %wanted ], [ %old, %loop ]
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; This sets a bit-field in a word that may have had no value.
; CHECK-LABEL: @sets_a_bit(
; CHECK-NOT: then:
define void @sets_a_bit(ptr %word, ptr noalias %x, i64 %n) {
entry:
  %first = load i32, ptr %word
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = phi i32 [ %first, %entry ], [ %now, %latch ]
  %at = getelementptr i1, ptr %x, i64 %i
  %is_wanted = load i1, ptr %at
  br i1 %is_wanted, label %wanted, label %latch
wanted:
  %new = or i32 %old, 1
  store i32 %new, ptr %word
  br label %latch
latch:
  %now = phi i32 [ %new, %wanted ], [ %old, %loop ]
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The first pointer may be the end of an object that the loaded one's follows. So the stretch starts
; after a trip, and does not store through %end.
; CHECK-LABEL: @other_object(
; CHECK-NOT: freeze ptr %end
; CHECK: ret void
define void @other_object(ptr %end, ptr %field, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %data = phi ptr [ %end, %entry ], [ %loaded, %loop ]
  %before = add i64 %i, -1
  %at = getelementptr i8, ptr %data, i64 %before
  store i8 0, ptr %at
  %loaded = load ptr, ptr %field
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; So may a pointer from another place.
; CHECK-LABEL: @other_place(
; CHECK-NOT: freeze ptr %end
; CHECK: ret ptr
define ptr @other_place(ptr %other, ptr %field, i64 %n) {
entry:
  %end = load ptr, ptr %other
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %data = phi ptr [ %end, %entry ], [ %loaded, %loop ]
  %before = add i64 %i, -1
  %at = getelementptr i8, ptr %data, i64 %before
  store i8 0, ptr %at
  %loaded = load ptr, ptr %field
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret ptr %end
}

; One from the same place needs no trip ahead.
; CHECK-LABEL: @same_place(
; CHECK: freeze ptr %first
define ptr @same_place(ptr %field, i64 %n) {
entry:
  %first = load ptr, ptr %field
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %data = phi ptr [ %first, %entry ], [ %loaded, %loop ]
  %at = getelementptr i8, ptr %data, i64 %i
  store i8 0, ptr %at
  %loaded = load ptr, ptr %field
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret ptr %first
}

; The trip ahead may itself replace the pointer that it has loaded, by one of another object.
; CHECK-LABEL: @replaced_after_load(
; CHECK-NOT: freeze ptr %loaded
; CHECK: ret void
define void @replaced_after_load(ptr %first, ptr %field, ptr %slots, ptr %other, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %data = phi ptr [ %first, %entry ], [ %loaded, %loop ]
  %before = add i64 %i, -2
  %at = getelementptr i8, ptr %data, i64 %before
  store i8 0, ptr %at
  %loaded = load ptr, ptr %field
  %slot = getelementptr ptr, ptr %slots, i64 %i
  store ptr %other, ptr %slot
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
