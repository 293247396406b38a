! A scalar that one iteration assigns keeps its value, and one that many assign is each one's own.
! @flags -g -fdo-concurrent-to-openmp=device
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-concurrent-results
! @arch gfx90a
! @opt 2
! @exit 1
! @stderr lost
program concurrent_results
  implicit none
  integer :: values(300), i, place, scratch, spare
  values = [(i, i = 1, 300)]
  place = 0
  spare = 7
  do concurrent (i = 1:300)
    if (values(i) == 50) then
      place = i
      values(i) = place
    end if
    if (values(i) < 0) spare = i
    if (mod(i, 2) == 0) then
      scratch = -i
      values(i) = scratch
    end if
  end do
  if (place /= 50 .or. spare /= 7) error stop 'a result is lost'
  if (sum(values) /= -150) error stop 'a scratch variable is shared'
end program
