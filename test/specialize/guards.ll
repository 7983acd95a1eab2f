; What the tests ahead of a flat loop or a copy must look at.
; RUN: %opt -passes=loopx-specialize -S %s | FileCheck %s --check-prefix=FLAT
; RUN: %opt -passes='loopx-specialize<value=2>' -S %s | FileCheck %s --check-prefix=COPY

; The nest looks at %second and %n only if %first holds, so they may be poison. The promise of
; `restrict` holds for one row. The product of the two counts must not wrap.
; FLAT-DAG: freeze i1 %second
; FLAT-DAG: freeze i64 %n
; FLAT-DAG: icmp {{.*}}, {{-?6[345]$}}
; FLAT-DAG: icmp {{.*}}, {{-?214748364[678]$}}
; FLAT-NOT: !noalias
; COPY: [[ROOT:%.*]] = freeze i64 %n
; COPY: i64 [[ROOT]]
define void @copy_rows(ptr %to, ptr %from, i64 %rows, i64 %n, i1 %first, i1 %second) {
entry:
  br label %outer
outer:
  %row = phi i64 [ 0, %entry ], [ %next_row, %latch ]
  %start = mul i64 %row, %n
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br i1 %first, label %test, label %latch
test:
  br i1 %second, label %inner, label %latch
inner:
  %column = phi i64 [ 0, %test ], [ %next_column, %inner ]
  %at = add i64 %start, %column
  %source = getelementptr i8, ptr %from, i64 %at
  %target = getelementptr i8, ptr %to, i64 %at
  %value = load i8, ptr %source, !alias.scope !2
  store i8 %value, ptr %target, !noalias !2
  %next_column = add i64 %column, 1
  %row_ends = icmp eq i64 %next_column, %n
  br i1 %row_ends, label %latch, label %inner
latch:
  %next_row = add i64 %row, 1
  %done = icmp eq i64 %next_row, %rows
  br i1 %done, label %exit, label %outer
exit:
  ret void
}

declare void @llvm.experimental.noalias.scope.decl(metadata)

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
