/* Calls each kernel of a generated file many times, as the reference and as the subject, and
   compares all that they leave behind.

   Nobody works out how long an array must be. The reference reports each access, and memory is
   filled as it is reached; the arrays are then moved so that the last (or first) byte touched lies
   against a guard page. A call on which the reference overflows, divides by zero, leaves its
   memory or does not end is undefined, and is dropped. */
#define _GNU_SOURCE
#define HARNESS
#include "harness.h"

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
  MAX_BRANCHES = 1 << 16,
  PAGE = 1 << 16, /* The largest in use. */
  SLOT = 1 << 24,
  SPAN = SLOT - 2 * PAGE,
  MARGIN = 256, /* Bytes beyond those touched that are also compared. */
  STACK = 1 << 23,
  COSTLY = 4000, /* Iterations above which a call is not repeated at a guard page. */
  SECONDS_TO_HANG = 5,
};

extern const Kernel reference_kernels[], subject_kernels[];
extern char __data_start[];

typedef enum { TIES, SMALL, POSITIVE, FULL, SPIKES, RISING, FALLING, SPECIAL, ZEROS } Pattern;
typedef enum { IN_ORDER, REVERSED, SHUFFLED, INTERLEAVED, ONE_ALIASED, SLIDING, SAME } RowOrder;
typedef enum { FINISHED, UNDEFINED, SIGNALLED } Outcome;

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

static Region regions[MAX_ARRAYS];
static char *arena, *stack_top;

static struct {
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
} call;

static struct {
  uint64_t stream;
  long fuel;
  int object_count, value_count, draw_count;
  uint64_t values[MAX_VALUES];
  long long draws[MAX_DRAWS];
} run, expected_run;

static Object objects[MAX_OBJECTS];
static bool ways_taken[MAX_BRANCHES][2];
static sigjmp_buf escape;
static volatile sig_atomic_t last_signal;

static uint64_t scramble(uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
  x = (x ^ x >> 27) * 0x94d049bb133111ebu;
  return x ^ x >> 31;
}

static uint64_t next(uint64_t *stream) { return scramble(*stream += 0x9e3779b97f4a7c15u); }
static long below(uint64_t *stream, long limit) {
  return (long)((next(stream) >> 32) * limit >> 32);
}

/* Data */

static long width_of(char type) {
  return strchr("bB", type) ? 1 : strchr("hH", type) ? 2 : strchr("iIfx", type) ? 4 : 8;
}

static bool is_real(char type) { return type == 'f' || type == 'd'; }

static int64_t extreme_integer(uint64_t *stream) {
  static const int bits[] = {0, 7, 8, 15, 16, 31, 32, 63};
  return (int64_t)((1ull << ONE_OF(stream, bits)) + below(stream, 7) - 4);
}

static int64_t integer_at(uint64_t *stream, long index, char type) {
  bool is_signed = type >= 'a';
  switch (call.pattern) {
  case TIES:
    return below(stream, 4) - is_signed;
  case SMALL:
    return below(stream, 41) - 20 * is_signed;
  case POSITIVE:
    return below(stream, 120) + 1;
  case FULL:
    return (int64_t)next(stream) >> (type == 'i' ? 44 : type == 'l' ? 36 : 0);
  case SPIKES:
    return below(stream, call.rarity) ? 3 : below(stream, 8) - is_signed;
  case RISING:
    return index / 2 + below(stream, 2);
  case FALLING:
    return 100 - index / 2;
  case SPECIAL:
    return below(stream, call.rarity) ? below(stream, 5) : extreme_integer(stream);
  case ZEROS:
    return below(stream, call.rarity) ? 0
                                      : (int64_t)(1ull << below(stream, 8 * width_of(type) - 1));
  }
  return 0;
}

static double real_at(uint64_t *stream, long index) {
  static const double special[] = {NAN, NAN, INFINITY, -INFINITY, 0.0, -0.0, 1e30, -1e30, -1, 800};
  double fraction = (double)below(stream, 1 << 30) / 1e9;
  switch (call.pattern) {
  case SMALL:
  case FULL:
    return 2 * fraction - 1;
  case POSITIVE:
    return fraction + 0.01;
  case SPECIAL:
    return below(stream, call.rarity) ? fraction : ONE_OF(stream, special);
  case ZEROS:
    return !below(stream, call.rarity) ? (call.seed & 1 ? 1 : -1) : below(stream, 2) ? 0.0 : -0.0;
  default:
    return (double)integer_at(stream, index, 'i');
  }
}

static char *row_at(int table, long index) {
  long length = call.row_length, offset = index * length;
  long chosen = (long)(call.seed >> 8 & 0xffff) % (call.sizes[0] + 1);
  if (call.row_order == REVERSED)
    offset = -offset;
  if (call.row_order == SHUFFLED)
    offset = (index ^ (long)(call.seed >> 4 & 15)) * length;
  if (call.row_order == INTERLEAVED)
    offset = (3 * index + table / 2 % 3) * length;
  if (call.row_order == ONE_ALIASED && index == chosen)
    offset = (long)(call.seed >> 24 & 0xff) % (chosen + 2) * length + (long)(call.seed >> 32 & 3);
  if (call.row_order == SLIDING)
    offset = index * (call.seed & 1 ? 1 : length / 2);
  if (call.row_order == SAME)
    offset = 0;
  return (char *)array(table - 1) + offset * width_of(call.kernel->arrays[table - 1]);
}

/* An element depends on its index alone, so an array keeps its contents when it is moved. */
static void fill(const char *origin, char *from, const char *to, char type, int identity) {
  long width = width_of(type), subscripts = call.sizes[0] + !call.sizes[0];
  for (long index = (from - origin) / width; from < to; from += width, index++) {
    uint64_t stream =
        call.seed + (uint64_t)index * 0x632be59bd9b4e019u + ((uint64_t)identity << 40);
    if (type == 'r')
      *(char **)from = row_at(identity, index);
    else if (type == 'x')
      *(int *)from = (int)below(&stream, call.pattern == TIES ? 3 : subscripts);
    else if (type == 'f')
      *(float *)from = (float)real_at(&stream, index);
    else if (type == 'd')
      *(double *)from = real_at(&stream, index);
    else if (width == 1)
      *from = (char)integer_at(&stream, index, type);
    else if (width == 2)
      *(int16_t *)from = (int16_t)integer_at(&stream, index, type);
    else if (width == 4)
      *(int32_t *)from = (int32_t)integer_at(&stream, index, type);
    else
      *(int64_t *)from = integer_at(&stream, index, type);
  }
}

static void fill_region(int index, char *from, const char *to) {
  fill(regions[index].origin, from, to, call.kernel->arrays[index], index);
}

/* What kernels call */

static long long note(long long value) {
  if (run.draw_count < MAX_DRAWS)
    run.draws[run.draw_count++] = value;
  return value;
}

void *array(int index) {
  return regions[call.home[index]].origin +
         call.distance[index] * width_of(call.kernel->arrays[index]);
}

long size(int dimension) { return call.sizes[dimension]; }

long signed_size(int dimension) {
  return call.sizes[dimension] ? call.sizes[dimension] : -3 * pick(0, 1);
}

long largest_size(void) {
  long largest = 0;
  for (int i = 0; i < DIMENSIONS; i++)
    largest = call.sizes[i] > largest ? call.sizes[i] : largest;
  return largest;
}

long pick(long least, long greatest) {
  return note(least + below(&run.stream, greatest - least + 1));
}

long long any_integer(void) {
  uint64_t *stream = &run.stream;
  long kind = below(stream, 8);
  return note(kind < 2   ? below(stream, 20) + 1
              : kind < 3 ? below(stream, 41) - 20
              : kind < 5 ? below(stream, 3000)
              : kind < 7 ? extreme_integer(stream)
                         : (int64_t)next(stream) >> below(stream, 64));
}

long long integer_like_data(char type) {
  long index = below(&run.stream, call.sizes[0] + 1);
  return note(call.pattern == SPIKES ? below(&run.stream, 8)
                                     : integer_at(&run.stream, index, type));
}

double real_like_data(void) {
  long index = below(&run.stream, call.sizes[0] + 1);
  return call.pattern == SPIKES ? (double)below(&run.stream, 8) : real_at(&run.stream, index);
}

void share(void *object, size_t bytes, char type) {
  Object *shared = &objects[run.object_count++];
  *shared = (Object){object, shared->expected, bytes, type};
  fill(object, object, shared->address + bytes, type, MAX_ARRAYS + run.object_count);
}

void keep_integer(long long value) {
  uint64_t *slot = &run.values[run.value_count % MAX_VALUES];
  *slot = (uint64_t)value + (run.value_count++ < MAX_VALUES ? 0 : scramble(*slot));
}

void keep_real(double value) {
  long long bits = -1;
  if (!isnan(value))
    memcpy(&bits, &value, sizeof bits);
  keep_integer(bits);
}

void keep_errno(void) { keep_integer(errno); }

void count_branch(unsigned number, bool condition) {
  if (number < MAX_BRANCHES)
    ways_taken[number][condition] = true;
}

/* Tracing the reference */

void spend_fuel(void) {
  if (--run.fuel < 0)
    siglongjmp(escape, UNDEFINED);
}

static void check_outside_arrays(const char *address, long bytes) {
  if ((uintptr_t)stack_top - (uintptr_t)address < STACK || address < __data_start)
    return;
  for (int i = 0; i < run.object_count; i++)
    if (address >= objects[i].address && address + bytes <= objects[i].address + objects[i].bytes)
      return;
  siglongjmp(escape, UNDEFINED);
}

static void extend(int index, char *address, long bytes) {
  Region *region = &regions[index];
  char *end = region->start + SPAN;
  if (address < region->start || address + bytes > end)
    siglongjmp(escape, UNDEFINED);
  char *block = address - (uintptr_t)address % MARGIN;
  char *from = block > region->start ? block - MARGIN : block;
  char *to = block + 2 * MARGIN < end ? block + 2 * MARGIN : end;
  if (!region->low) {
    region->low = region->high = address;
    region->filled_low = region->filled_high = block;
  }
  region->low = address < region->low ? address : region->low;
  region->high = address + bytes > region->high ? address + bytes : region->high;
  if (from < region->filled_low) {
    fill_region(index, from, region->filled_low);
    region->filled_low = from;
  }
  if (to > region->filled_high) {
    fill_region(index, region->filled_high, to);
    region->filled_high = to;
  }
}

static inline void trace(char *address, long bytes, bool is_store) {
  uintptr_t index = ((uintptr_t)address - (uintptr_t)arena) / SLOT;
  if (index >= (uintptr_t)call.arrays) {
    check_outside_arrays(address, bytes);
    return;
  }
  regions[index].written |= is_store;
  if (address < regions[index].low || address + bytes > regions[index].high)
    extend((int)index, address, bytes);
}

#define TRACE(bytes)                                                                               \
  void __sanitizer_cov_load##bytes(char *address) { trace(address, bytes, false); }                \
  void __sanitizer_cov_store##bytes(char *address) { trace(address, bytes, true); }
TRACE(1)
TRACE(2)
TRACE(4)
TRACE(8)
TRACE(16)

size_t traced_strlen(const char *text) {
  size_t length = 0;
  while (trace((char *)text + length, 1, false), text[length]) {
    if (++length % 8 == 0)
      spend_fuel();
  }
  return length;
}

/* Running */

static void on_signal(int number) {
  last_signal = number;
  siglongjmp(escape, SIGNALLED);
}

static Outcome run_kernel(const Kernel *kernel) {
  run.stream = call.seed;
  run.fuel = 8 * call.work + 6000;
  run.object_count = run.value_count = run.draw_count = 0;
  errno = 0;
  switch (sigsetjmp(escape, 0)) {
  case FINISHED:
    kernel->call();
    return FINISHED;
  case UNDEFINED:
    return UNDEFINED;
  default:
    return SIGNALLED;
  }
}

static bool run_reference(void) {
  for (int i = 0; i < call.arrays; i++) {
    Region *region = &regions[i];
    *region = (Region){region->start, region->origin, .expected = region->expected};
  }
  return run_kernel(call.kernel) == FINISHED;
}

static void protect_unwritten(int protection) {
  for (int i = 0; i < call.arrays; i++)
    if (regions[i].low && !regions[i].written) {
      char *page = regions[i].filled_low - (uintptr_t)regions[i].filled_low % PAGE;
      mprotect(page, regions[i].filled_high - page, protection);
    }
}

static void *copy_of(void *buffer, const void *data, size_t bytes) {
  buffer = realloc(buffer, bytes + 1);
  return bytes ? memcpy(buffer, data, bytes) : buffer;
}

static void save_reference_and_refill(void) {
  expected_run = run;
  for (int i = 0; i < run.object_count; i++)
    objects[i].expected = copy_of(objects[i].expected, objects[i].address, objects[i].bytes);
  for (int i = 0; i < call.arrays; i++) {
    Region *region = &regions[i];
    region->expected =
        copy_of(region->expected, region->filled_low, region->filled_high - region->filled_low);
    if (region->written)
      fill_region(i, region->filled_low, region->filled_high);
  }
}

/* Comparing */

static char complaint[200];

static double real_in(const char *address, char type) {
  return type == 'f' ? *(const float *)address : *(const double *)address;
}

/* Which NaN results is not defined, so all count as one. */
static bool same_memory(const char *what, int index, const char *origin, const char *actual,
                        const char *expected, long bytes, char type) {
  if (!bytes || !memcmp(actual, expected, bytes))
    return true;
  long width = width_of(type);
  for (long at = 0; at < bytes; at += width) {
    uint64_t found = 0, wanted = 0;
    memcpy(&found, actual + at, width);
    memcpy(&wanted, expected + at, width);
    if (found == wanted ||
        (is_real(type) && isnan(real_in(actual + at, type)) && isnan(real_in(expected + at, type))))
      continue;
    snprintf(complaint, sizeof complaint, "%s %d, element %ld is %#llx, not %#llx", what, index,
             (long)(actual + at - origin) / width, (unsigned long long)found,
             (unsigned long long)wanted);
    return false;
  }
  return true;
}

static bool same_results(void) {
  for (int i = 0; i < call.arrays; i++) {
    const Region *region = &regions[i];
    if (!same_memory("array", i, region->origin, region->filled_low, region->expected,
                     region->filled_high - region->filled_low, call.kernel->arrays[i]))
      return false;
  }
  for (int i = 0; i < run.object_count; i++)
    if (!same_memory("global", i, objects[i].address, objects[i].address, objects[i].expected,
                     (long)objects[i].bytes, objects[i].type))
      return false;
  if (run.value_count != expected_run.value_count) {
    snprintf(complaint, sizeof complaint, "%d values were kept, not %d", run.value_count,
             expected_run.value_count);
    return false;
  }
  const char *values = (const char *)run.values;
  return same_memory("kept values", 0, values, values, (const char *)expected_run.values,
                     8L * (run.value_count < MAX_VALUES ? run.value_count : MAX_VALUES), 'L');
}

static bool subject_agrees(const Kernel *subject, bool protect) {
  save_reference_and_refill();
  if (protect)
    protect_unwritten(PROT_READ);
  Outcome outcome = run_kernel(subject);
  if (protect)
    protect_unwritten(PROT_READ | PROT_WRITE);
  if (outcome == FINISHED)
    return same_results();
  snprintf(complaint, sizeof complaint, "%s",
           last_signal == SIGVTALRM ? "it does not end" : strsignal(last_signal));
  return false;
}

static void describe_failure(int number) {
  printf("wrong %s call %d: %s; sizes %ld %ld %ld; drawn", call.kernel->name, number, complaint,
         call.sizes[0], call.sizes[1], call.sizes[2]);
  for (int i = 0; i < expected_run.draw_count; i++)
    printf(" %lld", expected_run.draws[i]);
  for (int i = 0; i < call.arrays; i++)
    if (call.home[i] != i)
      printf("; array %d is array %d %+ld", i, call.home[i], call.distance[i]);
  if (strchr(call.kernel->arrays, 'r'))
    printf("; row order %d", call.row_order);
  printf("; data pattern %d\n", call.pattern);
}

/* Choosing a call */

static double work_of_sizes(void) {
  double work = 1;
  for (int i = 0; i < DIMENSIONS; i++)
    for (int power = 0; power < call.kernel->powers[i]; power++)
      work *= (double)(call.sizes[i] + !call.sizes[i]);
  return work;
}

static void choose_sizes(uint64_t *stream, long limit) {
  static const long round_sizes[] = {8, 16, 24, 32, 48, 64, 96, 128, 256, 320, 512, 1024, 4096};
  long largest = call.kernel->largest_size;
  for (int i = 0; i < DIMENSIONS; i++) {
    long kind = below(stream, 8) + (limit > 1000 ? 3 : 0) + (limit > 10000 ? 4 : 0);
    long chosen = kind < 2    ? below(stream, 5)
                  : kind < 4  ? below(stream, 20)
                  : kind < 7  ? below(stream, 70)
                  : kind < 11 ? ONE_OF(stream, round_sizes) + below(stream, 3) - 1
                              : 301 + below(stream, 300);
    call.sizes[i] = !call.kernel->powers[i] ? 0
                    : chosen > largest      ? largest - below(stream, largest / 2)
                                            : chosen;
  }
  long spared = below(stream, 2 * DIMENSIONS);
  while (work_of_sizes() > (double)limit) {
    long i = below(stream, DIMENSIONS);
    if (call.sizes[i] > 4 && (i != spared || !below(stream, 16)))
      call.sizes[i] -= 1 + below(stream, call.sizes[i] / 3);
    else if (call.sizes[i] > 1 && !below(stream, 64))
      call.sizes[i]--;
  }
  call.work = (long)work_of_sizes();
}

static bool may_share_memory(int first, int second) {
  char a = call.kernel->arrays[first], b = call.kernel->arrays[second];
  return first != second && call.kernel->overlap_step && a != 'r' && (a | ' ') == (b | ' ');
}

static long choose_distance(uint64_t *stream) {
  long kind = below(stream, 8), sign = below(stream, 2) ? 1 : -1;
  return sign * (kind < 2   ? 0
                 : kind < 5 ? 1 + below(stream, 4)
                 : kind < 7 ? 1 + below(stream, 70)
                            : call.sizes[below(stream, DIMENSIONS)] + below(stream, 3) - 1);
}

/* The range of `guest` then meets that of `host`, or overlaps it by one element. */
static long distance_to_edge(uint64_t *stream, int host, int guest) {
  const Region *fixed = &regions[host], *moved = &regions[guest];
  long width = width_of(call.kernel->arrays[host]), overlap = below(stream, 4) > 0;
  if (below(stream, 2))
    return ((fixed->high - fixed->origin) - (moved->low - moved->origin)) / width - overlap;
  return ((fixed->low - fixed->origin) - (moved->high - moved->origin)) / width + overlap;
}

static void choose_overlap(uint64_t *stream) {
  long kind = below(stream, 10);
  if (call.row_order == INTERLEAVED && strchr(call.kernel->arrays, 'r'))
    for (int guest = 1; guest < call.arrays; guest++)
      for (int host = guest - 1; host >= 0; host--)
        if (may_share_memory(host, guest) && call.kernel->arrays[host + 1] == 'r' &&
            call.kernel->arrays[guest + 1] == 'r')
          call.home[guest] = host;
  for (int tries = 0; kind < 5 && call.arrays && tries < 8; tries++) {
    int host = (int)below(stream, call.arrays), guest = (int)below(stream, call.arrays);
    if (!may_share_memory(host, guest) || call.home[host] != host || call.home[guest] != guest)
      continue;
    bool at_edge = kind == 0 && run_reference() && regions[host].low && regions[guest].low;
    call.distance[guest] =
        at_edge ? distance_to_edge(stream, host, guest) : choose_distance(stream);
    call.distance[guest] -= call.distance[guest] % call.kernel->overlap_step;
    call.home[guest] = host;
    if (below(stream, 5))
      return;
  }
}

static void choose_call(uint64_t *stream, long limit) {
  static const Pattern patterns[] = {TIES,   SMALL,  SMALL,  POSITIVE, POSITIVE, FULL,    FULL,
                                     SPIKES, SPIKES, RISING, FALLING,  SPECIAL,  SPECIAL, ZEROS};
  static const long rarities[] = {3, 10, 30, 100, 400};
  call.seed = next(stream);
  choose_sizes(stream, limit);
  call.pattern = limit > 10000 ? SMALL : ONE_OF(stream, patterns);
  call.rarity = ONE_OF(stream, rarities);
  call.row_order = below(stream, 3) ? (RowOrder)below(stream, SAME + 1) : IN_ORDER;
  call.row_length = largest_size() + (below(stream, 3) ? 8 : 0);
  for (int i = 0; i < call.arrays; i++) {
    call.home[i] = i;
    call.distance[i] = 0;
    regions[i].origin =
        regions[i].start + SPAN / 2 + below(stream, 64) * width_of(call.kernel->arrays[i]);
  }
  if (limit <= 50000)
    choose_overlap(stream);
}

static void move_to_guard_pages(bool at_end) {
  for (int i = 0; i < call.arrays; i++) {
    Region *region = &regions[i];
    if (region->low)
      region->origin += at_end ? region->start + SPAN - region->high : region->start - region->low;
    else
      region->origin = region->start + SPAN;
  }
}

static long work_limit(int number, unsigned seed) {
  return number < 70    ? 600
         : number < 100 ? 6000
         : number < 105 ? 40000
         : seed % 8     ? 200000
                        : 3000000;
}

static bool test_kernel(const Kernel *reference, const Kernel *subject) {
  enum { CALLS = 106 };
  int defined = 0;
  call.kernel = reference;
  call.arrays = (int)strlen(reference->arrays);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){{SECONDS_TO_HANG, 0}, {SECONDS_TO_HANG, 0}}, NULL);
  for (int number = 0; number < CALLS; number++) {
    uint64_t stream = scramble((uint64_t)reference->seed << 16 | number);
    choose_call(&stream, work_limit(number, reference->seed));
    if (!run_reference())
      continue;
    if (call.work < COSTLY && number % 8) {
      move_to_guard_pages(below(&stream, 3) > 0);
      if (!run_reference())
        continue;
    }
    defined++;
    if (!subject_agrees(subject, number % 5 == 0)) {
      describe_failure(number);
      return false;
    }
  }
  printf("same %s %d of %d\n", reference->name, defined, CALLS);
  return true;
}

static void catch_signals(void) {
  static char signal_stack[1 << 17];
  static const int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE, SIGVTALRM};
  sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_NODEFER};
  for (int i = 0; i < COUNT_OF(numbers); i++)
    sigaction(numbers[i], &action, NULL);
}

static bool map_regions(void) {
  arena = mmap(NULL, (size_t)MAX_ARRAYS * SLOT + PAGE, PROT_NONE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (arena == MAP_FAILED)
    return false;
  arena += -(uintptr_t)arena % PAGE;
  for (int i = 0; i < MAX_ARRAYS; i++) {
    regions[i].start = arena + (size_t)i * SLOT + PAGE;
    if (mprotect(regions[i].start, SPAN, PROT_READ | PROT_WRITE))
      return false;
  }
  return true;
}

int main(void) {
  stack_top = __builtin_frame_address(0);
  if (!map_regions()) {
    perror("cannot map the arrays");
    return 2;
  }
  catch_signals();
  setvbuf(stdout, NULL, _IOLBF, 0);
  bool passed = true;
  for (int i = 0; reference_kernels[i].name; i++)
    passed &= test_kernel(&reference_kernels[i], &subject_kernels[i]);
  for (int i = 0; i < MAX_BRANCHES; i++)
    if (ways_taken[i][0] || ways_taken[i][1])
      printf("branch %s\n", ways_taken[i][0] && ways_taken[i][1] ? "both" : "one");
  return !passed;
}
