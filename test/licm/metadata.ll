; RUN: %opt -passes=loopx-licm -S %s | FileCheck %s

; do { if (flag) *to = *from; } while (more());
; The load's `restrict` scope holds only in a trip, and its value is defined only where it ran.
; CHECK: load i32, ptr %from, align 4{{$}}
; CHECK: loop:
define void @speculated(ptr noalias align 4 dereferenceable(4) %from, ptr %to, i1 %flag) nofree nosync {
entry:
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  br i1 %flag, label %copy, label %latch
copy:
  %item = load i32, ptr %from, align 4, !noundef !{}
  store i32 %item, ptr %to
  br label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @certain(
; CHECK: load i32, ptr %from, align 4{{$}}
; CHECK: loop:
define void @certain(ptr noalias %from, ptr %to) {
entry:
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %item = load i32, ptr %from, align 4, !alias.scope !0
  store i32 %item, ptr %to, !noalias !0
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare i1 @more() memory(inaccessiblemem: readwrite) nounwind willreturn

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
declare void @llvm.experimental.noalias.scope.decl(metadata)
