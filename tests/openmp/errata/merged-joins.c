// A program from the generator, whose kernel spills registers round a nested reduction.
// The fault depends on the register allocator's choices. If a change to the runtime hides it, take
// another from `cargo xtask fuzz --flags=--disable-pass=merged-joins`.
// @flags -w
// @variant mended
// @stdout kernel 1: total13 113
// @stdout kernel 1: out27 1029465490
// @variant unmended
// @flags --disable-pass=merged-joins
// @arch gfx1100
// @opt 2
// @exit nonzero
#include <stdio.h>

typedef struct { float m0; } S0;
S0 make_S0(unsigned v) { return (S0){(float)(v >> 0 & 15)}; }
void add_S0(S0 *self, S0 other) { self->m0 += other.m0; }
unsigned hash_S0(S0 it) { S0 *self = &it; return (unsigned)(int)self->m0 * 1; }
#pragma omp declare reduction(merge : S0 : add_S0(&omp_out, omp_in)) initializer(omp_priv = make_S0(0))

__attribute__((noinline)) unsigned f1(int one, unsigned a, unsigned b) {
  unsigned h2 = b * 2654435761u + (b | a);
  for (unsigned i3 = 0, n4 = b % 2 + 1; i3 < n4; i3++) {
    h2 = (h2 * 3 + (unsigned)(int)((double)(h2 % 99) * (double)(b % 99) - 50));
    S0 v5 = make_S0((i3 ^ b));
    h2 = h2 * 31 + hash_S0(v5);
  }
  h2 = (h2 * 3 + ((h2 ^ b) + a));
  if (a & 3) h2 ^= f1(one, a - 1, h2) >> 1;
  return h2;
}

static void f6(int one, S0 *p, unsigned a) {
  unsigned h7 = hash_S0((*p)) * 2654435761u + (a / (hash_S0((*p)) % 7 + 1));
  h7 = (h7 * 3 + (hash_S0((*p)) - a));
  h7 = (h7 * 3 + (unsigned)((long)(int)(1108722794u ^ h7) * (short)a >> 5));
  *p = make_S0(h7);
}

int main(int argc, char **argv) {
  int one = argc;
  unsigned checksum;
  char in8 = (char)(6u * one);
  S0 in9 = make_S0((3u * one));
  unsigned char in10[12];
  for (unsigned j = 0; j < 12; j++) in10[j] = (unsigned char)(94u * (j + one));
  unsigned char *pointer11 = in10;
  {
    S0 total13 = make_S0(175u);
    S0 scratch15;
    S0 out27[13];
    for (unsigned j = 0; j < 13; j++) out27[j] = make_S0(791735109u);
#pragma omp target teams distribute parallel for num_teams((2 * one)) thread_limit((128 * one)) num_threads(32) if(parallel: one > 0) schedule(static, (50 * one)) reduction(merge : total13) private(scratch15) map(tofrom : total13, out27) map(to : pointer11[0:(12 * one)])
    for (unsigned long i12 = 2; i12 < (unsigned long)(1 + (13 * one) * 2); i12 += (2 * one)) {
      unsigned x14 = (unsigned)((i12 - 2) / 2);
      scratch15 = make_S0((x14 * hash_S0(in9)));
      unsigned h16 = hash_S0(scratch15) * 2654435761u + ((unsigned)in8 * (unsigned)(i12 * 0x100000001ul >> 32));
      if (h16 % 5 == 0) {
        switch (h16 % 4) {
          case 0:
          add_S0(&scratch15, make_S0(((hash_S0(scratch15) >> (h16 & 7)) + (hash_S0(in9) * 9u + h16))));
          break;
          case 2:
          h16 = (h16 * 3 + ((h16 * 4u + hash_S0(in9)) + hash_S0(in9)));
          break;
          default:
          add_S0(&scratch15, make_S0(f1(one, (hash_S0(scratch15) ^ hash_S0(scratch15)), f1(one, x14, x14))));
          break;
        }
      }
      else {
        h16 = (h16 * 3 + ((unsigned)pointer11[(h16 + 2) % 12] ^ h16));
        char copied20[3];
        for (unsigned j = 0; j < 3; j++) copied20[j] = (char)(1144352149u * (j + one));
        S0 total21 = make_S0(272u);
        long total22 = 1;
        S0 out26[36];
        for (unsigned j = 0; j < 36; j++) out26[j] = make_S0(3u);
#pragma omp parallel for simd schedule(static, (1 * one)) collapse(3) firstprivate(copied20) reduction(merge : total21) reduction(+ : total22)
        for (int i17 = 0; i17 < (int)(4 * one); i17++) {
          for (int i18 = 0; i18 < (int)(3 * one); i18++) {
            for (int i19 = -40; i19 < (int)(-40 + (3 * one) * 2); i19 += 2) {
              unsigned x23 = (((unsigned)i17 * 3 + (unsigned)i18) * 3 + (unsigned)((i19 - -40) / 2));
              unsigned h24 = x23 * 2654435761u + (x14 * 62726941u + (unsigned)i18);
              double v25 = (double)((int)(f1(one, (h24 ^ (unsigned)i17), (unsigned)i17) % 201) - 100);
              h24 = h24 * 31 + (unsigned)(int)v25;
              add_S0(&total21, make_S0(h24));
              total22 += (long)(h24 & 255);
              out26[x23] = make_S0(h24);
            }
          }
        }
        h16 = h16 * 31 + hash_S0(total21);
        h16 = h16 * 31 + (unsigned)(total22 * 0x100000001ul >> 32);
        for (int j = 0; j < 36; j++) h16 = h16 * 31 + hash_S0(out26[j]);
      }
      switch ((unsigned)(i12 * 0x100000001ul >> 32) % 4) {
        case 0:
        h16 = (h16 * 3 + ((h16 & 16) != 0 ? h16 : 0u));
        break;
        case 2:
        h16 = (h16 * 3 + (hash_S0(scratch15) | x14));
        break;
        default:
        h16 = (h16 * 3 + ((h16 % 5 == 0 ? h16 : x14) + x14));
      }
      add_S0(&total13, make_S0(h16));
      out27[x14] = make_S0(h16);
    }
    checksum = 0;
    checksum = checksum * 31 + hash_S0(total13);
    printf("kernel 1: total13 %ld\n", (long)checksum);
    checksum = 0;
    for (int j = 0; j < 13; j++) checksum = checksum * 31 + hash_S0(out27[j]);
    printf("kernel 1: out27 %ld\n", (long)checksum);
  }
}
