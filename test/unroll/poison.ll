; Code that runs earlier than in the program, or runs on a sentinel, must not branch on poison.
; RUN: %opt -passes='loopx-unroll<factor=2>' -S %s | FileCheck %s
; RUN: %opt -mtriple=x86_64-linux-gnu -passes='loopx-unroll<predict>' -S %s \
; RUN:   | FileCheck %s --check-prefix=GUESS

@sentinel = global [2 x ptr] zeroinitializer, align 1
declare void @use(i32)

; CHECK-LABEL: @previewed(
; CHECK: freeze
; CHECK: call void @use
define void @previewed(i32 %start, i32 %limit) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %start, %entry ], [ %next, %loop ]
  call void @use(i32 %x)
  %next = mul i32 %x, 3
  %again = icmp ult i32 %next, %limit
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Two copies of a freeze need not agree, so each test stays after its call.
; CHECK-LABEL: @frozen_test(
; CHECK: call void @use
; CHECK: br i1
; CHECK: call void @use
; CHECK: br i1
; CHECK-NOT: call void @use
define void @frozen_test(i32 %start, i32 %limit) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %start, %entry ], [ %next, %loop ]
  call void @use(i32 %x)
  %shifted = shl i32 3, %x
  %next = freeze i32 %shifted
  %again = icmp ult i32 %next, %limit
  br i1 %again, label %loop, label %done
done:
  ret void
}

; The sentinel may be unaligned and unset, and may not link to itself.
; CHECK-LABEL: @walk(
; CHECK: %after_sentinel = load ptr, ptr @sentinel, align 1{{$}}
; CHECK: [[AFTER:%.*]] = freeze ptr %after_sentinel
; CHECK: icmp eq ptr [[AFTER]], @sentinel
; CHECK: repeat:
; CHECK: [[FIELD:%.*]] = load i32, ptr {{.*}}, align 1{{$}}
; CHECK: freeze i32 [[FIELD]]
; CHECK: load ptr, ptr {{.*}}, align 1{{$}}
; CHECK: [[LINK:%.*]] = load ptr, ptr {{.*}}, align 1{{$}}
; CHECK: freeze ptr [[LINK]]

; The guess is used once the link has confirmed it, and may then reach what the link may.
; GUESS-LABEL: @walk(
; GUESS: shl i64 %stride, 5
; GUESS-NEXT: icmp eq
; GUESS-NEXT: freeze i1
; GUESS: [[GUESS:%.*]] = getelementptr i8, ptr {{.*}}, i64 %stride
; GUESS: [[SAME:%.*]] = icmp eq ptr {{.*}}, [[GUESS]]
; GUESS: [[RIGHT:%.*]] = freeze i1 [[SAME]]
; GUESS: br i1 [[RIGHT]]
; GUESS: call ptr asm "", "=r,0,r"
define i32 @walk(ptr %head) {
entry:
  br label %loop
loop:
  %node = phi ptr [ %head, %entry ], [ %link, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %chosen, %latch ]
  %field = getelementptr i8, ptr %node, i64 8
  %value = load i32, ptr %field, align 4, !noundef !0, !range !1
  %is_small = icmp ult i32 %value, 5
  br i1 %is_small, label %small, label %latch
small:
  %square = mul i32 %sum, %sum
  %cube = mul i32 %square, %sum
  %more = add i32 %cube, %value
  br label %latch
latch:
  %chosen = phi i32 [ %sum, %loop ], [ %more, %small ]
  %link = load ptr, ptr %node, align 8
  %again = icmp ne ptr %link, @sentinel
  br i1 %again, label %loop, label %done
done:
  ret i32 %chosen
}

; A node's pointer is known to be readable, but the sentinel's may be null. LLVM 19 would take
; the second load to be safe anywhere.
; CHECK-LABEL: @through_reference(
; CHECK-NOT: after_sentinel
; CHECK: ret i32
define i32 @through_reference(ptr %head) nofree nosync {
entry:
  br label %loop
loop:
  %node = phi ptr [ %head, %entry ], [ %link, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %field = getelementptr i8, ptr %node, i64 8
  %reference = load ptr, ptr %field, !dereferenceable !2, !align !2
  %value = load i32, ptr %reference, align 4
  %more = add i32 %sum, %value
  %link = load ptr, ptr %node
  %again = icmp ne ptr %link, @sentinel
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

; Either global can be read, but the sentinel's field may have no value with which to choose.
; CHECK-LABEL: @through_choice(
; CHECK-NOT: after_sentinel
; CHECK: ret i32
@left = global i32 0
@right = global i32 0
define i32 @through_choice(ptr %head) {
entry:
  br label %loop
loop:
  %node = phi ptr [ %head, %entry ], [ %link, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %field = getelementptr i8, ptr %node, i64 8
  %is_left = load i1, ptr %field
  %chosen = select i1 %is_left, ptr @left, ptr @right
  %value = load i32, ptr %chosen
  %more = add i32 %sum, %value
  %link = load ptr, ptr %node
  %again = icmp ne ptr %link, @sentinel
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

!0 = !{}
!1 = !{i32 0, i32 100}
!2 = !{i64 4}
