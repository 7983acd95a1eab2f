// The guard must not run a load or division that the nest would not. Here it would fault.
// RUN: %S/Inputs/paths loopx-nest %s %t
#include "shapes.h"

#include <setjmp.h>

static jmp_buf failure;

HELPER _Noreturn void fail(void) { longjmp(failure, 1); }

#define FAILS(call)                                                                                \
  if (!setjmp(failure))                                                                            \
    call;                                                                                          \
  report(#call, 0)

// A store changes what decides whether `*w` is read.
#define WEIGHED int n, int *out, const int *size, float *y, const float *w

NEST(after_condition, (WEIGHED), out[i] = 0; if (i < *size) y[i] += *w)
NEST(after_check, (WEIGHED), out[i] = 0; if (i >= *size) fail(); y[i] += *w)
NEST(after_flag, (WEIGHED), out[i] = 0; if (!*size) fail(); y[i] += *w)
LOOP(after_bound, (WEIGHED), out[j] = 0; for (int i = 0; i < *size; i++) y[i] += *w)
LOOP(after_second_trip, (WEIGHED), for (int i = 0; i < n; i++) {
  if (i >= *size)
    fail();
  out[i] = 0;
} y[j] += *w)

// The call ends the nest as a failed check would, though it is not known to.
KERNEL void complain(void) { fail(); }

LOOP(after_call, (WEIGHED), for (int i = 0; i < n; i++) {
  if (*size)
    for (int k = 0; k < n; k++)
      out[k] = 0;
  else
    complain();
} y[j] += *w)

// So does a check on the path that is assumed not to run.
LOOP(after_skipped_check, (WEIGHED), for (int i = 0; i < n; i++) {
  if (*size)
    for (int k = 0; k < n; k++)
      out[k] = 0;
  else if (i > j)
    fail();
} y[j] += *w)

// The count is end - first only if the counter does not wrap.
LOOP(after_count, (int n, uint8_t first, uint8_t end, float *y, const float *w), int count = 0;
     for (uint8_t i = first; i != end; i++) count++; if (count + j < 100) y[j] += *w)

// The inner loop is assumed to run from low to high, but the guard has yet to check that.
LOOP(assumed_order, (int n, long low, long high, float *y, const float *w), long i = low;
     do if (__builtin_elementwise_min(j + low, j + high) > 0) y[j] += *w;
     while (++i < high))

// The end lies before the start.
LOOP(stepped, (int n, int end, int step, float *y, const float *w),
     for (int i = 0; i < end; i += step) y[j] += *w)

// These run only for some data.
NEST(divided, (int n, int divisor, ARRAYS), if (a[i] < 0) y[j] += a[i + 100 / divisor])
NEST(pointed_to, (int n, const int *const *p, ARRAYS), if (a[i] < 0) y[j] += **p)
NEST(changed, (int n, const float *w, ARRAYS), if (a[i] > 0.3f) y[j] += *w)
LOOP(loaded_flag, (int n, int m, const int *flag, ARRAYS),
     if (a[j] < 0 && *flag) for (int i = 0; i < n; i++) y[j] += a[i];
     for (int i = 0; i < m; i++) y[j] += *flag)

// Only the pointer's own element is known to be readable.
NEST(element_before, (int n, const int p[static 1], ARRAYS), if (a[i] < 0) y[j] += p[-1])

// The subscript is read on a path that is assumed not to run.
KERNEL void skipped_step(int n, int wanted, const int *step, ARRAYS) {
  for (int j = 0, k = 0; j < n; j++) {
    if (wanted) {
      for (int i = 0; i < n; i++)
        y[i] += a[i + k];
    } else {
      k = step[*step];
    }
  }
}

// Both start from a load, and only one of those is stale.
KERNEL void two_starts(int n, int *count, int *other, int *y, const int *a) {
  int m = *count;
  *other = n;
  int p = *count;
  for (int j = 0; j < n; j++, m = *count, p = *count)
    for (int i = 0; i < n; i++)
      y[j] += a[i] * m + p;
}

// The guard reads no more of a table than the nest does.
NEST(some_rows, (int n, double **r, const float *a), if (a[i] > 0) r[i][j] += i)
NEST(no_rows, (int n, int m, double **r), for (int k = 0; k < m; k++) r[i][j] += k)

// A store into a row ends the nest, long before the end of the table that the bound promised.
#define COLUMNS(name, parameters, first, last, body)                                               \
  KERNEL void name parameters {                                                                    \
    for (int j = 0; j < m; j++)                                                                    \
      for (int i = first; i < last; i++)                                                           \
        body;                                                                                      \
  }
COLUMNS(bound_in_row, (int m, const int *n, int **r), 0, *n, r[i][j] = 0)
COLUMNS(two_tables, (int m, const int *n, int **r, int **s), 0, *n, (r[i][j] = 0, s[i][j] = 0))
KERNEL void downwards(int m, const int *n, int **r) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i >= *n; i--)
      r[i][j] = 0;
}

typedef struct {
  int *begin, *end;
} Row;

#define RAGGED(name, count)                                                                        \
  KERNEL void name(long n, const int *w, const Row *rows, int **r) {                               \
    for (long i = 0; i < count; i++)                                                               \
      for (long j = 0; j < rows[i].end - rows[i].begin; j++)                                       \
        r[i + j][0] = rows[i].begin[j] * *w;                                                       \
  }

// Were all rows as long as the first, this would use twice as much of `r`.
RAGGED(triangle, n)

// A store ends the nest after the first row, and there is no other.
RAGGED(one_row, *w)
KERNEL void at_least_one_row(const int *n, const Row *rows, int **r) {
  long i = 0;
  do
    for (long j = 0; j < rows[i].end - rows[i].begin; j++)
      r[i + j][0] = rows[i].begin[j];
  while (++i < *n);
}

// A store makes a check fail after the first row, which is the only one.
KERNEL void checked_rows(long n, const int *size, const Row *rows) {
  for (long i = 0; i < n; i++) {
    if (!*size)
      fail();
    for (long j = 0; j < rows[i].end - rows[i].begin; j++)
      rows[i].begin[j] = 0;
  }
}

// A row of either table fails a check, and it is the last of both.
KERNEL void paired_rows(long n, const Row *a, const Row *b, float *y) {
  for (long i = 0; i < n; i++) {
    long size = a[i].end - a[i].begin;
    if (b[i].end - b[i].begin < size)
      fail();
    for (long j = 0; j < size; j++)
      y[i] += a[i].begin[j] * b[i].begin[j];
  }
}

// Neither size says how long a table is: one is not a difference of pointers, and one is another's.
KERNEL void sized_rows(const Row *a, const Row *a_end, const Row *b, const Row *b_end, float *y) {
  for (long i = 0; i < a_end - a; i++) {
    if (i >= ((long)b_end - (long)b) >> 4)
      fail();
    long size = b[i].end - b[i].begin;
    if (a[i].end - a[i].begin < size)
      fail();
    for (long j = 0; j < size; j++)
      y[i] += a[i].begin[j] * b[i].begin[j];
  }
}

// A difference of integers says nothing of the table, and the other table has no size at all.
KERNEL void sized_by_integers(long n, const Row *a, const Row *b, const Row *b_end, float *y) {
  for (long i = 0; i < n; i++) {
    if (i >= ((long)b_end - (long)b) >> 4)
      fail();
    long size = b[i].end - b[i].begin;
    if (a[i].end - a[i].begin < size)
      fail();
    for (long j = 0; j < size; j++)
      y[i] += a[i].begin[j] * b[i].begin[j];
  }
}

// The weight is read only if every row passes its check. In the second, a store ends the nest too.
#define WEIGHED_ROWS(name, count)                                                                  \
  KERNEL void name(const int *n, const Row *a, const Row *a_end, const float *w, int *y) {         \
    for (long j = 0; j < *n; j++) {                                                                \
      float sum = 0;                                                                               \
      for (long k = 0; k < count; k++) {                                                           \
        if (j >= a[k].end - a[k].begin)                                                            \
          fail();                                                                                  \
        sum += a[k].begin[j];                                                                      \
      }                                                                                            \
      y[j] = sum * *w;                                                                             \
    }                                                                                              \
  }
WEIGHED_ROWS(weighed_rows, a_end - a)
WEIGHED_ROWS(weighed_triangle, j + 2)

// The rows must be checked before `*more` is read, but that tells how many there are.
KERNEL void rows_counted_later(long n, const Row *a, const Row *a_end, const long *more,
                               float *restrict y) {
  for (long j = 0; j < n; j++) {
    float sum = 0;
    for (long k = 0; k < a_end - a - 2; k++) {
      if (j >= a[k].end - a[k].begin)
        fail();
      sum += a[k].begin[j];
    }
    for (long k = 0; k < *more; k++) {
      if (j >= a[k].end - a[k].begin)
        fail();
      sum += a[k].begin[j];
    }
    y[j] = sum;
  }
}

static void mismatch_rows(int n) {
  Row *a = before_a_hole(2 * sizeof *a), *b = before_a_hole(2 * sizeof *b);
  int *row = calloc(n + 1, sizeof *row);
  a[0] = a[1] = b[0] = b[1] = (Row){row, row + n};
  a[1].end++;
  FAILS(paired_rows(n, a, b, floats(n)));
  a[1].end--;
  b[1].end--;
  FAILS(paired_rows(n, a, b, floats(n)));
  Row *whole = calloc(n, sizeof *whole);
  for (int i = 0; i < n; i++)
    whole[i] = (Row){row, row + n - (i > 0)};
  b[1].end++;
  FAILS(sized_rows(whole, whole + n, b, (Row *)((long)b + n * sizeof *b), floats(n)));
  FAILS(sized_by_integers(n, whole, b, (Row *)((long)b + n * sizeof *b), floats(n)));
  whole[1].end = row;
  FAILS(weighed_rows(&n, whole, whole + n, NULL, ints(n)));
  FAILS(rows_counted_later(n, whole, whole + n, NULL, floats(n)));
  int *sums = ints(n);
  sums[0] = n;
  EITHER(weighed_triangle(sums, a, NULL, &(float){1}, sums));
}

// The second row fails its check, and nothing lies below it.
KERNEL void backwards(long n, const Row *last, float *y) {
  for (long i = 0; i < n; i++) {
    if (last[-i].end - last[-i].begin < n)
      fail();
    for (long j = 0; j < n; j++)
      y[i] += last[-i].begin[j];
  }
}

// A row of `a` need exist only beside one of `b` that is not empty.
KERNEL long longest_beside(long n, const Row *a, const Row *b, float *y) {
  long longest = 0;
  for (long i = 0; i < n; i++) {
    long size = b[i].end - b[i].begin;
    if (size > 0) {
      longest = __builtin_elementwise_max(a[i].end - a[i].begin, longest);
      for (long j = 0; j < size; j++)
        y[i] += b[i].begin[j];
    }
  }
  return longest;
}

// Were all rows of `b` as long as the first, this would use twice as much of `a`.
KERNEL void counted_by_other(long n, const Row *a, const Row *b, float *y) {
  for (long i = 0; i < n; i++) {
    long j = 0;
    do
      for (long k = 0; k < a[i + j].end - a[i + j].begin; k++)
        y[i] += a[i + j].begin[k];
    while (++j < b[i].end - b[i].begin);
  }
}

// Past the first few, a row of `a` need exist only beside one of `b` that is not empty.
KERNEL void read_again(long n, long few, const Row *a, const Row *b, float *y) {
  for (long i = 0; i < n; i++) {
    if (i < few)
      y[i] = a[i].end - a[i].begin;
    for (long j = 0; j < b[i].end - b[i].begin; j++)
      y[i] += b[i].begin[j] * (a[i].end - a[i].begin);
  }
}

// A short row of `b` is one of two bounds, and ends the nest.
#define UNTIL_SHORT(name, row, limit)                                                              \
  KERNEL void name(long n, const Row *a, const Row *b, float *y) {                                 \
    long i = 0, size;                                                                              \
    do {                                                                                           \
      for (long j = 0; j < row.end - row.begin; j++)                                               \
        y[i] += row.begin[j];                                                                      \
      size = limit.end - limit.begin;                                                              \
    } while ((++i < n) & (i < size));                                                              \
  }
UNTIL_SHORT(until_other_short, a[i], b[i])
UNTIL_SHORT(until_short_below, a[-i], a[-i])

// The last row's length is not the first's.
KERNEL void by_last_row(long n, const Row *a, const float *w, float *y) {
  for (long j = 0; j < n; j++) {
    long k = 0, size;
    float sum = 0;
    do {
      size = a[k].end - a[k].begin;
      for (long i = 0; i < size; i++)
        sum += a[k].begin[i];
    } while (++k < n);
    if (size > 0)
      for (long i = 0; i < n; i++)
        y[i] += sum * *w;
  }
}

// The ends mean nothing unless the nest gets as far as to use them.
#define LATE_SIZES(name, before, after)                                                            \
  KERNEL void name(long n, int is_sized, const Row *a, const Row *a_end, const Row *b, float *y) { \
    for (long i = 0; i < n; i++) {                                                                 \
      if (before)                                                                                  \
        if (i >= a_end - a)                                                                        \
          fail();                                                                                  \
      long size = a[i].end - a[i].begin;                                                           \
      for (long k = 0; k < n; k++) {                                                               \
        if (b[k].end - b[k].begin < size)                                                          \
          fail();                                                                                  \
        y[i] += b[k].begin[0];                                                                     \
      }                                                                                            \
      if (after)                                                                                   \
        if (i >= a_end - a)                                                                        \
          fail();                                                                                  \
    }                                                                                              \
  }
LATE_SIZES(sized_first, 1, 0)
LATE_SIZES(sized_last, 0, 1)
LATE_SIZES(sized_if_asked, is_sized, 0)

static void stop_at_short_row(int n) {
  Row full, *two = before_a_hole(2 * sizeof *two), *low = after_a_hole(), b[n];
  full.begin = ints(n);
  full.end = full.begin + n;
  for (int i = 0; i < n; i++)
    b[i] = full;
  FAST(sized_first(n, 1, b, b + n, b, floats(n)));
  two[0] = two[1] = low[1] = full;
  b[1].end = b[n - 1].end = full.begin;
  EITHER(until_other_short(n, two, b, floats(n)));
  EITHER(until_short_below(n, low + 1, NULL, floats(n)));
  EITHER(by_last_row(n, b, NULL, floats(n)));
  const Row *stale = (Row *)((uintptr_t)two + n * sizeof *two);
  FAILS(sized_last(n, 1, two, stale, b, floats(n)));
  FAILS(sized_if_asked(n, 0, two, stale, b, floats(n)));
}

static void skip_rows(int n) {
  Row full, *low = after_a_hole(), *one = before_a_hole(sizeof *one), *b = calloc(n, sizeof *b);
  full.begin = ints(n);
  full.end = full.begin + n;
  low[1] = *one = b[0] = full;
  FAILS(backwards(n, low + 1, floats(n)));
  EITHER(longest_beside(n, one, b, floats(n)));
  EITHER(read_again(n, 1, one, b, floats(n)));
  Row *a = before_a_hole(n * sizeof *a);
  for (int i = 0; i < n; i++) {
    a[i] = b[i] = full;
    b[i].end -= i;
  }
  EITHER(counted_by_other(n, a, b, floats(n)));
}

typedef struct {
  uint8_t *begin, *end;
} Line;

// A store through `r` empties the next line, which is the last, and so it fails its check.
KERNEL void checked_lines(long n, const Line *lines, uint8_t **r) {
  for (long i = 0; i < n; i++) {
    if (lines[i].end - lines[i].begin < n)
      fail();
    for (long j = 0; j < n; j++)
      r[j][i] = 0;
  }
}

// The first line's stores empty the others. Else this would use twice as much of `r`.
KERNEL void cut_lines(const Line *lines, const Line *end, uint8_t **r) {
  for (long i = 0; i < end - lines; i++)
    for (long j = 0, size = lines[i].end - lines[i].begin; j < size; j++)
      r[i + j][0] = 0;
}

static void empty_lines(int n) {
  uint8_t *text = after_a_hole(), **r = before_a_hole(n * sizeof *r), *apart[2 * n];
  Line lines[n], *two = before_a_hole(2 * sizeof *two);
  for (int i = 0; i < n; i++) {
    lines[i] = (Line){text, text + n};
    r[i] = (uint8_t *)&lines[i ? i : 1].end;
    apart[i] = bytes(n);
    apart[n + i] = bytes(n);
  }
  FAST(cut_lines(lines, lines + n, apart));
  two[0] = two[1] = lines[0];
  apart[0] = (uint8_t *)&two[1].end;
  FAILS(checked_lines(n, two, apart));
  EITHER(cut_lines(lines, lines + n, r));
}

typedef struct Links {
  struct Links **begin, **end;
} Links;

// A store into the first row, which is the only one, moves the nest to a longer table.
KERNEL void moved_table(long n, Links **table, Links *other) {
  for (long i = 0; i < n; i++) {
    Links **begin = (*table)[i].begin;
    for (long j = 0, size = (*table)[i].end - begin; j < size; j++)
      begin[j] = other;
  }
}

// So it does if that table's lengths bound no loop.
KERNEL void moved_lengths(const Row *a, const Row *a_end, Links **table, Links ***r, Links *other) {
  for (long i = 0; i < a_end - a; i++)
    for (long j = 0; j < a[i].end - a[i].begin; j++) {
      const Links *links = &(*table)[i];
      r[i][j] = other + (links->end - links->begin);
    }
}

static void move_table(int n) {
  Links *table = before_a_hole(sizeof *table), *longer = calloc(n, sizeof *longer);
  *table = (Links){&table, &table + 1};
  EITHER(moved_table(n, &table, longer));
  Row a[n];
  Links **r[n];
  for (int i = 0; i < n; i++) {
    a[i] = (Row){&n, &n + 1};
    r[i] = &table;
  }
  table = before_a_hole(sizeof *table);
  EITHER(moved_lengths(a, a + n, &table, r, longer));
}

static void shorten_rows(int n) {
  Row rows[n], *only = before_a_hole(sizeof *only);
  int **r = before_a_hole(n * sizeof *r);
  for (int i = 0; i < n; i++) {
    r[i] = ints(1);
    rows[i].begin = ints(n);
    rows[i].end = rows[i].begin + n - i;
  }
  SLOW(triangle(n, &n, rows, r));
  *only = rows[0];
  only->begin[0] = 0;
  r[0][0] = n;
  EITHER(one_row(0, r[0], only, r));
  r[0][0] = n;
  EITHER(at_least_one_row(r[0], only, r));
  only->begin[0] = 1;
  FAILS(checked_rows(n, only->begin, only));
}

static void end_early(int m) {
  int **whole = malloc(m * sizeof *whole), **one = before_a_hole(sizeof *one), size = m;
  for (int i = 0; i < m; i++)
    whole[i] = ints(m);
  FAST(bound_in_row(m, &size, whole));
  one[0] = ints(m);
  one[0][0] = m;
  EITHER(bound_in_row(m, one[0], one));
  one[0][0] = m;
  EITHER(two_tables(m, one[0], whole, one));
  whole[0][0] = m;
  EITHER(two_tables(m, whole[0], one, whole));
  one[0][0] = m;
  EITHER(two_tables(m, one[0], one, whole));
  whole[0][0] = m;
  EITHER(two_tables(m, whole[0], whole, one));
  int **start = after_a_hole();
  start[0] = ints(m);
  start[0][0] = -m;
  EITHER(downwards(m, start[0], start));
}

int main(void) {
  enum { N = 40 };
  float *y = floats(N), *a = floats(2 * N), weight = 2;
  int *out = ints(N), size = N;
  FAST(after_second_trip(N, out, &size, y, &weight));
  out[0] = N;
  EITHER(after_condition(N, out, out, y, NULL));
  out[0] = N;
  FAILS(after_check(N, out, out, y, NULL));
  out[0] = N;
  FAILS(after_flag(N, out, out, y, NULL));
  out[0] = N;
  EITHER(after_bound(N, out, out, y, NULL));
  out[0] = N;
  FAILS(after_second_trip(N, out, out, y, NULL));
  out[0] = N;
  FAILS(after_call(N, out, out, y, NULL));
  out[0] = N;
  FAILS(after_skipped_check(N, out, out, y, NULL));
  EITHER(after_count(N, 200, 100, y, NULL));

  FAST(assumed_order(N, 1, N, y, &weight));
  EITHER(assumed_order(N, 1, -N, y, NULL));
  EITHER(stepped(N, -99, 3, y, NULL));

  EITHER(divided(N, 0, y, a));
  EITHER(pointed_to(N, NULL, y, a));
  EITHER(changed(N, y + 1, y, a));
  EITHER(loaded_flag(N, 0, NULL, y, a));
  EITHER(element_before(N, after_a_hole(), y, a));
  EITHER(skipped_step(N, 1, NULL, y, a));
  size = 3;
  EITHER(two_starts(N, &size, &size, out, ints(N)));

  double **r = before_a_hole(sizeof *r);
  r[0] = doubles(N);
  EITHER(some_rows(N, r, (float[N]){1}));
  EITHER(no_rows(N, 0, r));
  end_early(N);
  shorten_rows(N);
  move_table(N);
  mismatch_rows(N);
  skip_rows(N);
  stop_at_short_row(N);
  empty_lines(N);
}
