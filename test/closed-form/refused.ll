; Near misses that C does not express. Each must be left as it is.
; RUN: %opt -passes=loopx-closed-form -pass-remarks=loopx -disable-output %s 2>&1 | count 0

declare void @may_not_return() memory(none) nounwind
declare i32 @personality(...)
declare void @use(ptr, i32)

define i32 @calls(i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %a, %entry ], [ %next, %loop ]
  call void @may_not_return()
  %next = sub i32 %x, %b
  %again = icmp uge i32 %next, %b
  br i1 %again, label %loop, label %done
done:
  ret i32 %next
}

; The handler is inside the loop, so the invoke is no exit.
define i32 @invokes(i32 %a, i32 %b) personality ptr @personality {
entry:
  br label %loop
loop:
  %x = phi i32 [ %a, %entry ], [ %next, %latch ]
  invoke void @use(ptr null, i32 %x) to label %latch unwind label %handler
handler:
  %caught = landingpad { ptr, i32 } catch ptr null
  br label %latch
latch:
  %next = sub i32 %x, %b
  %again = icmp uge i32 %next, %b
  br i1 %again, label %loop, label %done
done:
  ret i32 %next
}

; Each trip has another address.
define i64 @allocates(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %more, %loop ]
  %slot = alloca i8
  %address = ptrtoint ptr %slot to i64
  %more = add i64 %sum, %address
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i64 %more
}

; The square does not wrap as an unsigned number, but may pass the sign bit.
define i32 @unsigned_square(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %square = mul nuw i32 %i, %i
  %term = srem i32 %square, 7
  %more = add i32 %sum, %term
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

; The condition is a polynomial modulo 2, whose period is not the sum's.
define i32 @condition_on_sum(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %triangle = phi i32 [ 0, %entry ], [ %larger, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %chosen, %loop ]
  %third = udiv i32 %i, 3
  %larger = add i32 %triangle, %third
  %is_odd = trunc i32 %triangle to i1
  %more = add i32 %sum, 1
  %chosen = select i1 %is_odd, i32 %more, i32 %sum
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %chosen
}

define i32 @term_chosen_by_sum(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %triangle = phi i32 [ 0, %entry ], [ %larger, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %third = udiv i32 %i, 3
  %larger = add i32 %triangle, %third
  %is_odd = trunc i32 %triangle to i1
  %term = select i1 %is_odd, i32 5, i32 3
  %more = add i32 %sum, %term
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

; The outer header computes something, so the two back edges cannot share one header.
define i32 @busy_header(i32 %n) {
entry:
  br label %outer
outer:
  %first = phi i32 [ 0, %entry ], [ %next, %restart ]
  %carried = phi i32 [ 0, %entry ], [ %more, %restart ]
  %term = urem i32 %first, 7
  br label %inner
inner:
  %i = phi i32 [ %first, %outer ], [ %next, %body ]
  %sum = phi i32 [ %carried, %outer ], [ %more, %body ]
  %again = icmp ult i32 %i, %n
  br i1 %again, label %body, label %done
body:
  %next = add i32 %i, 1
  %more = add i32 %sum, %term
  %rest = urem i32 %i, 3
  %stays = icmp ne i32 %rest, 0
  br i1 %stays, label %inner, label %restart
restart:
  br label %outer
done:
  ret i32 %sum
}

; The buffer's life begins in the scan and goes on after it.
define void @begins_lifetime(i32 %w) {
entry:
  %buffer = alloca [64 x i8]
  br label %loop
loop:
  %rest = phi i32 [ %w, %entry ], [ %half, %latch ]
  %n = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @llvm.lifetime.start.p0(i64 64, ptr %buffer)
  %is_small = icmp ult i32 %rest, 4
  br i1 %is_small, label %done, label %latch
latch:
  call void @llvm.lifetime.end.p0(i64 64, ptr %buffer)
  %half = lshr i32 %rest, 1
  %next = add i32 %n, 1
  br label %loop
done:
  call void @use(ptr %buffer, i32 %n)
  call void @llvm.lifetime.end.p0(i64 64, ptr %buffer)
  ret void
}

; The result is not poison even if %start is.
define i32 @frozen_count(i32 %w, i32 %start) {
entry:
  br label %loop
loop:
  %rest = phi i32 [ %w, %entry ], [ %half, %loop ]
  %n = phi i32 [ %start, %entry ], [ %next, %loop ]
  %frozen = freeze i32 %n
  %next = add i32 %frozen, 1
  %half = lshr i32 %rest, 1
  %again = icmp ne i32 %half, 0
  br i1 %again, label %loop, label %done
done:
  ret i32 %next
}

; An arm of an unknown branch has a phi.
define i32 @arm_with_phi(i32 %w, i1 %flag) {
entry:
  br label %loop
loop:
  %rest = phi i32 [ %w, %entry ], [ %half, %latch ]
  %n = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %flag, label %arm, label %arm
arm:
  %seen = phi i32 [ %n, %loop ], [ %n, %loop ]
  br label %latch
latch:
  %next = add i32 %n, 1
  %half = lshr i32 %rest, 1
  %again = icmp ne i32 %half, 0
  br i1 %again, label %loop, label %done
done:
  %product = mul i32 %next, %seen
  ret i32 %product
}

; A chain has no loop to fall back on where no bit is set.
define i8 @chain_with_gap(i8 %w, i8 %other) {
  %none = and i8 %other, 15
  %bit7 = and i8 %w, -128
  %set7 = icmp ne i8 %bit7, 0
  %from7 = select i1 %set7, i8 7, i8 %none
  %bit6 = and i8 %w, 64
  %set6 = icmp ne i8 %bit6, 0
  %from6 = select i1 %set6, i8 6, i8 %from7
  %bit5 = and i8 %w, 32
  %set5 = icmp ne i8 %bit5, 0
  %from5 = select i1 %set5, i8 5, i8 %from6
  %bit4 = and i8 %w, 16
  %set4 = icmp ne i8 %bit4, 0
  %from4 = select i1 %set4, i8 4, i8 %from5
  %bit3 = and i8 %w, 8
  %set3 = icmp ne i8 %bit3, 0
  %from3 = select i1 %set3, i8 3, i8 %from4
  %bit2 = and i8 %w, 4
  %set2 = icmp ne i8 %bit2, 0
  %from2 = select i1 %set2, i8 2, i8 %from3
  %bit1 = and i8 %w, 2
  %set1 = icmp ne i8 %bit1, 0
  %from1 = select i1 %set1, i8 1, i8 %from2
  %bit0 = and i8 %w, 1
  %set0 = icmp ne i8 %bit0, 0
  %from0 = select i1 %set0, i8 0, i8 %from1
  ret i8 %from0
}

; The test is of a twin of `b`, so `b` ends as 0, not as the divisor.
define i32 @euclid_with_a_twin(i32 %x, i32 %y) {
entry:
  br label %loop
loop:
  %a = phi i32 [ %x, %entry ], [ %b, %body ]
  %b = phi i32 [ %y, %entry ], [ %rest, %body ]
  %twin = phi i32 [ 1, %entry ], [ %rest, %body ]
  %again = icmp ne i32 %twin, 0
  br i1 %again, label %body, label %done
body:
  %rest = urem i32 %a, %b
  br label %loop
done:
  ret i32 %b
}
