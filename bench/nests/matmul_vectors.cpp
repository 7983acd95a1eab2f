/* Matrix product on vectors of vectors: every row is behind its own pointer. */
#include "harness.h"

#include <cstdlib>
#include <vector>
using Matrix = std::vector<std::vector<double>>;

KERNEL void multiply(Matrix &c, const Matrix &a, const Matrix &b) {
  for (size_t i = 0; i < a.size(); i++)
    for (size_t j = 0; j < b[0].size(); j++)
      for (size_t k = 0; k < b.size(); k++)
        c[i][j] += a[i][k] * b[k][j];
}

static Matrix make(size_t n) {
  Matrix m;
  for (size_t i = 0; i < n; i++) {
    double *row = doubles(n);
    m.emplace_back(row, row + n);
    free(row);
  }
  return m;
}

void run() {
  size_t n = sized(62, 390);
  Matrix a = make(n), b = make(n), c = make(n);
  TIMED(sized(15, 1), multiply(c, a, b));
  for (auto &row : c)
    mix(row.data(), n * sizeof(double));
}
