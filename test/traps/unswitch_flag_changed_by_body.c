// RUN: %trap %s --passes 'unswitch'
/* The selector looks invariant, but the output can overlap it, and in the second loop one rare arm
 * rewrites it. */
#include "Inputs/trap.h"

__attribute__((noinline)) void apply(uint32_t *out, const uint32_t *in, int n,
                                     const uint32_t *mode) {
  for (int i = 0; i < n; i++) {
    switch (*mode & 3) {
    case 0:
      out[i] = in[i] + 1;
      break;
    case 1:
      out[i] = in[i] * 3;
      break;
    case 2:
      if (in[i] & 64)
        continue; /* fall through */
    default:
      out[i] = ~in[i];
    }
  }
}

static int quoted;

__attribute__((noinline)) void toggle(void) { quoted = !quoted; }

__attribute__((noinline)) uint32_t scan(const uint32_t *in, int n, uint32_t mark) {
  uint32_t s = 0;
  for (int i = 0; i < n; i++) {
    if (quoted)
      s += in[i];
    else
      s ^= in[i] >> 3;
    if ((in[i] & 255) == mark)
      toggle();
  }
  return s;
}

static uint32_t out[4200], in[4200];

int main(void) {
  fill(in, 4200);
  SWEEP(int, n, SIZES) {
    SWEEP(int, at, -1, 0, 1, n / 2, n - 2, n - 1, n) SWEEP(uint32_t, mode, 0, 1, 2, 3) {
      fill(out, 4200);
      out[8 + at] = mode;
      apply(HIDE(out + 8), HIDE(in), n, out + 8 + at);
      mix_bytes(out, sizeof out);
    }
    SWEEP(uint32_t, mark, 256, in[0] & 255, in[7] & 255) mix(scan(HIDE(in), n, mark));
    report("flag", n);
  }
  return 0;
}
