// Recursion that looks like one of the forms, and is not. A list cannot be walked backwards.
// RUN: %emit-ir %s | %opt -passes=sroa,loopx-tailrec -pass-remarks=loopx -disable-output 2>&1 \
// RUN:   | count 0
#define MIN __builtin_elementwise_min
#define MAX __builtin_elementwise_max

typedef struct Node {
  struct Node *next;
  unsigned value;
} Node;

// Steps that do not compose.
#define STEP(name, ...)                                                                            \
  unsigned name(Node *node) {                                                                      \
    if (!node)                                                                                     \
      return 1;                                                                                    \
    unsigned r = name(node->next), v = node->value;                                                \
    return __VA_ARGS__;                                                                            \
  }
STEP(square, r * r + v)
STEP(shift_by_result, v << r)
STEP(or_then_add, (r | v) + 1)
STEP(add_then_xor, (r + v) ^ 5)
STEP(xor_with_itself, (r ^ r) ^ v)
STEP(xor_twice, (r ^ v) ^ r)
STEP(xor_then_and, (r ^ v) & 5)
STEP(clamp, MAX(MIN(r, v), 5U))
STEP(ignores_result, v)
STEP(branches, v > 3 ? r : r + 1)

// A deeper call may leave, or never end, before the division or the load would trap.
void log_it(void);
_Noreturn __attribute__((const)) int halt(void);

unsigned divides(Node *node) {
  log_it();
  unsigned v = node->value;
  return v == 1 ? 0 : divides(node->next) + 100 / v;
}

unsigned halts(Node *node, unsigned **rows) {
  if (!node)
    halt();
  return node->value ? halts(node->next, rows) + *rows[node->value] : 0;
}

unsigned spins(Node *node, unsigned **rows) {
  if (!node)
    for (;;) {
    }
  return node->value ? spins(node->next, rows) + *rows[node->value] : 0;
}

// A deeper call changes the variable, which can always be read.
unsigned last;
unsigned reads_after(Node *node) {
  unsigned v = last = node->value;
  return v ? reads_after(node->next) + last + v : 0;
}

// What the work needs cannot be had again by stepping back.
void use(long);
long draw(void);

void stride_varies(long n, long stride) {
  if (n > 0)
    stride_varies(n - stride, stride + 1), use(n);
}

void reflects(long n, long pivot, long depth) {
  if (depth)
    reflects(pivot - 1, pivot, depth - 1), use(n);
}

void draws(long n) {
  long drawn = draw();
  if (n)
    draws(n - 1), use(drawn);
}

void overwritten(long *cell, long n) {
  long before = *cell;
  *cell = n;
  if (n)
    overwritten(cell, n - 1), use(before);
}

void in_a_loop(long n) {
  while (draw())
    in_a_loop(n - 1), use(n);
}

// Each call has its own array.
void own_array(long n) {
  long scratch[4] = {0};
  scratch[n & 3] = n;
  if (n)
    own_array(n - 1), use(scratch[n & 3]);
}

// These depend on having a frame.
void *frame(long n) { return n ? frame(n - 1) : __builtin_frame_address(0); }

struct Large {
  long items[8];
};
long by_value(struct Large large, struct Large *other) {
  large.items[0]++;
  return other ? by_value(*other, 0) : large.items[0];
}

long variadic(long n, ...) {
  __builtin_va_list *list = (__builtin_va_list *)draw();
  __builtin_va_start(*list, n);
  return n ? variadic(n - 1, n) : __builtin_va_arg(*list, long);
}

__attribute__((not_tail_called)) long never_tail(long n) { return n ? never_tail(n - 1) : 0; }
__attribute__((disable_tail_calls)) long keeps_frames(long n) { return n ? keeps_frames(n - 1) : 0; }

// Neither of these is a tail call of its partner.
long returns(long), ignores(long);
long works_after(long n) { return n ? ({ long r = returns(n - 1); use(n); r; }) : 0; }
long returns(long n) { return n ? ({ long r = works_after(n - 1); use(n); r; }) : 1; }
long discards(long n) { return n ? (ignores(n - 1), 5L) : 0; }
long ignores(long n) { return n ? (discards(n - 1), 6L) : 1; }
