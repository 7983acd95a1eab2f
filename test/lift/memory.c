// Accesses that touch the same bytes in ways that are easy to miss, and the order of effects.
// RUN: %S/Inputs/paths loopx-nest %s %t -fno-strict-aliasing
#include "shapes.h"

#include <math.h>
#include <string.h>

// Only the first of each 2,048 rows is used, so the others' addresses may be anything.
#define FIRST_ROWS(name, parameters, ...)                                                          \
  LOOP(name, parameters, for (unsigned long i = 0; i < m; i++) if (!(i & 2047)) { __VA_ARGS__; })

FIRST_ROWS(read_rows, (int n, long m, long pitch, ARRAYS), y[j] += a[i * pitch + j])
FIRST_ROWS(write_rows, (int n, long m, long pitch, float *y), y[i * pitch + j] += j)
FIRST_ROWS(table_rows, (int n, long m, long pitch, const uint8_t *restrict code, ARRAYS),
           y[j] += (a + i * pitch)[code[j]])

// Tables, and places that wrap.
NEST(wide_index, (int n, const long *restrict code, ARRAYS), y[j] += a[code[i] + j] / n)
NEST(moved_table, (int n, uint16_t p, const uint8_t *restrict code, ARRAYS),
     y[j] += (a + (uint16_t)(p + j))[code[i]])
LOOP(moved_fill, (int n, uint16_t p, char *out, ARRAYS), memset(out + (uint16_t)(p + 4 * j), 1, 4);
     for (int i = 0; i < n; i++) y[j] += a[i])

// Elements that overlap in part.
NEST(two_sizes, (int n, int *y), y[j] = y[j] / 2 + (*(long *)&y[j] >> 32) + i; y[j] ^= 1)
NEST(misaligned, (int n, char *y),
     *(int *)(y + 4 * j) ^= *(int *)(y + 4 * j + 1) >> 1)
NEST(two_types, (int n, float *y), y[j] += *(int *)&y[j] & 3)
NEST(crossed, (int n, long down, long across, float *y),
     y[i * down + j * across] += y[i * down + j * across - down * across] / 2)

// Rows behind pointers.
NEST(two_tables, (int n, double **r, double **s), double *row = (i < 9 ? r : s)[i];
     row[j] = row[j] / 2 + i)
NEST(tables_of_tables, (int n, double ***r), r[i][0][j] += i)
NEST(rows_replaced, (int n, double **r, double *other, double *y), y[j] += r[i][j]; r[i] = other)
NEST(neighbours, (int n, double **r), r[i][j] += r[i + 1][j + 1] / 2)
NEST(up_to_mark, (int n, double **r, double *mark), if (r[i] + j != mark) r[i][j] += 1;
     if (r[i] + j == mark) r[i][j] = 0)
LOOP(last_row, (int n, double **r, ARRAYS), double *row; int i = 0; do {
  row = r[i];
  y[j] += a[i];
} while (++i < n);
     row[j] += 1)

// Read as addresses, the weights would seem to lead upwards from one entry's rows to the next's.
typedef struct {
  double *a, *b, weights[2];
} Entry;

NEST(among_fields, (int n, Entry *t), t[i].a[j] = t[i].a[j] / 2 + t[i].b[j + 1];
     t[i].b[j + 1] += i; t[i].a[j + 1] += j)

// The last test reads the length of a row that the body does not.
typedef struct {
  double *begin, *end;
} Row;

LOOP(diagonal, (int n, const Row *v, double *y),
     for (long i = 0; i < v[i].end - v[i].begin; i++) y[j] += v[i].begin[j])

// The last call to set errno decides it. A single int may be errno.
NEST(two_errors, (int n, double *restrict y, const double *a), y[j] += log(a[i * n + j]) > 0)
NEST(two_functions, (int n, double *restrict y, const double *a),
     y[j] += (sqrt(a[i * n + j]) > 0) + (exp(a[i * n + j]) > 0))
NEST(used_in_reverse, (int n, double *restrict y, const double *a), double root = sqrt(-a[j]);
     double power = exp(a[j] + 1e9); y[j] += (power > 0) + (root > 0))
LOOP(counts_errors, (int n, int m, int *counts, const double *restrict a),
     for (int i = 0; i < m; i++) counts[i] += sqrt(a[j] - 9) > 0 ? 2 : 1)

// A value is used only where it was computed, and before a store changes it.
NEST(loaded_if, (int n, const float *p, ARRAYS), float t = 1; if (a[i] < 0) t = p[j]; y[j] += t)
NEST(loaded_below, (int n, int m, const float *p, ARRAYS), float t = 2; do {
  if (i + j >= m)
    break;
  t = p[i + j];
  if (a[i] > 0.3f)
    break;
  t++;
} while (0);
     y[j] += t)
NEST(divided_if, (int n, int *y, const int *a), int t = 1; if (a[j] & 3) t = i / (a[j] & 3);
     y[j] += t)
NEST(swapped, (int n, float *y, float *a), float t = y[j]; y[j] = a[j] + i; a[j] = t)
LOOP(spread, (int n, float *y), float t = y[0]; for (int i = 0; i < n; i++) y[i] = t + 1)
NEST(chosen, (int n, ARRAYS), float t = a[i]; if (i == j) t = a[j] + 1; y[j] += t)

// An inner loop's running value is the outer one's only if nothing else looks at either.
#define RUNNING(name, ...)                                                                         \
  LOOP(name, (int n, ARRAYS), float outer = a[j]; for (int k = 0; k < n; k++) {                    \
    float inner = outer;                                                                           \
    for (int i = 0; i < n; i++)                                                                    \
      __VA_ARGS__;                                                                                 \
  } y[j] += outer)

RUNNING(reads_outer, inner += a[i], y[j] += outer; outer = inner)
RUNNING(kept_if, inner += a[i], y[j] += inner; if (k == 9) outer = inner)
RUNNING(kept_below, inner += a[i], y[j] += inner; if (k < 9) outer = inner)

int main(void) {
  enum { N = 40 };
  float *y = floats(3 * N * N) + N * N, *a = floats((1 << 16) + 256);
  uint8_t *code = bytes(N);
  FAST(read_rows(N, 2048, 0, y, a));
  SLOW(read_rows(N, 2048, 1L << 53, y + 1, y));
  SLOW(read_rows(N, 513, 1L << 53, y, a));
  FAST(write_rows(N, 2, N, y));
  SLOW(write_rows(N, 2049, 1L << 53, y));
  FAST(table_rows(N, 2047, 0, code, y, a));
  SLOW(table_rows(N, 2047, 1L << 53, code, y, a));

  EITHER(wide_index(N, (long[N]){0}, y + 1, y));
  FAST(moved_table(N, 9, code, y, a));
  SLOW(moved_table(N, -9, code, y, a));
  EITHER(moved_fill(N, -8, (char *)bytes((1 << 16) + 4 * N), y, a));

  EITHER(two_sizes(N, ints(N + 3)));
  
  EITHER(misaligned(N, (char *)bytes(4 * N + 8)));
  EITHER(two_types(N, y));
  EITHER(crossed(N, 1, N, y));
  EITHER(crossed(N, N, 1, y));

  double **r = rows(N + 1, N + 1), **s = rows(N + 1, N), **tables[N];
  s[21] = s[20] + 1;
  for (int i = 0; i < N; i++)
    tables[i] = r + i / 2;
  EITHER(two_tables(N, r, s));
  EITHER(tables_of_tables(N, tables));
  EITHER(rows_replaced(N, s, doubles(N), doubles(N)));
  EITHER(up_to_mark(N, r, r[3] + 5));
  EITHER(last_row(N, r, y, a));
  FAST(neighbours(N, r));
  double *scattered[N + 1]; // Checking these would take longer than the nest.
  for (int i = 0; i <= N; i++)
    scattered[i] = r[i * 17 % (N + 1)];
  SLOW(neighbours(N, scattered));
  r[N] = r[0];
  SLOW(neighbours(N, r));
  Entry entries[N];
  double *first = doubles(N + 2), *second = doubles(N + 2);
  for (int i = 0; i < N; i++)
    entries[i] = (Entry){first, second, {1, -0.5}};
  SLOW(among_fields(N, entries));
  Row v[2 * N];
  for (int i = 0; i < 2 * N; i++) {
    v[i].begin = doubles(2 * N);
    v[i].end = v[i].begin + (i < N ? N : N + 5);
  }
  EITHER(diagonal(N, v, doubles(N)));

  double *inputs = doubles(N * N);
  for (int i = 0; i < N * N; i++)
    inputs[i]++;
  inputs[1] = -1;
  inputs[N * (N - 1)] = 0;
  EITHER(two_errors(N, doubles(N), inputs));
  inputs[N * (N - 1)] = 1e9;
  EITHER(two_functions(N, doubles(N), inputs));
  EITHER(used_in_reverse(N, doubles(N), inputs));
  EITHER(counts_errors(N, 1, &errno, doubles(N)));

  EITHER(loaded_if(N, NULL, y, a));
  EITHER(loaded_below(N, 1, before_a_hole(sizeof *a), y, a));
  EITHER(divided_if(N, ints(N), ints(N)));
  EITHER(swapped(N, y, a));
  EITHER(spread(N, y));
  EITHER(chosen(N, y, a));
  EITHER(reads_outer(N, y, a));
  EITHER(kept_if(N, y, a));
  EITHER(kept_below(N, y, a));
}
