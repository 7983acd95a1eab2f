; Care that the loops need, in cases that do become loops.
; RUN: %opt -passes=loopx-tailrec -S %s | FileCheck %s

; On the way back the callee is computed again, like the call's other operands.
; CHECK-LABEL: @weights(
; CHECK-NOT: @weights
; CHECK: call double %
define double @weights(ptr %methods, i32 noundef %n) {
  %ends = icmp eq i32 %n, 0
  br i1 %ends, label %done, label %deeper
deeper:
  %method = load ptr, ptr %methods
  %weight = call double %method() #0
  %rest = getelementptr ptr, ptr %methods, i64 1
  %fewer = add i32 %n, -1
  %below = call double @weights(ptr %rest, i32 %fewer)
  %difference = fsub double %weight, %below
  ret double %difference
done:
  ret double 0.0
}

; And on the way down, where it is loaded after the recursive call.
; CHECK-LABEL: @hash(
; CHECK-NOT: @hash
; CHECK: [[METHOD:%.*]] = load ptr, ptr %{{.*}}
; CHECK: call i32 %{{.*}}()
define i32 @hash(ptr %node) {
  %ends = icmp eq ptr %node, null
  br i1 %ends, label %done, label %deeper
deeper:
  %next = load ptr, ptr %node
  %below = call i32 @hash(ptr %next)
  %field = getelementptr ptr, ptr %node, i64 1
  %method = load ptr, ptr %field
  %value = call i32 %method() #0
  %mixed = xor i32 %below, %value
  ret i32 %mixed
done:
  ret i32 0
}

; The second call lies on the first one's way to the return, so only the second can go.
; CHECK-LABEL: define {{.*}}@two_calls(
; CHECK: call i32 @two_calls
; CHECK-NOT: call i32 @two_calls
define i32 @two_calls(i32 %n) #0 {
entry:
  switch i32 %n, label %first [ i32 0, label %done
                                i32 1, label %second ]
second:
  %x = phi i32 [ 1, %entry ], [ %above, %first ]
  %half = lshr i32 %n, 1
  %below = call i32 @two_calls(i32 %half)
  %sum = add i32 %below, %x
  ret i32 %sum
first:
  %fewer = add i32 %n, -1
  %above = call i32 @two_calls(i32 %fewer)
  br label %second
done:
  ret i32 0
}

; The deepest call ignores its first argument, which may have overflowed.
; CHECK-LABEL: @overflows(
; CHECK-NOT: nsw i32
; CHECK: ret void
define void @overflows(i32 %value, i32 %stride) {
  %more = call i1 @use(i32 0)
  br i1 %more, label %deeper, label %done
deeper:
  %next = add nsw i32 %value, %stride
  call void @overflows(i32 %next, i32 %stride)
  call i1 @use(i32 %value)
  ret void
done:
  ret void
}

; One function has one personality, so only the first partner joins.
; CHECK-LABEL: define {{.*}}@dispatch(
; CHECK-NOT: call void @in_c_style
; CHECK: call void @in_cpp_style
define void @dispatch(i1 %which) {
  br i1 %which, label %one, label %other
one:
  call void @in_c_style()
  ret void
other:
  call void @in_cpp_style()
  ret void
}

; CHECK-LABEL: define {{.*}}@in_c_style(
define void @in_c_style() personality ptr @__gcc_personality_v0 {
  %which = call i1 @use(i32 1)
  call void @dispatch(i1 %which)
  ret void
}

define void @in_cpp_style() personality ptr @__gxx_personality_v0 {
  %which = call i1 @use(i32 2)
  call void @dispatch(i1 %which)
  ret void
}

declare i1 @use(i32)
declare i32 @__gcc_personality_v0(...)
declare i32 @__gxx_personality_v0(...)

attributes #0 = { memory(none) nounwind willreturn }
