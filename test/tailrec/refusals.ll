; Calls that must stay, of kinds that C cannot spell.
; RUN: %opt -passes=loopx-tailrec -pass-remarks=loopx -disable-output %s 2>&1 | count 0

; The bundle would be lost.
define void @bundle(i32 %n) {
  call void @bundle(i32 %n) [ "deopt"(i32 %n) ]
  ret void
}

define void @other_type(i32 %n) {
  call void @other_type(i64 0)
  ret void
}

; A slot that is sized or made on the way cannot move to the entry.
define void @sized_slot(i32 %n) {
  %slot = alloca i8, i32 %n
  store i8 0, ptr %slot
  call void @sized_slot(i32 5)
  ret void
}

define void @late_slot(i32 %n) {
  br label %later
later:
  %slot = alloca i8
  store i8 0, ptr %slot
  call void @late_slot(i32 5)
  ret void
}

; A second freeze may choose another value.
define void @frozen(i32 %n, i32 %maybe) {
  %chosen = freeze i32 %maybe
  %more = call i1 @use(i32 %chosen)
  br i1 %more, label %deeper, label %done
deeper:
  call void @frozen(i32 %n, i32 %maybe)
  call i1 @use(i32 %chosen)
  ret void
done:
  ret void
}

; The call that gave the value would run twice.
define void @emits(i32 %n) {
  %written = call i32 @emit(i32 %n)
  %more = call i1 @use(i32 0)
  br i1 %more, label %deeper, label %done
deeper:
  call void @emits(i32 %n)
  call i1 @use(i32 %written)
  ret void
done:
  ret void
}

; The `restrict` promise spans the call, and holds for this level alone.
define void @scoped(ptr %from, ptr %to) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  store i32 0, ptr %to, !noalias !0
  %more = call i1 @use(i32 0)
  br i1 %more, label %deeper, label %done
deeper:
  call void @scoped(ptr %from, ptr %to)
  %item = load i32, ptr %from, !alias.scope !0
  call i1 @use(i32 %item)
  ret void
done:
  ret void
}

; The pending sum cannot be added after the forced tail call.
define i32 @forced(i32 %n) {
  %more = call i1 @use(i32 %n)
  br i1 %more, label %deeper, label %done
deeper:
  %below = call i32 @forced(i32 %n)
  %sum = add i32 %below, %n
  ret i32 %sum
done:
  %last = musttail call i32 @finish(i32 %n)
  ret i32 %last
}

; Partners that cannot be inlined: with a slot that escapes, and with a call that returns twice.
define void @borrows(ptr %slot) {
  call void @lends()
  ret void
}

define void @lends() {
  %slot = alloca i32
  call void @borrows(ptr %slot)
  ret void
}

define void @before_setjmp() {
  call void @with_setjmp()
  ret void
}

define void @with_setjmp() {
  call void @save()
  call void @before_setjmp()
  ret void
}

declare i1 @use(i32)
declare i32 @emit(i32) memory(write)
declare i32 @finish(i32)
declare void @save() returns_twice
declare void @llvm.experimental.noalias.scope.decl(metadata)

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
