! Each kind of atomic access to complex numbers, on the device and on the host.
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-complex-atomics
! @arch gfx90a
! @opt 2
! @exit 1
program complex_atomics
  implicit none
  complex(4) :: narrow
  complex(8) :: wide(2), seen(150), last, copy
  integer :: i
  narrow = 0
  wide = 0
  !$omp target teams distribute parallel do num_teams(2) map(narrow, wide, seen, last) private(copy)
  do i = 1, 150
    !$omp atomic
    narrow = narrow + (1.0, 2.0)
    !$omp atomic capture
    wide(1) = wide(1) + (1d0, 2d0)
    seen(i) = wide(1)
    !$omp end atomic
    !$omp atomic read
    copy = wide(2)
    !$omp atomic write
    last = copy + (3d0, 4d0)
  end do
  if (narrow /= (150, 300) .or. wide(1) /= (150, 300)) error stop 'an update is lost'
  if (sum(seen) /= (11325, 22650) .or. last /= (3, 4)) error stop 'a value is wrong'
  !$omp parallel do num_threads(2)
  do i = 1, 150
    !$omp atomic
    wide(2) = wide(2) + (1d0, 2d0)
  end do
  if (wide(2) /= (150, 300)) error stop "the host's update is lost"
end program
