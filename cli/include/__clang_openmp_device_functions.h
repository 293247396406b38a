/* clang includes its header of this name ahead of every source that it compiles for a device, and finds this one first.
 *
 * Its own includes a header of the C library. A source's `#define _GNU_SOURCE` or `_FILE_OFFSET_BITS` would then come too
 * late, and a build system's test for a function would meet that function's real declaration. So the guards of those
 * headers are set for the while. */
#pragma push_macro("__CLANG_STDINT_H")
#pragma push_macro("_GLIBCXX_CSTDLIB")
#pragma push_macro("_LIBCPP_CSTDLIB")
#pragma push_macro("malloc")
#pragma push_macro("free")
#define __CLANG_STDINT_H
#define _GLIBCXX_CSTDLIB 1
#define _LIBCPP_CSTDLIB
#undef malloc
#undef free
#define malloc __builtin_malloc
#define free __builtin_free

#include_next <__clang_openmp_device_functions.h>

#pragma pop_macro("free")
#pragma pop_macro("malloc")
#pragma pop_macro("_LIBCPP_CSTDLIB")
#pragma pop_macro("_GLIBCXX_CSTDLIB")
#pragma pop_macro("__CLANG_STDINT_H")
