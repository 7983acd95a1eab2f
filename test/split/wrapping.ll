; Seams that only IR can have. Each loop runs 40 trips, or until its pointer is null.
; RUN: lli -O0 %s > %t.expected
; RUN: %opt -passes=loopx-split -pass-remarks=loopx %s -o %t.bc 2>&1 | FileCheck %s
; RUN: lli -O0 %t.bc | diff - %t.expected
; CHECK-COUNT-4: split

; The subscript is narrower than an address, and wraps from 127 to -128.
define i64 @narrow_subscript() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = phi i8 [ 120, %entry ], [ %after, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %total, %loop ]
  %address = getelementptr i8, ptr null, i8 %at
  %number = ptrtoint ptr %address to i64
  %seam = call i64 @llvm.umin.i64(i64 %i, i64 20)
  %term = mul i64 %number, %seam
  %total = add i64 %sum, %term
  %after = add i8 %at, 1
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 40
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %total
}

; The flag is not zero, yet its lowest bit is.
define i64 @even_flag(i8 %first) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %flag = phi i8 [ %first, %entry ], [ %flag.next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %total, %loop ]
  %is_set = trunc i8 %flag to i1
  %clears = icmp eq i64 %i, 30
  %flag.next = select i1 %clears, i8 0, i8 %flag
  %term = select i1 %is_set, i64 %i, i64 1
  %total = add i64 %sum, %term
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 40
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %total
}

; Nothing is read there, so the pointer may become null.
define i64 @reaches_null(ptr %first) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %pointer = phi ptr [ %first, %entry ], [ %after, %latch ]
  %sum = phi i64 [ 0, %entry ], [ %total, %latch ]
  %more = icmp ult i64 %i, 40
  br i1 %more, label %test, label %exit
test:
  %is_null = icmp eq ptr %pointer, null
  br i1 %is_null, label %exit, label %latch
latch:
  %seam = call i64 @llvm.umin.i64(i64 %i, i64 20)
  %total = add i64 %sum, %seam
  %after = getelementptr i8, ptr %pointer, i64 1
  %next = add i64 %i, 1
  br label %loop
exit:
  ret i64 %sum
}

; Twice this step does not fit in 64 bits.
define i64 @huge_step() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %far = phi i64 [ 0, %entry ], [ %further, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %total, %loop ]
  %column = urem i64 %far, 7
  %seam = call i64 @llvm.umin.i64(i64 %i, i64 20)
  %term = mul i64 %column, %seam
  %total = add i64 %sum, %term
  %further = add i64 %far, 9223372036854775805
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 40
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %total
}

@format = constant [17 x i8] c"%ld %ld %ld %ld\0A\00"

define i32 @main() {
  %a = call i64 @narrow_subscript()
  %b = call i64 @even_flag(i8 2)
  %c = call i64 @reaches_null(ptr inttoptr (i64 -5 to ptr))
  %d = call i64 @huge_step()
  call i32 (ptr, ...) @printf(ptr @format, i64 %a, i64 %b, i64 %c, i64 %d)
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare i64 @llvm.umin.i64(i64, i64)
