/* What the parts of the harness share. */
#ifndef HARNESS_STATE_H
#define HARNESS_STATE_H

#define _GNU_SOURCE
#define HARNESS
#include "../harness.h"

#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>

#define COUNT_OF(list) ((long)(sizeof(list) / sizeof *(list)))
#define ONE_OF(stream, list) (list)[below(stream, COUNT_OF(list))]

enum {
  MAX_ARRAYS = 24,
  MAX_OBJECTS = 24,
  MAX_VALUES = 4096,
  MAX_DRAWS = 24,
  PAGE = 1 << 16, /* The largest in use. */
  SLOT = 1 << 24,
  SPAN = SLOT - 2 * PAGE,
  MARGIN = 256, /* Bytes beyond those touched that are also compared. */
  STACK = 1 << 23,
  COSTLY = 4000, /* Iterations above which a call is not repeated at a guard page. */
  SECONDS_TO_HANG = 5,
};

typedef enum { TIES, SMALL, POSITIVE, FULL, SPIKES, RISING, FALLING, SPECIAL, ZEROS } Pattern;
typedef enum { IN_ORDER, REVERSED, SHUFFLED, INTERLEAVED, ONE_ALIASED, SLIDING, SAME } RowOrder;
typedef enum { FINISHED, GAVE_UP, UNDEFINED, SIGNALLED } Outcome;

typedef struct {
  char *start, *origin;
  char *low, *high, *filled_low, *filled_high;
  char *expected;
  bool written;
} Region;

typedef struct {
  char *address, *expected;
  size_t bytes;
  char type;
} Object;

typedef struct {
  const Kernel *kernel;
  int arrays;
  uint64_t seed;
  long sizes[DIMENSIONS], work;
  Pattern pattern;
  long rarity;
  RowOrder row_order;
  long row_length;
  int home[MAX_ARRAYS]; /* The region of each array, and its distance from the origin. */
  long distance[MAX_ARRAYS];
} Call;

typedef struct {
  uint64_t stream;
  long fuel;
  int object_count, value_count, draw_count;
  uint64_t values[MAX_VALUES];
  long long draws[MAX_DRAWS];
} Run;

extern Call call;
extern Run run;
extern Region regions[MAX_ARRAYS];
extern Object objects[MAX_OBJECTS];
extern int last_signal;

/* data.c */
uint64_t scramble(uint64_t x);
uint64_t next(uint64_t *stream);
long below(uint64_t *stream, long limit);
long width_of(char type);
void fill_region(int index, char *from, const char *to);

/* trace.c */
bool set_up_memory(void *top_of_stack);
Outcome run_kernel(const Kernel *kernel);
bool run_reference(void);

/* calls.c */
void choose_call(uint64_t *stream, long limit);
void move_to_guard_pages(bool at_end);

/* ways.c */
void print_ways(void);

#endif
