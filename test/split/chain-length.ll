; Two segments, whose total length is tested on entry. The first counter passes through switches, and
; 300 edges in each make too many paths to follow one by one.
; DEFINE: %{split} = %opt -mtriple=x86_64-linux-gnu -mcpu=x86-64-v3 -passes=loopx -S
; RUN: sed 's/CASES(.)//; s/EDGES(.)//' %s | %{split} | FileCheck %s
; RUN: sed "s/CASES(\(.\))/$(seq -f 'i32 %%g, label %%%%join\1' -s ' ' 300)/; \
; RUN:   s/EDGES(\(.\))/$(yes '[ %%i\1, %%join\1 ],' | head -300 | tr -d '\n')/" %s \
; RUN:   | timeout 60 %{split} | FileCheck %s --check-prefix=WIDE

; The second length may be poison where the program never looks at it.
; CHECK-LABEL: define {{.*}} @chain(
; CHECK-NEXT: entry:
; CHECK-NEXT: add i64 %n, %m
; CHECK-NEXT: freeze
; WIDE: repeat
define i32 @chain(ptr %a, i64 %n, ptr %b, i64 %m, i32 %mode) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i5, %join5 ]
  %j = phi i64 [ 0, %entry ], [ %j.next, %join5 ]
  %sum = phi i32 [ 0, %entry ], [ %more, %join5 ]
  %in.first = icmp ult i64 %i, %n
  br i1 %in.first, label %first, label %rest
first:
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %i.after = add i64 %i, 1
  br label %join1
rest:
  %in.second = icmp ult i64 %j, %m
  br i1 %in.second, label %second, label %done
second:
  %q = getelementptr inbounds i32, ptr %b, i64 %j
  %j.after = add i64 %j, 1
  br label %join1
join1:
  %at = phi ptr [ %p, %first ], [ %q, %second ]
  %i1 = phi i64 [ %i.after, %first ], [ %i, %second ]
  %j.next = phi i64 [ %j, %first ], [ %j.after, %second ]
  %x = load i32, ptr %at
  %more = add i32 %sum, %x
  switch i32 %mode, label %join2 [ CASES(2) ]
join2:
  %i2 = phi i64 EDGES(1) [ %i1, %join1 ]
  switch i32 %mode, label %join3 [ CASES(3) ]
join3:
  %i3 = phi i64 EDGES(2) [ %i2, %join2 ]
  switch i32 %mode, label %join4 [ CASES(4) ]
join4:
  %i4 = phi i64 EDGES(3) [ %i3, %join3 ]
  switch i32 %mode, label %join5 [ CASES(5) ]
join5:
  %i5 = phi i64 EDGES(4) [ %i4, %join4 ]
  br label %loop
done:
  ret i32 %sum
}
