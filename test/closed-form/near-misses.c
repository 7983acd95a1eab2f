// Loops that are one detail away from a closed form. Each must be left as it is.
// RUN: %emit-ir -w -gline-tables-only %s \
// RUN:   | %opt -passes=sroa,loopx-closed-form -pass-remarks=loopx -disable-output 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=replaced --implicit-check-not=straight
typedef unsigned U;
typedef unsigned long long L;
typedef unsigned __int128 Wide;
int use(int);

// clang-format off
#define SUM(name, Counter, ...) \
  L name(Counter n, U k, U j) { L s = 1; for (Counter i = 0; i < n; i++) { __VA_ARGS__; } return s; }

// A value whose step steps is a sum, not an induction.
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: replaced a sum with period 1
SUM(triangle, L, s += i)

// Stepping. The step may divide by zero if the loop is not entered.
U divided_step(U a, U n, U x, U y) { while (a < n) a += x / y; return a; }
void stores(U a, U b, U *p) { while (a >= b) p[a] = 0, a -= b; }
// The inner loop may not end.
U holds_loop(U a, U b) { while (a >= b) { for (U x = a;;) if ((x *= x) == 1) break; a -= b; } return a; }

// Sums. Four times this modulus wraps to 4.
SUM(huge_period, L, s += i / 4 % 0x4000000000000001)
// Read as signed and as unsigned, `k` is two moduli, and there may be only two.
SUM(three_moduli, int, s += i % (int)k + (U)i % k + (U)i % j)
// Each term wraps, or changes its sign, before it is widened or divided.
SUM(wrapped_square, U, s += i * i)
SUM(negative_as_unsigned, int, s += (L)(i * i - 9) % 3)
SUM(negative_widened, int, s += (U)(i * i - 50))
SUM(quotient_as_signed, U, s += (int)(i / 3))
SUM(low_byte, U, s += (unsigned char)(i * i))
SUM(signed_remainder, int, s += (i * i - 50) % 7)
SUM(sign_mask, U, s += i * i & 0x80000001)
// These repeat after 24 and `2 * k` trips, and not after 12 and `k`.
SUM(two_scales, U, s += i / 2 + i / 3 & 3)
SUM(scaled_modulus, U, s += i / 2 % k)
// No polynomial of a low degree.
SUM(fourth_power, L, s += i * i * i * i)
SUM(variable_quotient, U, s += i / k)
SUM(overlapping_or, L, s += i | k)
SUM(power_of_two, L, s += (L)k << i)
SUM(moving_toggle, L, s = i - s)
SUM(product, U, s *= i % 3 + 2)
SUM(threshold, U, if (i < k) s += i)
// The binomials and the count of trips have 64 bits.
Wide wide_sum(U n) { Wide s = 0; for (U i = 0; i < n; i++) s += i % 3; return s; }
SUM(wide_counter, Wide, s += (U)i % 3)

// Clearing the lowest bit.
U clears_to_five(U w) { U c = 0; for (; w > 5; w &= w - 1) c++; return c; }
U clears_if_zero(U w) { U c = 0; for (; w == 0; w &= w - 1) c++; return c; }
U clears_if_positive(int w) { U c = 0; for (; w > 0; w &= w - 1) c++; return c; }
U clears_another(U w) { U c = 0; for (; w; w &= w - 2) c++; return c; }
U flips_by_word(U w) { U p = 0; for (; w; w &= w - 1) p ^= w; return p; }
U triples(U w) { U p = 1; for (; w; w &= w - 1) p *= 3; return p; }

// Euclid's algorithm.
U counts_rounds(U a, U b) { U c = 0; for (U r; b; c++) r = a % b, a = b, b = r; return a + c; }
U other_dividend(U a, U b) { while (b) b = a % b, a *= 3; return a; }
U other_divisor(U a, U b) { U r; do r = a % b, a = b, b = r * 3; while (r); return a; }
U last_dividend(U a, U b) { U old; do old = a, a = b, b = old % b; while (b); return old; }

// Reading bits from a place that is known at run time.
U moving_word(U w, U i) { while (!(w * i >> i & 1)) i++; return i; }
U every_other(U w, U i) { while (!(w >> i & 1)) i += 2; return i; }
U second_bit(U w, U i) { while (!(w >> i & 2)) i++; return i; }
U two_bits(U w, U i) { while (!(w >> i & 3)) i++; return i; }
U positive_bit(int w, U i) { while (!((w & 1 << i) > 0)) i++; return i; }
U any_bit(U w, U i, U n) { U c = 0; for (; i < n; i++) c |= w >> i & 1; return c; }
U also_hashes(U w, U i, U h) { while (!(w >> i & 1)) i++, h *= 3; return h; }
U double_step(U w, U i, U n) { U c = 0; for (U j = 0; j < n; j += 2) c += w >> i++ & 1; return c; }
U hidden_exit(U w, U i, U n, U k) { U c = 0; for (; i < n; i++) { c += w >> i & 1; if (k) if (c == k) return 0; } return c; }

// Visiting bits. A trip whose bit is clear does something too, or the end is elsewhere.
#define VISIT(name, ...) U name(U w, U v, U n) { U c = 0; for (U i = 0; i < n; i++) { __VA_ARGS__; } return c; }
VISIT(resets, U next = 0; if (w >> i & 1) next = use(c); c = next)
VISIT(has_else, if (w >> i & 1) use(i); else use(0))
VISIT(two_words, if (w >> i & 1) use(i); if (v >> i & 1) use(0))
VISIT(switches, if (w >> i & 1) use(i); switch (v) case 1: use(0))
VISIT(spins, for (;;) { if (!(w >> i & 1)) break; use(i); })
void visits_to_five(U w) { for (; w > 5; w >>= 1) if (w & 1) use(w); }
void visits_upwards(U w) { for (; w; w <<= 1) if (w & 0x80000000) use(w); }
