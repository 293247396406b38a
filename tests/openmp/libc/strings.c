// The mem and str functions, called for real. The host runs the same checks, which vouches for them.
// @opt 2
// @flags -fno-builtin
#include "conformance.h"
#include <string.h>

#pragma omp begin declare target
static void strings(void) {
  const char *text = "banana split";
  char buffer[40];
  CHECK(memset(buffer, 'x', 40) == buffer && memcpy(buffer + 1, text, 6) == buffer + 1);
  CHECK(memmove(buffer + 3, buffer + 1, 6) == buffer + 3 && !memcmp(buffer, "xbabananax", 10));
  CHECK(memmove(buffer, buffer + 3, 6) == buffer && !memcmp(buffer, "bananaanax", 10));
  CHECK(memcmp("a\0b", "a\0c", 3) < 0 && memcmp("\xff", "a", 1) > 0 && !memcmp("a", "b", 0));
  CHECK(memchr(text, 'n', 3) == text + 2 && !memchr(text, 'n', 2) && memchr(text, 0, 13) == text + 12);

  CHECK(strlen(text) == 12 && !strlen("") && strnlen(text, 5) == 5 && strnlen(text, 50) == 12);
  CHECK(strcmp("ab", "abc") < 0 && strcmp("\xff", "a") > 0 && !strcmp("a\0b", "a\0c"));
  CHECK(!strncmp("abx", "aby", 2) && strncmp("abx", "aby", 3) < 0 && !strncmp("a\0x", "a\0y", 3));
  CHECK(strcpy(buffer, "one") == buffer && strcat(buffer, " two") == buffer && strncat(buffer, " three", 3) == buffer);
  CHECK(!strcmp(buffer, "one two th"));
  CHECK(strncpy(buffer, "ab", 4) == buffer && !memcmp(buffer, "ab\0\0two", 7));
  CHECK(strncpy(buffer, text, 4) == buffer && !memcmp(buffer, "banatwo", 7));

  CHECK(strchr(text, 'a') == text + 1 && strrchr(text, 'a') == text + 5 && !strchr(text, 'z') && !strrchr(text, 'z'));
  CHECK(strchr(text, 0) == text + 12 && strrchr(text, 0) == text + 12);
  CHECK(strstr(text, "na s") == text + 4 && strstr(text, "") == text && !strstr(text, "splits") && !strstr("", "a"));
  CHECK(strspn(text, "abn") == 6 && strcspn(text, "ps") == 7 && strcspn(text, "") == 12);
  CHECK(abs(-3) == 3 && labs(-(1L << 40)) == 1L << 40 && llabs(7) == 7);
  char *copy = strdup(text);
  CHECK(copy != text && !strcmp(copy, text));
  free(copy);
}
#pragma omp end declare target

int main(void) {
  strings();
#pragma omp target parallel num_threads(3)
  strings();
  return finish();
}
