/* Runs kernels, and follows the reference's accesses.

   Nobody works out how long an array must be. The reference reports each access, and memory is
   filled as it is reached; the arrays are then moved so that the last (or first) byte touched lies
   against a guard page. A call on which the reference overflows, divides by zero, leaves its
   memory or does not end is undefined, and is dropped. */
#include "state.h"

extern char __data_start[];

Run run;
Region regions[MAX_ARRAYS];
int last_signal;

static char *arena, *stack_top;
static sigjmp_buf escape;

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

void give_up(void) { siglongjmp(escape, GAVE_UP); }

static void on_signal(int number) {
  last_signal = number;
  siglongjmp(escape, SIGNALLED);
}

Outcome run_kernel(const Kernel *kernel) {
  run.stream = call.seed;
  run.fuel = 8 * call.work + 6000;
  run.object_count = run.value_count = run.draw_count = 0;
  errno = 0;
  switch (sigsetjmp(escape, 0)) {
  case FINISHED:
    kernel->call();
    return FINISHED;
  case GAVE_UP:
 keep_integer(GAVE_UP);
 return FINISHED;
 case UNDEFINED:
    return UNDEFINED;
  default:
    return SIGNALLED;
  }
}

bool run_reference(void) {
  for (int i = 0; i < call.arrays; i++) {
    Region *region = &regions[i];
    *region = (Region){region->start, region->origin, .expected = region->expected};
  }
  return run_kernel(call.kernel) == FINISHED;
}

static void catch_signals(void) {
  static char signal_stack[1 << 17];
  static const int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE, SIGVTALRM};
  sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_NODEFER};
  for (int i = 0; i < COUNT_OF(numbers); i++)
    sigaction(numbers[i], &action, NULL);
}

bool set_up_memory(void *top_of_stack) {
  stack_top = top_of_stack;
  catch_signals();
  /* A kernel may overwrite a byte of one of its pointers, and must do the same in every run. */
  const uintptr_t alignment = (uintptr_t)1 << 32;
  arena = mmap(NULL, (size_t)MAX_ARRAYS * SLOT + alignment, PROT_NONE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (arena == MAP_FAILED)
    return false;
  arena += -(uintptr_t)arena % alignment;
  for (int i = 0; i < MAX_ARRAYS; i++) {
    regions[i].start = arena + (size_t)i * SLOT + PAGE;
    if (mprotect(regions[i].start, SPAN, PROT_READ | PROT_WRITE))
      return false;
  }
  return true;
}
