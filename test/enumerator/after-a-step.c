// A step that leads into the loop may have done away with the object, which the guard then may not
// read.
// RUN: %same-results %s %t | FileCheck %s
#include <stdio.h>
#include <sys/mman.h>

#define HIDDEN __attribute__((noinline))

int is_closed;

typedef struct Stream {
  int left;
  int (*next)(struct Stream *);
} Stream;

static int next_only(Stream *stream) { return --stream->left; }

static int next_or_close(Stream *stream) {
  if (!--stream->left)
    is_closed = !munmap(stream, sizeof *stream);
  return 1;
}

HIDDEN int drain(Stream *stream) {
  int count = 0;
  if (stream->next(stream))
    // CHECK: :[[@LINE+1]]:{{.*}} inlined 2
    while (!is_closed && stream->next(stream))
      count++;
  return count;
}

typedef struct State {
  long (*run)(struct State *);
  struct State **owner;
  int left;
} State;

static long run_or_retire(State *state) {
  if (!--state->left)
    *state->owner = 0;
  return 1;
}

HIDDEN int run_all(State **current) {
  int count = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} inlined 1
  while ((*current)->run(*current) && *current)
    count++;
  return count;
}

int main(void) {
  printf("%d\n", drain(&(Stream){5, next_only}));
  for (int steps = 1; steps < 4; steps++) {
    Stream *stream =
        mmap(0, sizeof *stream, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *stream = (Stream){steps, next_or_close};
    is_closed = 0;
    State *current, state = {run_or_retire, &current, steps};
    current = &state;
    printf("%d %d\n", drain(stream), run_all(&current));
  }
}
