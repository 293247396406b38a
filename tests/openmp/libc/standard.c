// <ctype.h>, <stdlib.h>, <string.h> and files give what the host's C library gives. Both sides write the same report.
// The OpenMP optimiser would take most of the second variant's time.
// @variant plain
// @arch gfx90a
// @opt 0
// @variant fortified
// @flags -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64 -mllvm -openmp-opt-disable -Xoffload-linker -mllvm=-openmp-opt-disable
// @arch gfx1100
// @opt 2
// @stderr no file: No such file or directory
#include "conformance.h"
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

enum { ROOM = 8192, THREADS = 70 };
#define SAY(...) (report += sprintf(report, __VA_ARGS__), *report++ = '\n', *report = 0)

#pragma omp begin declare target
static int by_tens(const void *a, const void *b) { return *(const short *)a / 10 - *(const short *)b / 10; }

static int rescan(char *buffer, const char *format, ...) {
  va_list list;
  va_start(list, format);
  int count = format[0] == '%' ? vsscanf(buffer, format, list) : vsprintf(buffer, format, list);
  va_end(list);
  return count;
}

static char *texts(char *report, int one) {
  for (int c = -2; c < 256; c += 13 * one)
    SAY("%x %x %d %d", isalnum(c) | isspace(c) | ispunct(c), (isalpha)(c) | (isxdigit)(c) | (iscntrl)(c), toupper(c), (tolower)(c));

  char *end, line[40] = " -0x1fz 1e400 0x1.8p1 7", word[8];
  errno = 0;
  long number = strtol(line, &end, 0);
  SAY("%ld %s %d %d %lld %g", number, end, errno, atoi(line + 8), atoll("-12"), atof(line + 14));
  double real = strtod(end + 1, &end);
  SAY("%g %s %d %a %lu", real, end, errno == ERANGE, strtof("0.1", 0), strtoul("-1", 0, 10));
  int used = 0, count = sscanf(line, "%li%3[a-z] %*f %lf%n", &number, word, &real, &used);
  SAY("%d %ld %s %g %d", count, number, word, real, used);
  rescan(word, "x%d", 42), count = rescan(word + 1, "%d", &used);
  SAY("%d %d %5ls|%d", count, used, L"wide", isnan(nan("5")) != 0);
  for (char *token = strtok(line, " x"); token; token = strtok(0, " x")) SAY("%s", token);

  strcpy(line, "abc"), strcat(line, "d"), strncat(line, "efg", 2 * one), strncpy(word, line, 8 * one);
  memmove(line + 1, line, 7 * one), memset(word, 'z', one), memcpy(line, word, 2 * one);
  SAY("%s %s %d %zu", line, strpbrk(line, "ec"), strcoll(line, word) > 0, strxfrm(0, "four", 0));
  wchar_t wide[4];
  count = mbstowcs(wide, "abc", 4 * one);
  SAY("%d %zu %d %d %zu", count, wcstombs(word, wide, 8 * one), mblen("", 1), wctomb(line, L'q'), MB_CUR_MAX);

  short keys[50];
  srand(7);
  for (int i = 0; i < 50; i++) keys[i] = rand() % 100;
  qsort(keys, 50, sizeof *keys, by_tens);
  for (int i = 0; i < 50; i++) SAY("%d", keys[i]);
  SAY("%td", (short *)bsearch(keys + 9, keys, 50, sizeof *keys, by_tens) - keys);
  div_t small = div(-7 * one, 2);
  lldiv_t large = lldiv(1ll << 40, 7 * one);
  SAY("%d %d %lld %lld", small.quot, small.rem, large.quot, large.rem);
  SAY("%s %p %d %s", getenv("STANDARD"), getenv("NO SUCH"), getenv("STANDARD") == getenv("STANDARD"), strerror(EDOM));
  return report;
}

static char *files(char *report, const char *path, const char *other, int one) {
  char line[300];
  FILE *file = fopen(path, "w+");
  SAY("%d", setvbuf(file, 0, _IOLBF, 0));
  SAY("%d", fprintf(file, "%d %.2f\n%0200d\n", 12, 2.5, 3));
  fputs("last", file), fputc('!', file), fwrite("\0\1\2", 1, 3, file);
  SAY("%ld", ftell(file));
  rewind(file);
  int number, count;
  float real;
  count = fscanf(file, "%d%f", &number, &real);
  SAY("%d %d %g %d", count, number, real, fgetc(file));
  fpos_t position;
  fgetpos(file, &position);
  SAY("%s", fgets(line, 300 * one, file));
  ungetc('L', file);
  count = fread(line, 2, 100 * one, file);
  SAY("%d %s %d %d", count, line, feof(file), ferror(file));
  SAY("%d %p", fscanf(file, "%d", &number), fgets(line, 9, file));
  clearerr(file), fsetpos(file, &position);
  for (int len = 55; len <= 57; len++) SAY("%zu %d", fread(line, 1, len * one, file), line[0]);
  count = fseek(file, -1, SEEK_SET);
  SAY("%d %d", count, errno);
  file = freopen(path, "r", file);
  count = fputc('x', file);
  SAY("%d %d %d", count, ferror(file), getc(file));
  SAY("%d", fclose(file));
  SAY("%d", rename(path, other));
  SAY("%d", remove(other));
  file = fopen(other, "r");
  SAY("%p %d", file, errno);
  perror("no file");
  file = tmpfile();
  setbuf(file, 0), fputs("temporary", file), fflush(file), fseek(file, 4, SEEK_SET);
  SAY("%s %d", fgets(line, 4, file), system("exit 3"));
  fclose(file);
  return report;
}
#pragma omp end declare target

int main(int argc, char **argv) {
  static char ours[ROOM], theirs[ROOM];
  char folder[] = "/tmp/gcnrt-XXXXXX", path[40], other[40];
  CHECK(mkdtemp(folder));
  sprintf(path, "%s/a file", folder), sprintf(other, "%s/b", folder);
  setenv("STANDARD", "a text of several words", 1);
  files(texts(theirs, argc), path, other, argc);
#pragma omp target map(from : ours) map(to : path, other)
  files(texts(ours, argc), path, other, argc);
  if (strcmp(ours, theirs)) return printf("the device's:\n%s\nthe host's:\n%s", ours, theirs), 1;

  // Threads share a stream of the host's and one sequence of random numbers, and each has its own errno.
  FILE *file = fopen(path, "w+");
  long sum = 0, expected = 0;
  srand(3);
  for (int i = 0; i < THREADS; i++) expected += i + rand() % 1000;
#pragma omp target parallel num_threads(THREADS) is_device_ptr(file) reduction(+ : sum)
  {
    int thread = omp_get_thread_num(), number = 0;
    errno = 0;
    strtol(thread % 2 ? "99999999999999999999" : "9", 0, 10);
    fprintf(thread % 32 == 5 ? stdout : file, "%d ", thread);
    if (thread % 32 == 5) fprintf(file, "%d ", thread);
#pragma omp barrier
#pragma omp single
    rewind(file), srand(3);
    CHECK(errno == thread % 2 * ERANGE && fscanf(file, "%d", &number) == 1);
    sum += number + rand() % 1000;
  }
  CHECK(sum == expected);

  CHECK(freopen(path, "w+", stdin) && fputs("5 x", stdin) > 0 && fseek(stdin, 0, SEEK_SET) == 0);
#pragma omp target
  {
    int number;
    CHECK(scanf("%d ", &number) == 1 && number == 5 && getchar() == 'x' && getchar() == EOF);
  }
  CHECK(remove(path) == 0 && remove(folder) == 0);
  return finish();
}
