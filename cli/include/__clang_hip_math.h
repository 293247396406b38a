/* clang's <math.h> includes its header of this name for a device, and finds this one first.
 *
 * Its Bessel functions of any order are a plain recurrence, which ignores a negative order and loses every digit where
 * the order is above the argument. They get other names, so that calls reach the runtime's. */
#ifdef __OPENMP_AMDGCN__
#pragma push_macro("jn")
#pragma push_macro("jnf")
#pragma push_macro("yn")
#pragma push_macro("ynf")
#define jn __gcnrt_unused_jn
#define jnf __gcnrt_unused_jnf
#define yn __gcnrt_unused_yn
#define ynf __gcnrt_unused_ynf

#include_next <__clang_hip_math.h>

#pragma pop_macro("ynf")
#pragma pop_macro("yn")
#pragma pop_macro("jnf")
#pragma pop_macro("jn")
#else
#include_next <__clang_hip_math.h>
#endif
