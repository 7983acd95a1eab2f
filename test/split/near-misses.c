// Loops in which something looks steady or linear and is not.
// RUN: %emit-ir %s -o %t.ll && lli -O0 %t.ll > %t.expected
// RUN: %opt -passes='sroa,loopx-split' %t.ll | lli -O0 | diff - %t.expected
// RUN: %opt -passes='sroa,simplifycfg,loop(loop-rotate),early-cse,loopx-split' -pass-remarks=loopx \
// RUN:   %t.ll 2> %t.remarks | lli -O0 | diff - %t.expected
// RUN: FileCheck %s < %t.remarks
// CHECK-COUNT-20: split
#include "sweep.h"

#define LOOP(name) static void name(unsigned *x, int a, int b)
#define TRIPS for (int i = 0; i < 40; i++)
// Gives the loop a reason to be split, whatever else it holds.
#define SEAM (i < 20 ? 1 : 2)
#define NOTE(value) (x[i] = (value) + SEAM)

// The falling side wraps.
LOOP(both_sides_move) {
  unsigned rising = b, falling = a;
  TRIPS NOTE(rising++ < falling-- ? 5 : 9);
}

// No element is that large, so b may be 0.
LOOP(division_never_reached) {
  TRIPS if (x[i] > 5000 + SEAM) x[i] = a / b;
}

// The first trip leaves before it divides.
LOOP(divisor_of_the_next_trip) {
  unsigned column = 0;
  for (unsigned i = 0; i < 40; i++) {
    if (x[i] < 5000 * !b)
      break;
    x[i] = column;
    column = i % b;
  }
}

LOOP(state_is_scaled) {
  unsigned state = a;
  TRIPS NOTE(state = state * 3 + 1);
}

LOOP(state_steps_by_a_variable) {
  unsigned state = 0;
  TRIPS NOTE(state += a);
}

// It steps by one only once it is below 256.
LOOP(state_is_cut_short) {
  unsigned state = a * 100;
  TRIPS {
    NOTE(state);
    state = (unsigned char)(state + 1);
  }
}

LOOP(state_never_returns) {
  unsigned state = 9;
  TRIPS x[i] = state = state * state + 1;
}

// Each stage leads to a constant, but not to itself.
LOOP(stages) {
  int stage = a;
  TRIPS {
    NOTE(stage);
    if (stage < 3)
      stage = 3;
    else
      stage = 1;
  }
}

// It copies the element only from the second trip on.
LOOP(carried_load) {
  unsigned last = a;
  TRIPS {
    NOTE(last);
    last = x[50];
  }
}

LOOP(exact_shift_wraps) {
  unsigned bytes = a * 4;
  TRIPS NOTE((bytes += 4) >> 2);
}

LOOP(period_below_zero) {
  for (int value = a; value < a + 40; value++)
    x[value - a] = value / 4;
}

LOOP(column_below_zero) { TRIPS x[i] = (a - i) % 20; }

LOOP(extension_wraps) {
  unsigned char at = a;
  TRIPS NOTE(at++);
}

LOOP(shift_drops_bits) { TRIPS NOTE(i * 3 >> 1); }

LOOP(index_starts_outside) {
  unsigned at = a;
  TRIPS x[i] = at = (at + 1) % 20;
}

LOOP(cycle_starts_part_way) {
  unsigned channel = b;
  TRIPS {
    NOTE(channel);
    channel = (channel + 1) % 3;
  }
}

LOOP(divisor_moves) { TRIPS NOTE(i * 3 % (i + 2)); }
LOOP(huge_divisor) { TRIPS NOTE(i % -3U); }
LOOP(not_a_mask) { TRIPS NOTE(i & 21); }
LOOP(not_a_sum) { TRIPS NOTE(i | 3); }

LOOP(branch_on_a_square) {
  TRIPS {
    if (i * i < 100)
      x[50] += i;
    NOTE(3);
  }
}

LOOP(goes_on_while_equal) {
  int i = 0;
  do
    NOTE(7);
  while (++i == b);
}

LOOP(inner_loop) {
  unsigned *to = x;
  TRIPS {
    int j = 0;
    do
      x[60] += j;
    while (++j < x[i] % 4);
    *to++ = 1;
    if (to == x + 9)
      to = x;
  }
}

LOOP(stored_under_a_condition) {
  TRIPS {
    if (x[i] & 1)
      x[50] = i;
    NOTE(x[50]);
  }
}

LOOP(stepped_under_a_condition) {
  TRIPS {
    unsigned count = x[50];
    if (x[i] & 1)
      x[50] = count + 1;
    NOTE(count);
  }
}

// The exit depends on the data, and the wrapped index is used after it.
LOOP(index_at_the_exit) {
  unsigned at = 0, i = 0, item;
  do {
    item = x[i++];
    x[50] += at;
    at = (at + 1) % 20;
  } while ((item != 19 + a) & (item != 39));
  x[51] = at;
}

// The exit test uses what was there before the store.
LOOP(tested_after_the_store) {
  unsigned before;
  int i = 0;
  do {
    NOTE(1);
    i++;
  } while (before = x[45], x[45] += 1, before < 47 + b);
  x[46] = before;
}

// The divisor would be 0 if the index did not wrap.
LOOP(divides_after_the_wrap) {
  unsigned at = 0, sum = 0;
  TRIPS {
    unsigned item = x[i];
    at = (at + 1) % 20;
    sum += item / (20 - at);
  }
  x[0] = sum;
}

// The counter's test matters in the one trip in which it is true.
LOOP(test_of_the_counter_or_a_flag) {
  long i = 0;
  _Bool flag = a > 99;
  do
    x[i] = 77;
  while (i++ == b || flag);
}

// Bytes are read as integers only if the test passes, which it never does. The stores of floats
// are seen through the other type.
typedef unsigned __attribute__((may_alias)) Bits;
union {
  unsigned integers[40];
  float reals[40];
} shared;

LOOP(load_of_another_type) {
  float *volatile hidden = shared.reals, *reals = hidden;
  unsigned sum = 0;
  TRIPS {
    if (x[i] > 5000)
      sum += *(unsigned *)&shared;
    reals[39 - i] = a + SEAM;
    sum += *(Bits *)&shared;
  }
  x[0] = sum;
}

// The same, where the place would be kept in a register.
LOOP(store_of_another_type) {
  float *volatile hidden = shared.reals, *reals = hidden;
  TRIPS {
    if (x[i] > 5000)
      *(unsigned *)&shared = 0;
    *(Bits *)&shared += SEAM;
    reals[39 - i] = a;
  }
  x[0] = *(Bits *)&shared;
}

#define RUN(name) run(#name, name)

DRIVER static void run(const char *name, void (*loop)(unsigned *, int, int)) {
  EACH (a, -30, -7, -1, 0, 1, 3, 8, 25)
    EACH (b, 0, 1, 2, 17) {
      unsigned x[64];
      RANGE (i, 0, 63)
        x[i] = i;
      loop(x, a, b);
      RANGE (i, 0, 63)
        note(x[i]);
    }
  report(name);
}

int main(void) {
  RUN(both_sides_move);
  RUN(division_never_reached);
  RUN(divisor_of_the_next_trip);
  RUN(state_is_scaled);
  RUN(state_steps_by_a_variable);
  RUN(state_is_cut_short);
  RUN(state_never_returns);
  RUN(stages);
  RUN(carried_load);
  RUN(exact_shift_wraps);
  RUN(period_below_zero);
  RUN(column_below_zero);
  RUN(extension_wraps);
  RUN(shift_drops_bits);
  RUN(index_starts_outside);
  RUN(cycle_starts_part_way);
  RUN(divisor_moves);
  RUN(huge_divisor);
  RUN(not_a_mask);
  RUN(not_a_sum);
  RUN(branch_on_a_square);
  RUN(goes_on_while_equal);
  RUN(inner_loop);
  RUN(stored_under_a_condition);
  RUN(stepped_under_a_condition);
  RUN(index_at_the_exit);
  RUN(tested_after_the_store);
  RUN(divides_after_the_wrap);
  RUN(test_of_the_counter_or_a_flag);
  RUN(load_of_another_type);
  RUN(store_of_another_type);
}
