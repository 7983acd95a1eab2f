/* Invariant hoisting: the bound and the base are reloaded because a byte store might change them.
 */
// technique: Invariant hoisting | loopx-licm |
#include "harness.h"

struct buffer {
  unsigned char *data;
  size_t length;
  unsigned char key;
};

KERNEL void scramble(struct buffer *b) {
  for (size_t i = 0; i < b->length; i++)
    b->data[i] = (unsigned char)((b->data[i] ^ b->key) + 1);
}

void run(void) {
  struct buffer b = {bytes(8000), sized(400, 8000), 0x5a};
  TIMED(9001, scramble(&b));
  mix(b.data, b.length);
}
