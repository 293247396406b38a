// What the tests' C sources share, on the device and on the host.
typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;
typedef _Float16 f16;
typedef float f32;
typedef double f64;

#define KERNEL __attribute__((amdgpu_kernel, visibility("protected"))) void
#define THREAD __builtin_amdgcn_workitem_id_x()
#define TEAM __builtin_amdgcn_workgroup_id_x()
#define SHARED static __attribute__((address_space(3), loader_uninitialized))
#define NOINLINE __attribute__((noinline))
#define VECTOR(type, count) type __attribute__((ext_vector_type(count)))
#define BARRIER()                                                                                  \
  (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(),            \
   __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
