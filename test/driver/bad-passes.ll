; A mistake in a pipeline is an error that lists what is valid.

; RUN: not %opt -passes=loopx-unrol %s 2>&1 | FileCheck %s --check-prefix=PASS
; PASS: loopx: there is no pass 'loopx-unrol'; the passes are loopx-{{.*}}loopx-unroll

; RUN: not %opt -passes='loopx-unroll<facter=4>' %s 2>&1 | FileCheck %s --check-prefix=NAME
; NAME: loopx-unroll has no parameter 'facter'; it takes {{.*}}factor={{[0-9]+\.\.[0-9]+}}

; RUN: not %opt -passes='loopx-unroll<factor=four>' %s 2>&1 | FileCheck %s --check-prefix=VALUE
; RUN: not %opt -passes='loopx-unroll<factor=4x>' %s 2>&1 | FileCheck %s --check-prefix=VALUE
; RUN: not %opt -passes='loopx-unroll<factor=-4>' %s 2>&1 | FileCheck %s --check-prefix=VALUE
; RUN: not %opt -passes='loopx-unroll<factor>' %s 2>&1 | FileCheck %s --check-prefix=VALUE
; RUN: not %opt -passes='loopx-unroll<factor=18446744073709551620>' %s 2>&1 | FileCheck %s --check-prefix=VALUE
; VALUE: 'factor' must be a whole number from {{[0-9]+}} to {{[0-9]+}}, not '

; RUN: not %opt -passes='loopx-unroll<factor=4' %s 2>&1 | FileCheck %s --check-prefix=SYNTAX
; RUN: not %opt -passes='loopx-unroll<factor=4>x' %s 2>&1 | FileCheck %s --check-prefix=SYNTAX
; SYNTAX: parameters go between < and >, separated by semicolons

; RUN: not %opt -passes='loopx<factor=4>' %s 2>&1 | FileCheck %s --check-prefix=DEFAULT
; DEFAULT: the default pipeline takes no parameters

; RUN: not %opt -passes='loop(loopx)' %s 2>&1 | FileCheck %s --check-prefix=LOOP
; RUN: not %opt -passes='loop(loopx-unroll)' %s 2>&1 | FileCheck %s --check-prefix=LOOP
; LOOP: cannot run in loop(...)

; RUN: not %opt -passes='loop-mssa(loopx-rotate)' -disable-output %s 2>&1 | FileCheck %s --check-prefix=MSSA
; MSSA: they run in loop(...) and not in loop-mssa(...)

; Somebody else's pass is not ours to complain of.
; RUN: not %opt -passes=loopxyz %s 2>&1 | FileCheck %s --check-prefix=OTHER --implicit-check-not=loopx:
; OTHER: unknown pass name 'loopxyz'

define void @f() {
  br label %loop
loop:
  br label %loop
}
