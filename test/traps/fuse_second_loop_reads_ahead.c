// RUN: %trap %s --passes 'fuse'
/* The second loop reads elements the first has yet to write, or overwrites ones it has yet to read,
   through an offset, an alias, a mirrored subscript or a wider access. */
#include "Inputs/trap.h"

__attribute__((noinline)) void two_stage(uint32_t *out, uint32_t *t, const uint32_t *a, int n,
                                         int ahead) {
  for (int i = 0; i < n; i++)
    t[i] = a[i] * 3 + 1;
  for (int i = 0; i < n; i++)
    out[i] = t[i + ahead] ^ 0x55;
}

__attribute__((noinline)) void mirrored(uint32_t *restrict out, uint32_t *restrict t, int n) {
  for (int i = 0; i < n; i++)
    t[i] += (uint32_t)i;
  for (int i = 0; i < n; i++)
    out[i] = t[n - 1 - i];
}

__attribute__((noinline)) void wider(uint32_t *restrict out, unsigned char *restrict t, int n) {
  for (int i = 0; i < n; i++)
    t[i] = (unsigned char)(t[i] * 5 + 1);
  for (int i = 0; i < n; i++)
    memcpy(out + i, t + i, 4);
}
uint32_t fixed_t[4100], fixed_out[4100];

__attribute__((noinline)) void fixed_size(uint32_t k) {
  for (int i = 0; i < 4096; i++)
    fixed_t[i] = fixed_t[i] * k + 1;
  for (int i = 0; i < 4096; i++)
    fixed_out[i] = fixed_t[i] + fixed_t[i + 1];
}

static uint32_t a[4200], t[4200], out[4200];

int main(void) {
  fill(a, 4200);
  SWEEP(int, n, SIZES) {
    SWEEP(int, ahead, 0, -1, 1, 2, 32) SWEEP(int, where, 0, 1, 2, 3, 4) {
      uint32_t *targets[] = {out, a + 8, a + 9, t + 9, t + 7};
      fill(t, n + 48);
      two_stage(targets[where], HIDE(t + 8), HIDE(a + 8), n, ahead);
      mix_bytes(targets[where], (n + 4) * sizeof *a);
      mix_bytes(t, (n + 48) * sizeof *t);
    }
    mirrored(HIDE(out), HIDE(t), n);
    mix_bytes(out, sizeof out);
    report("ahead", n);
    wider(HIDE(out), (unsigned char *)HIDE(t), n);
    mix_bytes(out, sizeof out);
    report("wider", n);
    fixed_size(n);
    mix_bytes(fixed_out, sizeof fixed_out);
    report("fixed", n);
  }
  return 0;
}
