; abi::fortran::IS_LINKED_SYMBOL. rustc would fold the default into its readers.
@__gcnrt_has_fortran_host = weak hidden addrspace(1) constant i8 0

define zeroext i1 @gcnrt.has_host() alwaysinline {
  %flag = load i8, ptr addrspace(1) @__gcnrt_has_fortran_host
  %has = icmp ne i8 %flag, 0
  ret i1 %has
}
