; The same address, in a way that no pass on IR sees through. It is no instruction.
define ptr @gcnrt.opaque(ptr %address) alwaysinline {
  %same = call ptr asm "", "=v,0"(ptr %address) memory(none) nounwind willreturn
  ret ptr %same
}
