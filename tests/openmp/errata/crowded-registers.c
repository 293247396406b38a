// Functions with hundreds of arguments and of nested branches, unoptimised.
// @arch gfx1100
// @opt 0
// @llvm 23
// @variant mended
// @variant unmended
// @flags --disable-pass=crowded-registers
// @link-error Cannot scavenge register
#include "../parallel/captures.c"
