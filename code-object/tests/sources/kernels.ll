; Kernels that between them set each field of the descriptor and the metadata that is read.

@tile = addrspace(3) global [4100 x i8] poison

define amdgpu_kernel void @_Z5fixedPfi(ptr addrspace(1) %out, i32 %index) #0 {
  %frame = alloca [100 x i32], addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %frame, i32 %index
  store volatile i32 1, ptr addrspace(5) %slot
  store volatile i8 1, ptr addrspace(3) @tile
  call void asm sideeffect "", "~{v70},~{s50}"()
  ret void
}

define amdgpu_kernel void @dynamic(i8 %small, i32 %count, <4 x float> %wide) {
  %frame = alloca i32, i32 %count, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %frame
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="256,256" }
