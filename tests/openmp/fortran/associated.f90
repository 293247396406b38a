! `associated` with a target compares the storage and its order, but not the bounds.
program association
  implicit none
  logical :: answers(7)

  !$omp target map(from: answers)
  call ask(answers)
  !$omp end target
  if (any(answers .neqv. [.false., .true., .false., .false., .true., .true., .false.])) error stop

contains
  subroutine ask(answers)
    !$omp declare target
    logical, intent(out) :: answers(7)
    integer, target :: array(8)
    integer, pointer :: view(:)

    nullify (view)
    answers(1) = associated(view, array)
    view => array(1:7:2)
    answers(2) = associated(view, array(1:7:2))
    answers(3) = associated(view, array(1:4))
    answers(4) = associated(view, array(1:5:2))
    view(0:) => array
    answers(5) = associated(view, array)
    view => array(3:3:2)
    answers(6) = associated(view, array(3:3))
    view => array(3:2)
    answers(7) = associated(view, array(3:2))
  end subroutine
end program
