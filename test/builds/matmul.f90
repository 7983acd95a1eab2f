! REQUIRES: flang
! RUN: rm -rf %t && mkdir %t && cd %t && cp %s .
! RUN: %documented using Fortran | sed 's/-O3/& -Rpass=loopx/' | bash -e 2>&1 | FileCheck %s
! RUN: flang -O0 matmul.f90 -o plain && ./plain > expected && ./app | diff expected -

subroutine multiply(n, a, b, c)
  integer, intent(in) :: n
  real(8), intent(in) :: a(n, n), b(n, n)
  real(8), intent(out) :: c(n, n)
  real(8) :: total
  ! CHECK: remark: {{.*}} [-Rpass=loopx-nest]
  do i = 1, n
    do j = 1, n
      total = 0
      do k = 1, n
        total = total + a(i, k) * b(k, j)
      end do
      c(i, j) = total
    end do
  end do
end subroutine

program main
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  integer, volatile :: i, j
  n = 67 + command_argument_count()
  allocate (a(n, n), b(n, n), c(n, n))
  do j = 1, n
    do i = 1, n
      a(i, j) = mod(3 * i + j, 13) - 6
      b(i, j) = mod(i + 5 * j, 7)
    end do
  end do
  call multiply(n, a, b, c)
  print *, c
end program
