// Regions with hundreds of captured variables, unoptimised.
// @arch gfx1100
// @opt 0
// @variant mended
// @variant unmended
// @flags --disable-pass=level-0-codegen
// @link-error Cannot scavenge register
#include "../parallel/captures.c"
