// The searches of the C++ library, which it unrolls by hand in places.
// RUN: %same-results %s %t | FileCheck %s
// CHECK-COUNT-8: searches {{[0-9]+}} elements
#include "case.h"

#include <algorithm>
#include <vector>

using Ints = std::vector<int>;

KERNEL long find(const Ints &v, int key) { return std::find(v.begin(), v.end(), key) - v.begin(); }
KERNEL long find_last(const Ints &v, int key) {
  return std::find_if(v.rbegin(), v.rend(), [=](int x) { return x == key; }) - v.rbegin();
}
KERNEL bool any_above(const Ints &v, int limit) {
  return std::any_of(v.begin(), v.end(), [=](int x) { return x > limit; });
}
KERNEL bool all_even(const Ints &v) {
  return std::all_of(v.begin(), v.end(), [](int x) { return x % 2 == 0; });
}
KERNEL long mismatch(const Ints &a, const Ints &b) {
  return std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}
KERNEL bool less(const Ints &a, const Ints &b) { return a < b; }
KERNEL bool sorted(const Ints &v) { return std::is_sorted(v.begin(), v.end()); }
KERNEL long repeated(const Ints &v) { return std::adjacent_find(v.begin(), v.end()) - v.begin(); }
KERNEL long indexed(const Ints &v, const int &key) {
  for (unsigned i = 0; i < v.size(); i++)
    if (v[i] == key)
      return i;
  return -1;
}

int main() {
  for (int n = 1; n < 200; n += 3) {
    Ints plain(n);
    for (int i = 0; i < n; i++)
      plain[i] = 2 * i;
    for (int at = 0; at < n; at++) {
      Ints v = plain;
      v[at] = at % 3 == 0 ? 999 : at % 3 == 1 ? v[at - 1] : v[at];
      long results[] = {find(v, 999),       find_last(v, 999), any_above(v, 900),
                        all_even(v),        sorted(v),         less(v, plain),
                        mismatch(v, plain), repeated(v),       indexed(v, 999)};
      mix(results, sizeof results);
    }
  }
  printf("%016llx\n", (unsigned long long)case_hash);
}
