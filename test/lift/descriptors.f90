! Assumed-shape arrays have strides in bytes, of which either may be the larger.
! REQUIRES: flang
! RUN: flang -O3 -ffp-contract=off -fpass-plugin=%plugin -Rpass=loopx %s -o %t 2>&1 | FileCheck %s
! RUN: flang -ffp-contract=off %s -o %t.plain
! RUN: %t.plain > %t.expected
! RUN: %t | diff %t.expected -
subroutine multiply(c, a, b)
  real(8) :: c(:, :), a(:, :), b(:, :)
  ! CHECK-COUNT-2: remark: {{.*}}vectorised the loop at line
  do i = 1, size(c, 1)
    do j = 1, size(c, 2)
      do k = 1, size(a, 2)
        c(i, j) = c(i, j) + a(i, k) * b(k, j)
      end do
    end do
  end do
end subroutine

program main
  interface
    subroutine multiply(c, a, b)
      real(8) :: c(:, :), a(:, :), b(:, :)
    end subroutine
  end interface
  real(8) :: a(70, 70), b(70, 70), c(70, 70)
  a = reshape([(mod(i * 7, 31) / 3d0, i = 1, 4900)], [70, 70])
  b = transpose(a) + 1
  c = 0
  call multiply(c, a, b)
  call multiply(c(1:70:2, :), a(2:70:2, :), b)
  call multiply(c(70:1:-1, :), a, b(:, 70:1:-1))
  print '(z16)', c
end program
