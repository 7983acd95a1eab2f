// What must stay in the loop, even under a guard.
// RUN: %emit-ir %s -gline-tables-only | %opt -passes=sroa,loopx-licm -pass-remarks=loopx \
// RUN:   -disable-output 2>&1 | FileCheck %s --implicit-check-not='{{[1-9]}} under a guard' \
// RUN:   --implicit-check-not='{{[1-9]}} on first use'
#include <string.h>

#define TRIPS for (long i = 0; i < n; i++)

// No guard can tell where the stores go.
void scatter(int *table, const int *x, const int *key, long n) { TRIPS table[x[i]] = *key; }

// `key` may be null in these three.
void conditional(int *x, const int *key, long n) {
  TRIPS if (x[i]) x[i] = *key;
}

void after_an_exit(int *x, const int *key, long n) {
  TRIPS {
    if (x[i] < 0)
      break;
    x[i] = *key;
  }
}

void after_a_halt(int *x, const int *key, volatile float *port, long n) {
  TRIPS {
    *port = 0;
    x[i] = *key;
  }
}

// The string may be whole only between the two stores.
void ended_for_a_moment(char *s, char *end, long n) {
  // CHECK: :[[@LINE+1]]:{{.*}} 0 under a guard, 1 on first use
  TRIPS {
    end[i] = 0;
    long length = strlen(s);
    end[i] = length;
  }
}

void another_string(const char *s, char *lengths, long n) { TRIPS lengths[i] = strlen(s + i); }

// The stores may change what the first call gives, and the second has effects.
__attribute__((pure)) int look_up(int);
int draw(int);
void calls(int *x, int key, long n) {
  TRIPS if (x[i]) x[i] = look_up(key);
  TRIPS if (i & 1) draw(key);
}

// The array is new in each trip.
void local(long *x, long j, long k, long n) {
  TRIPS {
    long scratch[4];
    scratch[j] = x[i];
    x[i] = scratch[k];
  }
}

// The place may be read-only, or null, unless the program stores there.
void may_end_early(float *sum, const int *x, long n) {
  TRIPS {
    if (x[i] < 0)
      break;
    *sum += x[i];
  }
}

void seldom_stored(int *found, const int *x, long n) {
  TRIPS if (x[i]) *found = 1;
}

// None of these changes can be gathered apart and applied at the end.
void running_count(int *count, int *x, long n) {
  TRIPS if (x[i]) x[i] = ++*count;
}

void alternates(int *total, const int *x, long n) {
  TRIPS if (x[i]) *total = x[i] - *total;
}

void product(int *total, const int *x, long n) {
  TRIPS if (x[i]) *total *= x[i];
}

void two_operations(int *total, const int *x, long n) {
  TRIPS {
    if (x[i] > 5)
      *total += 3;
    if (x[i] < 9)
      *total ^= 1;
  }
}

// In these the variable does not always hold what the place does.
void copy_of_another(int *best, const int *other, const int *x, long n) {
  int copy = *other;
  TRIPS if (x[i] > copy) *best = copy = x[i];
}

void stale_copy(int *best, int *other, const int *x, long n) {
  int copy = *best;
  *other = 0;
  TRIPS if (x[i] > copy) *best = copy = x[i];
}

void copy_differs(int *best, const int *x, long n) {
  int copy = *best;
  TRIPS if (x[i] > copy) copy = (*best = x[i]) + 1;
}

// A first trip runs unguarded, and may overwrite the place. Only `key` is read once.
void copy_after_a_trip(int *best, int *x, const int *key, long n) {
  int copy = *best, last = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} 1 under a guard
  TRIPS {
    if (x[i] > copy)
      *best = copy = x[i];
    x[i] = last;
    last = *key;
  }
}

// The place may have no value before the first store, so it cannot show whether there was one.
void first_or_greater(int *best, const int *x, long n) {
  int copy = *best;
  TRIPS if (x[i] == 0 || x[i] > copy) *best = copy = x[i];
}
