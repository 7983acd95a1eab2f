/* Runs the kernels of bytes.ll on every divisor and dividend, and fails at the first wrong one. */
#include <stdint.h>
#include <stdio.h>

void fast_unsigned(const uint8_t *x, uint8_t d, uint8_t *q, uint8_t *r);
void fast_signed(const int8_t *x, int8_t d, int8_t *q, int8_t *r);

int main(void) {
  uint8_t x[256], q[256], r[256];
  int8_t signed_x[256], signed_q[256], signed_r[256];
  for (int d = 1; d < 256; d++) {
    int8_t signed_d = (int8_t)d;
    for (int i = 0; i < 256; i++) {
      x[i] = (uint8_t)i;
      signed_x[i] = (int8_t)(i == 128 && signed_d == -1 ? 0 : i);
    }
    fast_unsigned(x, (uint8_t)d, q, r);
    fast_signed(signed_x, signed_d, signed_q, signed_r);
    for (int i = 0; i < 256; i++)
      if (q[i] != i / d || r[i] != i % d || signed_q[i] != signed_x[i] / signed_d ||
          signed_r[i] != signed_x[i] % signed_d) {
        printf("wrong for %d and %d\n", i, d);
        return 1;
      }
  }
}
