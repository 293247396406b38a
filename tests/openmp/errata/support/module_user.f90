! The program of flang-module-variables.f90.
integer function total()
  use settings
  !$omp declare target
  total = step + sum(table) + linked(2) + linked_step + sized(2)
end function

program module_user
  use settings
  implicit none
  integer :: seen
  integer, external :: total
  linked = 100
  linked_step = 1000
  allocate(sized(2), source=10000)
  !$omp target
  step = 2
  table = 7
  plain = 5
  linked_step = 2000
  !$omp end target
  !$omp target map(to: linked, linked_step, sized) map(from: seen)
  seen = total() + step
  !$omp end target
  !$omp target update from(step, table)
  if (seen /= 12132 .or. step /= 2 .or. any(table /= 7) .or. plain /= 1) error stop 'a variable is missed'
end program
