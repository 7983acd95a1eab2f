/* Counts the outcomes of the tests that loopx adds. The probe build inserts the calls. */
#include "state.h"

#include <stdatomic.h>

enum { MAX_TESTS = 1 << 14 };

static struct {
  const char *_Atomic name;
  _Atomic long times[2];
} tests[MAX_TESTS];

void count_way(const char *name, unsigned way) {
  for (size_t at = (uintptr_t)name % MAX_TESTS;; at = (at + 1) % MAX_TESTS) {
    const char *found = tests[at].name;
    if (found == name || (!found && atomic_compare_exchange_strong(&tests[at].name, &found, name))) {
      tests[at].times[way]++;
      return;
    }
  }
}

void print_ways(void) {
  for (int i = 0; i < MAX_TESTS; i++)
    if (tests[i].name)
      printf("way %ld %ld %s\n", tests[i].times[true], tests[i].times[false], tests[i].name);
}
