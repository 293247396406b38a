; A definition in global memory is not at null. A weak declaration may be.
target triple = "amdgcn-amd-amdhsa"

@text = private addrspace(1) constant [2 x i8] c"no"
@absent = extern_weak addrspace(1) global i8

; AFTER-LABEL: @defined
; AFTER-NEXT: ret i1 false
define i1 @defined() {
  %is_null = icmp eq ptr addrspacecast (ptr addrspace(1) @text to ptr), null
  ret i1 %is_null
}

; AFTER-LABEL: @cast_null
; AFTER-NEXT: ret i1 true
define i1 @cast_null() {
  %is_there = icmp ne ptr addrspace(1) @text, addrspacecast (ptr null to ptr addrspace(1))
  ret i1 %is_there
}

; AFTER-LABEL: @declared
; AFTER-NEXT: icmp eq
define i1 @declared() {
  %is_null = icmp eq ptr addrspacecast (ptr addrspace(1) @absent to ptr), null
  ret i1 %is_null
}
; BEFORE-COUNT-3: icmp
