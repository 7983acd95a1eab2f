; The run-time tests in front of each formula, and the freezes that keep poison out of them.
; RUN: %opt -passes=loopx-closed-form -S %s | FileCheck %s
; RUN: %opt -passes='function(loopx-closed-form),cgscc(inline),function(sccp,instcombine)' -S %s \
; RUN:   | FileCheck %s --check-prefix=FOLDED

; CHECK-LABEL: @stepping(
; CHECK-DAG: [[A:%.*]] = freeze i32 %a
; CHECK-DAG: [[LIMIT:%.*]] = freeze i32 %limit
; CHECK: [[OPEN:%.*]] = icmp ult i32 [[A]], [[LIMIT]]
; CHECK: [[ENOUGH:%.*]] = and i1 [[OPEN]],
; CHECK: br i1 [[ENOUGH]]
; CHECK: udiv i32 %distance
define i32 @stepping(i32 %a, i32 %step, i32 %limit) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %a, %entry ], [ %next, %loop ]
  %next = add i32 %x, %step
  %again = icmp ult i32 %x, %limit
  br i1 %again, label %loop, label %done
done:
  ret i32 %x
}

; The modulus is neither zero nor huge, the samples fit in the trips, and the counter keeps its sign.
; CHECK-LABEL: @periodic(
; CHECK: icmp {{.*}}, 104857{{[56]}}
; CHECK: lshr i64 %trips, 4
; CHECK: br i1
; CHECK: mul {{.*}}i128
; CHECK: icmp {{sgt i32 .*, -1|slt i32 .*, 0}}
; CHECK: repeat:
define i32 @periodic(i32 %from, i32 %step, i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %counted, %loop ]
  %i = phi i32 [ %from, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %term = srem i32 %i, %k
  %more = add i32 %sum, %term
  %next = add i32 %i, %step
  %counted = add i32 %count, 1
  %again = icmp ult i32 %count, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

; CHECK-LABEL: @clearing(
; CHECK: [[BITS:%.*]] = freeze i32 %w
; CHECK: icmp eq i32 [[BITS]], 0
; CHECK: @llvm.ctpop.i32(i32 [[BITS]])
define i32 @clearing(i32 %w, i32 %shift) {
entry:
  %step = shl i32 1, %shift
  br label %loop
loop:
  %bits = phi i32 [ %w, %entry ], [ %rest, %loop ]
  %x = phi i32 [ 7, %entry ], [ %next, %loop ]
  %less = add i32 %bits, -1
  %rest = and i32 %bits, %less
  %next = add i32 %x, %step
  %again = icmp ne i32 %rest, 0
  br i1 %again, label %loop, label %done
done:
  ret i32 %x
}

; The step is poison, but is never taken.
; FOLDED-LABEL: @no_step_taken(
; FOLDED: ret i32 7
define i32 @no_step_taken() {
  %result = call i32 @clearing(i32 4, i32 40)
  ret i32 %result
}

; Stein's algorithm needs two positive numbers.
; CHECK-LABEL: @euclid(
; CHECK-DAG: [[POSITIVE:%.*]] = icmp sgt i32 {{.*}}, 0
; CHECK-DAG: [[BOTH:%.*]] = and i1 [[POSITIVE]],
; CHECK: br i1 [[BOTH]]
; CHECK: @llvm.cttz
define i32 @euclid(i32 %x, i32 %y) {
entry:
  br label %loop
loop:
  %a = phi i32 [ %x, %entry ], [ %b, %loop ]
  %b = phi i32 [ %y, %entry ], [ %rest, %loop ]
  %rest = urem i32 %a, %b
  %again = icmp ne i32 %rest, 0
  br i1 %again, label %loop, label %done
done:
  ret i32 %b
}

; The first position may be outside the word, and no more trips are skipped than it has bits.
; CHECK-LABEL: @reader(
; CHECK: %bits = freeze i16
; CHECK: {{umin.* 15\)|or i16 %bits, -32768}}
define i16 @reader(i16 %w, i16 %from) {
entry:
  br label %loop
loop:
  %i = phi i16 [ %from, %entry ], [ %next, %loop ]
  %shifted = lshr i16 %w, %i
  %is_set = trunc i16 %shifted to i1
  %next = add i16 %i, 1
  br i1 %is_set, label %done, label %loop
done:
  ret i16 %i
}

; The block after the scan has another way in, so it stays the scan's target.
; CHECK-LABEL: @scan(
; CHECK: freeze i32 %w
; CHECK: @llvm.ctlz
; CHECK: [[LENGTH:%length]] = phi i32
; CHECK-NEXT: shl i32 [[LENGTH]], 3
define i32 @scan(i32 %w, i32 %way) {
entry:
  switch i32 %way, label %loop [ i32 1, label %shared
                                 i32 2, label %done ]
loop:
  %rest = phi i32 [ %w, %entry ], [ %half, %loop ]
  %n = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %n, 1
  %half = lshr i32 %rest, 1
  %again = icmp ne i32 %half, 0
  br i1 %again, label %loop, label %shared
shared:
  %length = phi i32 [ %way, %entry ], [ %next, %loop ]
  %bits = shl i32 %length, 3
  br label %done
done:
  %result = phi i32 [ 0, %entry ], [ %bits, %shared ]
  ret i32 %result
}
