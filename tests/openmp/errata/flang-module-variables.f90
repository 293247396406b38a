! Another file's regions reach the device's copies of a module's variables.
! @flags -cpp support/module_user.f90
! @variant mended
! @variant shared
! @flags -DSHARED
! @env HSA_XNACK=1
! @arch gfx90a gfx942
! @variant unmended
! @flags --disable-pass=flang-module-variables
! @arch gfx90a
! @opt 2
! @exit 1
module settings
  implicit none
#ifdef SHARED
  !$omp requires unified_shared_memory
#endif
  integer :: step = 1, table(4) = 1, linked(3), linked_step, plain = 1
  integer, allocatable :: sized(:)
  !$omp declare target(step, table, sized)
  !$omp declare target link(linked, linked_step)
end module
