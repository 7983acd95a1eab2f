; RUN: %opt -passes=loopx-rotate -S %s | FileCheck %s --implicit-check-not='!alias.scope' \
; RUN:   --implicit-check-not='!noalias'

; while (copy_unless_zero(to++, from++)) {}, with `restrict` parameters, inlined.
; After rotation a trip holds the store of one call and the load of the next, which may overlap.
; CHECK: load
; CHECK: store
; CHECK: load
define void @copy(ptr %to, ptr %from) {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %source = getelementptr i32, ptr %from, i64 %i
  %item = load i32, ptr %source, !alias.scope !0
  %ends = icmp eq i32 %item, 0
  br i1 %ends, label %exit, label %body
body:
  %target = getelementptr i32, ptr %to, i64 %i
  store i32 %item, ptr %target, !noalias !0
  %next = add i64 %i, 1
  br label %test
exit:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
declare void @llvm.experimental.noalias.scope.decl(metadata)
