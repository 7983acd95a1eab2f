// RUN: %trap %s --passes 'tailrec'
/* Something still happens after the call returns: a destructor, a handler, or a load of memory the
   deeper calls changed. The two-way recursion also counts its calls, so repeated ones cannot be
   shared. */
#include "Inputs/trap.h"

static uint32_t trail, calls;
struct Note {
  uint32_t value;
  ~Note() { trail = trail * 31 + value; }
};

__attribute__((noinline)) uint32_t noted(const uint32_t *a, int n, uint32_t sum, uint32_t bad) {
  if (n <= 0)
    return sum;
  Note note{a[0]};
  if (a[0] == bad)
    throw sum;
  return noted(a + 1, n - 1, sum + a[0], bad);
}

__attribute__((noinline)) uint32_t nearest_handler(const uint32_t *a, int n) {
  if (n <= 0)
    throw a[0];
  if (a[0] % 8)
    return nearest_handler(a + 1, n - 1);
  try {
    return nearest_handler(a + 1, n - 1);
  } catch (uint32_t v) {
    return v + (uint32_t)n;
  }
}

__attribute__((noinline)) uint32_t relay(uint32_t *a, int n) {
  if (n <= 0)
    return 0;
  a[-1] ^= a[0];
  uint32_t below = relay(a + 1, n - 1);
  return below + a[0];
}

__attribute__((noinline)) uint32_t branching(int n) {
  calls = calls * 3 + (uint32_t)n;
  if (n < 2)
    return (uint32_t)n;
  uint32_t left = branching(n - 1);
  return left + branching(n - 2);
}

static uint32_t a[4102];

int main(void) {
  SWEEP(int, n, SIZES) {
    fill(a, 4102);
    SWEEP(int, at, 4101, 0, 8, 700) {
      try {
        mix(noted(HIDE(a), n, 0, a[at]));
      } catch (uint32_t v) {
        mix(~v);
      }
      mix(trail);
    }
    try {
      mix(nearest_handler(HIDE(a), n));
    } catch (uint32_t v) {
      mix(~v);
    }
    mix(relay(HIDE(a + 1), n));
    mix(branching(n % 25));
    mix(calls);
    report("after", n);
  }
  return 0;
}
