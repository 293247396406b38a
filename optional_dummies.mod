!mod$ v1 sum:954984bc22903112
module optional_dummies
contains
pure function or_zero(value)
integer(4),intent(in),optional::value
integer(4)::or_zero
end
function total(shaped,sized,scalar,held)
integer(4),optional::shaped(:)
integer(4),optional::sized(1_8:10_8)
integer(4),optional::scalar
integer(4),allocatable,optional::held(:)
integer(4)::total
end
end
