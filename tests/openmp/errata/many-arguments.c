// Kernels with hundreds of arguments, unoptimised.
// @arch gfx1100
// @opt 0
// @llvm 23
// @variant mended
// @variant unmended
// @flags --disable-pass=many-arguments
// @link-error Cannot scavenge register
#include "../parallel/captures.c"
