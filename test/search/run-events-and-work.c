// Loops that go on after a rare event, and loops that store or add beside their exit.
// RUN: %same-results %s %t | FileCheck %s
// RUN: %same-results --passes='loopx-search<prefix=2>' %s %t | FileCheck %s
#include "case.h"

enum { SIZE = 3000 };
int mask[SIZE], board[SIZE];
char flags[SIZE];

static KERNEL void note(long value) { mix(&value, sizeof value); }

// The second load is conditional, but both extents are known.
KERNEL int collides(int at, int n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} searches {{.*}} plain loads
  for (int i = 0; i < n; i++)
    if (mask[i] && board[at + i])
      return i;
  return -1;
}

KERNEL int last_flagged(int from) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} searches {{.*}} plain loads
  while (!flags[from] && !board[from])
    from--;
  return from;
}

// The event changes what lies ahead, the index and the key.
KERNEL void rewrite(char *text, int n, char key) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} skips ahead
  for (int i = 0; i < n; i++)
    if (text[i] == key) {
      note(i);
      text[(i + 70) % n] = key ^= 1;
      i += i & 3;
    }
}

KERNEL void lines(const char *text) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} skips ahead
  for (const char *p = text; *p; p++)
    if (*p == 2)
      note(p - text);
}

KERNEL long find_text(const char *text, long n, const char *word) {
  char first = *word;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} skips ahead
  for (long i = 0; i < n; i++)
    if (text[i] == first && !strncmp(text + i, word, 2))
      return i;
  return -1;
}

KERNEL long copy_until(char *to, const char *from, long n) {
  long i = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} split from its work
  for (; i < n && from[i] != 2; i++)
    to[i] = from[i] - 1;
  return i;
}

KERNEL void widen_text(short *to, const char *from) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} split from its work
  while (*from)
    *to++ = *from++;
}

KERNEL int store_then_test(int *to, const int *from, int n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} split from its work
  for (int i = 0; i < n; i++) {
    to[i] += i % 512 == 300;
    if (from[i])
      return i;
  }
  return -1;
}

KERNEL long count_spaces(const char *text) {
  int count = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} split from its work
  for (; *text; text++)
    count += *text > 40;
  return count;
}

static char text[4 * SIZE] __attribute__((aligned(2)));

static void fill(int rarity) {
  for (int i = 0; i < SIZE; i++) {
    text[i] = next_random() % rarity ? 10 + next_random() % 60 : 2 + next_random() % 2;
    mask[i] = next_random() % 4 == 0;
    board[i] = next_random() % rarity == 0;
    flags[i] = next_random() % rarity == 0;
  }
  text[SIZE - 1] = 0;
  flags[0] = 1;
}

int main(void) {
  char *volatile hidden = text;
  for (int rarity = 2; rarity < 9000; rarity *= 3) {
    fill(rarity);
    for (int at = 0; at < SIZE; at += 97) {
      note(collides(at, SIZE - at));
      note(last_flagged(at));
      note(find_text(hidden + at, SIZE - at, hidden + SIZE / 2));
      note(count_spaces(hidden + at));
    }
    lines(hidden);
    rewrite(hidden, SIZE - 1, hide(2));
    widen_text((short *)(hidden + SIZE), hidden);
    for (int lead = -70; lead <= 70; lead += lead * lead > 9 ? 11 : 1) {
      fill(rarity);
      note(copy_until(hidden + 100 + lead, hidden + 100, hide(SIZE - 200)));
      note(store_then_test(board + 100 + lead, board + hide(100), hide(SIZE - 200)));
      mix(text, SIZE);
      mix(board, 2000);
    }
    mix(text, sizeof text);
    printf("%d %016llx\n", rarity, (unsigned long long)case_hash);
  }
}
