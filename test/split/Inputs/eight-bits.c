/* Calls each pair of kernels on every pair of bytes. */
#include <stdio.h>

extern int (*const kernels[])(signed char, signed char);

int main(void) {
  int pairs = 0;
  for (; kernels[2 * pairs]; pairs++)
    for (int a = -128; a < 128; a++)
      for (int b = -128; b < 128; b++)
        if (kernels[2 * pairs](a, b) != kernels[2 * pairs + 1](a, b)) {
          printf("kernel %d differs on %d, %d\n", pairs, a, b);
          return 1;
        }
  printf("%d kernels agree\n", pairs);
}
