// A scalar that is copied out, and back under a condition, is not one variable with its copy.
// RUN: %S/Inputs/paths loopx-nest %s %t
#include "shapes.h"

// The running copy goes back into `kept` in one trip only. The clamp makes loopx look at it again.
LOOP(kept_once, (int n, int k, ARRAYS), float kept = 1; for (int i = 0; i < n; i++) {
  float sum = kept;
  for (int p = 0; p < n; p++)
    sum += a[j + (p > 0 ? p - 1 : 0)];
  if (i == k)
    kept = sum;
} y[j] = kept)

int main(void) {
  enum { N = 40 };
  FAST(kept_once(N, 3, floats(N), floats(2 * N)));
}
