!mod$ v1 sum:a1b022d212633abe
module arrays
type::point
integer(4)::id
real(4)::at(1_8:3_8)
end type
contains
subroutine double(values)
integer(4),intent(inout)::values(1_8:3_8)
end
subroutine double_any(values)
integer(4),intent(inout)::values(:)
end
end
