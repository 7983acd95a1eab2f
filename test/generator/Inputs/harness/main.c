/* Calls each kernel of a generated file many times, as the reference and as the subject, and
   compares all that they leave behind. */
#include "state.h"

extern const Kernel reference_kernels[], subject_kernels[];

static Run expected_run;

static bool is_real(char type) { return type == 'f' || type == 'd'; }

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

int main(void) {
  if (!set_up_memory(__builtin_frame_address(0))) {
    perror("cannot map the arrays");
    return 2;
  }
  setvbuf(stdout, NULL, _IOLBF, 0);
  bool passed = true;
  for (int i = 0; reference_kernels[i].name; i++)
    passed &= test_kernel(&reference_kernels[i], &subject_kernels[i]);
  print_ways();
  return !passed;
}
