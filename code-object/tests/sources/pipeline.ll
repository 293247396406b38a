; Three hardware stages and a shader function.

@tile = addrspace(3) global [4096 x i8] poison
@row = addrspace(3) global [1000 x i8] poison

define amdgpu_cs void @compute(i32 inreg %table, i32 %index) {
  %frame = alloca [100 x i32], addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %frame, i32 %index
  store volatile i32 1, ptr addrspace(5) %slot
  store volatile i8 1, ptr addrspace(3) @tile
  call void asm sideeffect "", "~{v40},~{s30}"()
  ret void
}

define amdgpu_gs void @geometry() {
  call void asm sideeffect "", "~{v20},~{s20}"()
  ret void
}

define amdgpu_ps void @pixel() {
  call void asm sideeffect "", "~{v10},~{s10}"()
  ret void
}

define amdgpu_gfx void @helper(i32 %index) {
  %frame = alloca [10 x i32], addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %frame, i32 %index
  store volatile i32 1, ptr addrspace(5) %slot
  store volatile i8 1, ptr addrspace(3) @row
  ret void
}
