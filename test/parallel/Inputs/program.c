/* Prints its results, and on standard error how many threads it has after each stage. */
#include "sweep.h"

#include <dirent.h>
#include <errno.h>

_Thread_local double scale = 1;
static double table[1 << 18];

KERNEL void product(int n, double *c, const double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

KERNEL void logarithms(int n, double *out, const double *in) {
  for (int i = 0; i < n; i++)
    out[i] = log(in[i]) * scale;
}

KERNEL void shift_table(int n, int to, int from) {
  for (int i = 0; i < n; i++)
    table[to + i] = table[from + i] / 3 + 1 / (i + 1.0);
}

DRIVER static void count_threads(const char *stage) {
  int count = 0;
  DIR *tasks = opendir("/proc/self/task");
  for (struct dirent *task; (task = readdir(tasks));)
    count += task->d_name[0] != '.';
  closedir(tasks);
  fprintf(stderr, "%s: %d\n", stage, count);
}

DRIVER int main(void) {
  enum { N = 131, SIZE = N * N };
  double *a = doubles(SIZE), *b = doubles(SIZE), *c = doubles(SIZE);
  product(20, c, a, b);
  count_threads("small");
  product(N, c, a, b);
  count_threads("large");
  mix(c, sizeof *c * SIZE);

  // The caller's errno gets the last error, whichever thread met it.
  scale = 7;
  RANGE(i, 0, SIZE - 1)
  a[i] += 2;
  EACH(pole, -1, 5, SIZE - 5)
  EACH(negative, -1, 9, SIZE - 9) {
    memcpy(b, a, sizeof *a * SIZE);
    b[pole < 0 ? 0 : pole] = pole < 0;
    b[negative < 0 ? 0 : negative] = negative < 0 ? 1 : -1;
    errno = EBUSY;
    logarithms(SIZE, c, b);
    printf("%d %a\n", errno, c[SIZE - 1]);
  }

  EACH(to, 0, 1, 1 << 17)
  EACH(from, 0, 1, 1 << 17)
  shift_table(1 << 17, to, from);
  mix(table, sizeof table);
  printf("%llx\n", (unsigned long long)case_hash);
}
