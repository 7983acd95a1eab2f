/* The main program of every kernel: PROGRAM small|large [short|emulated].
   It prints a checksum, then a line for each measurement, in seconds. */
#include "harness.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LONGEST_SHORT_TRIP = 16, SHORT_CALLS = 4096, SHORT_ROUNDS = 25, EMULATED_SHARE = 16 };

static bool is_large, is_short, is_emulated;
static long short_trips, rounds_left;
static double started, seconds;
static uint64_t checksum = 14695981039346656037u, random_state = 88172645463325252u;

long sized(long small, long large) { return is_large ? large : small; }
long trips(long small, long large) { return is_short ? short_trips : sized(small, large); }

uint64_t next_random(void) {
  random_state ^= random_state << 13;
  random_state ^= random_state >> 7;
  return random_state ^= random_state << 17;
}

static void *allocate(size_t size) {
  void *memory = malloc(size + 1);
  if (!memory) {
    perror("cannot allocate an input");
    exit(1);
  }
  return memory;
}

#define RANDOM_ARRAY(name, type, value)                                                            \
  type *name(size_t count) {                                                                       \
    type *array = allocate(count * sizeof(type));                                                  \
    for (size_t i = 0; i < count; i++)                                                             \
      array[i] = (type)(value);                                                                    \
    return array;                                                                                  \
  }
RANDOM_ARRAY(doubles, double, (double)(next_random() % 2001) / 1000.0 - 1.0)
RANDOM_ARRAY(floats, float, (double)(next_random() % 2001) / 1000.0 - 1.0)
RANDOM_ARRAY(ints, int, next_random() % 1000)
RANDOM_ARRAY(bytes, unsigned char, next_random() >> 20)

/* Flat patches among noisy waves, so that it compresses like a real picture. */
unsigned char *picture(int width, int height, int channels) {
  unsigned char *pixels = bytes((size_t)width * height * channels), *at = pixels;
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      for (int c = 0; c < channels; c++, at++) {
        bool flat = (x / 96 + y / 64) % 3 == 0;
        *at = flat ? 40 * c + 30 : 128 + 90 * sin(x * 0.02 + c) * cos(y * 0.03) + *at % 7;
      }
  return pixels;
}

void mix(const void *data, size_t size) {
  for (size_t i = 0; i < size; i++)
    checksum = (checksum ^ ((const unsigned char *)data)[i]) * 1099511628211u;
}

static double now(void) {
  /* The instruction counter takes this system call as the signal to start or stop. */
  if (is_emulated)
    return getppid();
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

long start_clock(long repeats) {
  rounds_left = SHORT_ROUNDS;
  started = now();
  return is_short ? SHORT_CALLS : is_emulated ? repeats / EMULATED_SHARE + 1 : repeats;
}

/* A short call is timed in many brief rounds, and the best counts: some escape all interrupts. */
long stop_clock(void) {
  double elapsed = now() - started;
  if (!is_short) {
    seconds += elapsed;
    return 0;
  }
  if (rounds_left == SHORT_ROUNDS || elapsed / SHORT_CALLS < seconds)
    seconds = elapsed / SHORT_CALLS;
  started = now();
  return --rounds_left ? SHORT_CALLS : 0;
}

/* Present only in a build with threads. */
__attribute__((weak)) void GOMP_parallel(void (*)(void *), void *, unsigned, unsigned);

static void do_nothing(void *data) { (void)data; }

int main(int count, char **arguments) {
  for (int i = 1; i < count; i++) {
    is_large |= !strcmp(arguments[i], "large");
    is_short |= !strcmp(arguments[i], "short");
    is_emulated |= !strcmp(arguments[i], "emulated");
  }
  /* Starting the threads takes as long as some kernels, and a program does it only once. */
  if (GOMP_parallel)
    GOMP_parallel(do_nothing, NULL, 0, 0);
  double times[LONGEST_SHORT_TRIP + 1];
  for (; short_trips <= (is_short ? LONGEST_SHORT_TRIP : 0); short_trips++) {
    run();
    times[short_trips] = seconds;
  }
  printf("%016llx\n", (unsigned long long)checksum);
  for (int i = 0; i < short_trips; i++)
    printf("%.6g\n", times[i]);
  return 0;
}
