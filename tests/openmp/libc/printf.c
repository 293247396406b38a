// Device printf gives the same bytes as the host's, and lines from many teams arrive whole.
// @opt 2
#define _GNU_SOURCE
#include "conformance.h"
#include <float.h>
#include <limits.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

enum { LINES = 10000 };

#pragma omp begin declare target
static void forward(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vprintf(format, arguments);
  va_end(arguments);
}

static void conversions(void) {
  printf("%d %i %u %o %x %X %c %%\n", INT_MIN, 42, UINT_MAX, 8, 0xabc, 0xabc, 'z');
  printf("%hhd %hu %ld %llx %zu %td %jd\n", 200, 70000, LONG_MIN, ~0ull, sizeof(int), (intptr_t)-3, INTMAX_MAX);
  printf("[%5d] [%-5d] [%05d] [%+d] [% d] [%.3d] [%#x] [%#o] [%*d] [%.0d]\n", 1, 2, -3, 4, 5, 6, 7, 8, -4, 9, 0);
  printf("[%s] [%8s] [%-8s] [%.2s] [%s] %p %p\n", "a", "b", "c", "def", (char *)0, (void *)0x1234, (void *)0);
  static const double values[] = {0, -0.0, 0.1, 2.5, 1234567.891, 1e-5, DBL_MAX, DBL_TRUE_MIN, -1 / 0.0, __builtin_nan("")};
  for (int i = 0; i < 10; i++) {
    double x = values[i];
    printf("%f %F %e %E %g %G %a %A [%12.3f] [%-+12.0e] [%#.17g]\n", x, x, x, x, x, x, x, x, x, x, x);
  }
  printf("%d\n", printf("%c%lf%c%lld|", 'a', 1.5f, 'b', 1ll << 40));
  // Lengths on both sides of a packet's end and of the formatter's buffer.
  for (int width = 54; width < 600; width += width % 64 < 54 && width % 64 > 2 ? 50 : 1) printf("%*d\n", width, width);
  printf("");
  forward("%s %d %g\n", "forwarded", 1, 0.25);

  char text[12];
  int length = snprintf(text, sizeof text, "%s-%d", "truncated", 12345);
  printf("%d %s %d ", length, text, snprintf(NULL, 0, "%f", 1.0));
  sprintf(text, "%03x", 42);
  puts(text);
  putchar('c');
  fputc('d', stdout);
  fputs("efg", stdout);
  fprintf(stdout, "%zu\n", fwrite("hijk", 2, 2, stdout));
  fprintf(stderr, "%s %d\n", "to stderr", 1);
  printf("%d\n", fflush(stdout));
}

static void line(int number) {
  // Neighbouring lanes differ in format, length and stream.
  if (number % 3) fprintf(number % 2 ? stdout : stderr, "%d %.*s%s\n", number, number % 9, "abcdefgh", "!");
  else printf("%d %*.2f\n", number, number % 150, number / 7.0);
}
#pragma omp end declare target

// What the streams received, which for the device is what libomptarget wrote to them.
struct capture {
  FILE *saved[2];
  char *text[2];
  size_t size[2];
};

static void begin(struct capture *capture) {
  *capture = (struct capture){{stdout, stderr}};
  stdout = open_memstream(&capture->text[0], &capture->size[0]);
  stderr = open_memstream(&capture->text[1], &capture->size[1]);
}

static void end(struct capture *capture) {
  fclose(stdout);
  fclose(stderr);
  stdout = capture->saved[0];
  stderr = capture->saved[1];
}

static int by_text(const void *left, const void *right) { return strcmp(*(char **)left, *(char **)right); }

static int sorted_lines(char *text, char **lines) {
  int count = 0;
  for (char *line; count < LINES && (line = strsep(&text, "\n"));) lines[count++] = line;
  qsort(lines, count, sizeof *lines, by_text);
  return count;
}

int main(void) {
  struct capture host, device;
  begin(&host), conversions(), end(&host);
  begin(&device);
#pragma omp target
  conversions();
  end(&device);
  for (int stream = 0; stream < 2; stream++) {
    if (strcmp(host.text[stream], device.text[stream])) printf("%s\n%s", host.text[stream], device.text[stream]);
    CHECK(host.size[stream] && !strcmp(host.text[stream], device.text[stream]));
  }

  begin(&host);
  for (int number = 0; number < LINES; number++) line(number);
  end(&host);
  begin(&device);
#pragma omp target teams distribute parallel for num_teams(40)
  for (int number = 0; number < LINES; number++) line(number);
  end(&device);
  for (int stream = 0; stream < 2; stream++) {
    static char *expected[LINES], *received[LINES];
    int count = sorted_lines(host.text[stream], expected);
    CHECK(count > LINES / 4 && sorted_lines(device.text[stream], received) == count);
    for (int i = 0; i < count; i++) CHECK(!strcmp(expected[i], received[i]));
  }
  return finish();
}
