// C++ containers and views.
// RUN: %S/Inputs/paths -O2 %s %t
// RUN: %S/Inputs/paths -O3 %s %t
#include "paths.h"

#include <array>
#include <vector>

__attribute__((noinline)) void *operator new(size_t size) { return allocate(size); }
void operator delete(void *) noexcept {}
void operator delete(void *, size_t) noexcept {}

using Vector = std::vector<double>;
using Rows = std::vector<Vector>;

KERNEL void multiply(Rows &c, const Rows &a, const Rows &b) {
  for (size_t i = 0; i < a.size(); i++)
    for (size_t j = 0; j < b[0].size(); j++)
      for (size_t k = 0; k < b.size(); k++)
        c[i][j] += a[i][k] * b[k][j];
}

// Only `a` has a known size, whether its rows are measured first or second.
KERNEL void multiply_by_rows(Rows &c, const Rows &a, const Rows &b) {
  for (size_t i = 0; i < a.size(); i++)
    for (size_t k = 0; k < a[i].size(); k++)
      for (size_t j = 0; j < b[k].size(); j++)
        c[i][j] += a[i][k] * b[k][j];
}

KERNEL void multiply_into_rows(Rows &c, const Rows &a, const Rows &b) {
  for (size_t i = 0; i < a.size(); i++)
    for (size_t j = 0; j < c[i].size(); j++)
      for (size_t k = 0; k < a[i].size(); k++)
        c[i][j] += a[i][k] * b[k][j];
}

KERNEL void own_sizes(Vector &y, const Rows &a, const Vector &x) {
  for (size_t i = 0; i < a.size(); i++) {
    double sum = 0;
    for (size_t j = 0; j < a[i].size(); j++)
      sum += a[i][j] * x[j];
    y[i] = sum;
  }
}

KERNEL void int_counters(Vector &y, const Rows &a) {
  for (int j = 0; j < (int)y.size(); j++)
    for (int i = 0; i < a.size(); i++)
      y[j] += a[i][j];
}

KERNEL void ranges(double *y, const Rows &a) {
  for (const Vector &row : a) {
    double sum = 0;
    for (double x : row)
      sum += x;
    *y++ = sum;
  }
}

KERNEL void checked_table(int n, double *y, const Rows &a) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      y[j] += a.at(i).at(j);
}


KERNEL void checked_rows(int n, Rows &c, const Rows &a, const Rows &b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c.at(i).at(j) += a.at(i).at(k) * b.at(k).at(j);
}

// The guard may read c's row once it has seen that none of b's fails its check.
KERNEL void checked_sums(size_t n, Vector &c, const Vector &a, const Rows &b) {
  for (size_t j = 0; j < n; j++) {
    Vector::value_type sum = 0;
    for (size_t k = 0; k < n; k++)
      sum += a.at(k) * b.at(k).at(j);
    c.at(j) = sum;
  }
}

KERNEL void checked(size_t n, Vector &y, const Vector &a) {
  Vector copy = y;
  ran_original = 0;
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < n; j++)
      y.at(i) += a.at(i * n + j) * copy.at(j);
}

template <class T> struct Matrix {
  size_t height, width;
  std::vector<T> cells;
  Matrix(size_t n, T *from) : height(n), width(n), cells(from, from + n * n) {}
  T &operator()(size_t i, size_t j) { return cells[i * width + j]; }
  const T &operator()(size_t i, size_t j) const { return cells[i * width + j]; }
};

template <class T> inline void product(Matrix<T> &c, const Matrix<T> &a, const Matrix<T> &b) {
  for (size_t i = 0; i < c.height; i++)
    for (size_t j = 0; j < c.width; j++) {
      c(i, j) = 0;
      for (size_t k = 0; k < a.width; k++)
        c(i, j) += a(i, k) * b(k, j);
    }
}

#define PRODUCT(name, T)                                                                           \
  KERNEL __attribute__((flatten)) void name(Matrix<T> &&c, Matrix<T> &&a, Matrix<T> &&b) {         \
    product(c, a, b);                                                                              \
  }

PRODUCT(of_doubles, double)
PRODUCT(of_bytes, uint8_t)

using Fixed = std::array<std::array<float, 40>, 40>;

KERNEL void fixed(Fixed &c, const Fixed &a) {
  for (size_t i = 0; i < c.size(); i++)
    for (size_t j = 0; j < c[i].size(); j++)
      for (size_t k = 0; k < a.size(); k++)
        c[i][j] += a[i][k] * a.at(k).at(j);
}

struct View {
  float *data;
  size_t size;
  float *begin() const { return data; }
  float *end() const { return data + size; }
  View part(size_t first, size_t count) const { return {data + first, count}; }
};

KERNEL void views(View out, View in, size_t width) {
  size_t first = 0;
  for (float &sum : out) {
    for (float x : in.part(first, width))
      sum += x;
    first += width;
  }
}

struct Marker {
  int size, mark;
};

KERNEL void release(Marker *marker) {
  if (marker->size == 0)
    munmap(marker, sizeof *marker);
}

// The object is gone, and the nest skips every read of it.
KERNEL void marked_if_alive(int n, Marker &marker, int *y, const int *a) {
  release(&marker);
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      if (a[i * n + j] < 0)
        y[i * n + j] = marker.mark / a[i * n + j];
}

// It is not gone if it has been used since the call, so the guard may read the size again.
KERNEL void marked(Marker &marker, int *y, const int *a) {
  release(&marker);
  for (int j = 0; j < marker.size; j++)
    for (int i = 0; i < marker.size; i++)
      if (a[i * marker.size + j] > 99)
        y[i * marker.size + j] = marker.mark;
}

HELPER Rows make_rows(int n) {
  Rows rows;
  for (int i = 0; i < n; i++) {
    double *from = doubles(n);
    rows.emplace_back(from, from + n);
  }
  return rows;
}

int main() {
  enum { N = 40 };
  Rows a = make_rows(N), b = make_rows(N), c = make_rows(N);
  double *d = doubles(2 * N * N);
  Vector x = a[0], y = a[1], flat(d, d + N * N);
  FAST(multiply(c, a, b));
  FAST(multiply_by_rows(c, a, b));
  FAST(multiply_into_rows(c, a, b));
  FAST(own_sizes(y, a, x));
  FAST(int_counters(y, a));
  FAST(ranges(y.data(), a));
  FAST(checked_table(N, c[0].data(), a));
  FAST(checked_rows(N, c, a, b));
  FAST(checked_sums(N, c[0], a[0], b));
  FAST(checked(N, y, flat));
  FAST(of_doubles({N, d}, {N, d}, {N, d}));
  FAST(of_bytes({N, bytes(N * N)}, {N, bytes(N * N)}, {N, bytes(N * N)}));
  FAST(fixed(*(Fixed *)floats(N * N), *(Fixed *)floats(N * N)));
  FAST(views({floats(N), N}, {floats(N * N), N * N}, N));
  EITHER(marked_if_alive(N, *(Marker *)after_a_hole(), ints(N * N), ints(N * N)));
  FAST(marked(*new Marker{N, 1}, ints(N * N), ints(N * N)));
}
