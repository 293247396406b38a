!mod$ v1 sum:abf58b46a7c6f1ce
module intrinsics
contains
subroutine evaluate(n,x,z,words,out)
integer(4),intent(in)::n(1_8:3_8,1_8:4_8)
real(8),intent(in)::x(1_8:3_8,1_8:4_8)
complex(4),intent(in)::z(1_8:3_8,1_8:4_8)
character(*,1),intent(in)::words(1_8:2_8)
real(8),intent(out)::out(1_8:4_8,1_8:18_8)
end
end
