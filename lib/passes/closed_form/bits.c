#include "passes/closed_form/bits.h"

uint64_t low_bits(unsigned count) { return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX; }
bool is_single_bit(uint64_t mask) { return mask && !(mask & (mask - 1)); }
uint64_t sign_bit(unsigned width) { return low_bits(width) ^ low_bits(width) >> 1; }

Bits known_bits(unsigned width, uint64_t constant) {
  return (Bits){.width = width, .constant = constant & low_bits(width)};
}

Bits vague_bits(unsigned width) {
  return (Bits){.width = width, .vague = width ? low_bits(width) : UINT64_MAX};
}

bool is_sum(Bits value) { return value.base || value.counted; }
static uint64_t moving(Bits field) { return field.copied | field.vague; }
bool is_known(Bits value) { return !is_sum(value) && !moving(value); }
static Bits as_field(Bits value) { return is_sum(value) ? vague_bits(value.width) : value; }

static Bits tidy(Bits value) {
  uint64_t all = low_bits(value.width);
  value.vague &= all;
  value.copied &= all & ~value.vague;
  value.constant &= all & ~value.vague;
  value.weight = value.counted ? value.weight & all : 0;
  value.counted = value.weight ? value.counted : 0;
  value.is_parity &= value.counted != 0;
  return value;
}

/* The bit of the word that a field's only moving bit copies, or 0. */
static uint64_t source_bit(Bits value) {
  if (is_sum(value) || value.vague || !is_single_bit(value.copied))
    return 0;
  int source = __builtin_ctzll(value.copied) - value.shift;
  return source >= 0 && source < 64 ? UINT64_C(1) << source : 0;
}

Bits as_sum(Bits value) {
  if (!source_bit(value))
    return value;
  return tidy((Bits){.width = value.width,
                     .constant = value.constant,
                     .counted = source_bit(value),
                     .weight = value.constant & value.copied ? -value.copied : value.copied});
}

/* A value that is 0 or 1, or differs from a constant only so, as a parity. */
static Bits as_parity(Bits value) {
  if (is_known(value) || value.is_parity)
    return value;
  if (value.copied != 1 || !source_bit(value))
    return vague_bits(value.width);
  return (Bits){.width = value.width,
                .constant = value.constant,
                .counted = source_bit(value),
                .weight = 1,
                .is_parity = true};
}

bool same_bits(Bits a, Bits b) {
  bool parity = a.is_parity || b.is_parity;
  a = parity ? as_parity(a) : as_sum(a);
  b = parity ? as_parity(b) : as_sum(b);
  return !a.vague && !b.vague && a.constant == b.constant && a.copied == b.copied &&
         (!a.copied || a.shift == b.shift) && a.base == b.base && a.counted == b.counted &&
         a.weight == b.weight;
}

/* Fills the bits `upper` as the bit `sign` is. */
static Bits extend_sign(const Word *word, Bits value, uint64_t sign, uint64_t upper, int shift) {
  bool is_word_sign = __builtin_ctzll(sign) - shift >= (int)word->bits.width - 1;
  if (value.constant & sign)
    value.constant |= upper;
  if (value.copied & sign && SAFE(is_word_sign))
    value.copied |= upper;
  else if (moving(value) & sign)
    value.vague |= upper;
  return tidy(value);
}

Bits cast_bits(const Word *word, LLVMOpcode opcode, Bits value, unsigned width) {
  unsigned from = value.width;
  /* A count is small, so it means the same at any width of a byte or more. */
  bool is_small = !value.base && (value.is_parity || value.weight == 1) && value.constant < 64;
  bool keeps_sum = width <= from ? SAFE(!value.base) : SAFE(is_small) && SAFE(from >= 8);
  if (!from || !width || (is_sum(value) && !keeps_sum && width != from))
    return vague_bits(width);
  value.width = width;
  if (opcode != LLVMSExt || width <= from || is_sum(value))
    return tidy(value);
  return extend_sign(word, value, sign_bit(from), ~low_bits(from), value.shift);
}

static Bits shift_bits(const Word *word, LLVMOpcode opcode, Bits value, uint64_t amount) {
  unsigned width = value.width;
  if (amount >= width)
    return vague_bits(width);
  value = as_field(value);
  bool left = opcode == LLVMShl;
  value.constant = left ? value.constant << amount : value.constant >> amount;
  value.copied = left ? value.copied << amount : value.copied >> amount;
  value.vague = left ? value.vague << amount : value.vague >> amount;
  value.shift += left ? (int)amount : -(int)amount;
  if (opcode != LLVMAShr)
    return tidy(value);
  return extend_sign(word, value, sign_bit(width) >> amount, ~low_bits(width - (unsigned)amount),
                     value.shift);
}

static Bits logic_bits(LLVMOpcode opcode, Bits a, Bits b) {
  if (!is_known(b)) {
    if (is_known(a))
      return logic_bits(opcode, b, a);
    a = as_parity(a);
    b = as_parity(b);
    if (UNSAFE(opcode != LLVMXor) || a.vague || b.vague)
      return vague_bits(a.width);
    a.constant ^= b.constant;
    a.counted ^= b.counted;
    return tidy(a);
  }
  if (opcode == LLVMXor) {
    a = a.is_parity ? a : as_field(a);
    a.constant ^= b.constant;
    return tidy(a);
  }
  a = as_field(a);
  uint64_t passed = opcode == LLVMAnd ? b.constant : ~b.constant;
  a.constant = opcode == LLVMAnd ? a.constant & b.constant : a.constant | b.constant;
  a.copied &= passed;
  a.vague &= passed;
  return tidy(a);
}

static Bits add_bits(Bits a, Bits b, bool subtract) {
  a = as_sum(a);
  b = as_sum(b);
  if (subtract) {
    b.constant = -b.constant;
    b.weight = -b.weight & low_bits(b.width);
  }
  if (UNSAFE(moving(a) || moving(b)) || UNSAFE(a.is_parity || b.is_parity) ||
      UNSAFE(b.base && (a.base || subtract)) || UNSAFE(a.counted & b.counted) ||
      UNSAFE(a.counted && b.counted && a.weight != b.weight))
    return vague_bits(a.width);
  return tidy((Bits){.width = a.width,
                     .constant = a.constant + b.constant,
                     .base = a.base ? a.base : b.base,
                     .counted = a.counted | b.counted,
                     .weight = a.counted ? a.weight : b.weight});
}

static bool are_zero(Bits field, uint64_t mask) {
  return !((field.constant | moving(field)) & mask);
}

/* By a power of two. */
static Bits divide_bits(const Word *word, LLVMOpcode opcode, Bits a, uint64_t divisor) {
  a = as_field(a);
  bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
  bool rounds_down = !is_signed || SAFE(are_zero(a, sign_bit(a.width)) || are_zero(a, divisor - 1));
  if (is_signed && UNSAFE(divisor == sign_bit(a.width)))
    return vague_bits(a.width);
  if (opcode == LLVMSDiv || opcode == LLVMUDiv)
    return rounds_down
               ? shift_bits(word, is_signed ? LLVMAShr : LLVMLShr, a, __builtin_ctzll(divisor))
               : vague_bits(a.width);
  Bits low = logic_bits(LLVMAnd, a, known_bits(a.width, divisor - 1));
  low.vague |= rounds_down ? 0 : ~(divisor - 1);
  return tidy(low);
}

Bits combine_bits(const Word *word, LLVMOpcode opcode, Bits a, Bits b) {
  bool by_power = is_known(b) && SAFE(is_single_bit(b.constant));
  if (!a.width)
    return a;
  switch (opcode) {
  case LLVMAdd:
  case LLVMSub:
    return add_bits(a, b, opcode == LLVMSub);
  case LLVMAnd:
  case LLVMOr:
  case LLVMXor:
    return logic_bits(opcode, a, b);
  case LLVMShl:
  case LLVMLShr:
  case LLVMAShr:
    return is_known(b) ? shift_bits(word, opcode, a, b.constant) : vague_bits(a.width);
  case LLVMMul:
    if (is_known(a) && is_known(b))
      return known_bits(a.width, a.constant * b.constant);
    return by_power ? shift_bits(word, LLVMShl, a, __builtin_ctzll(b.constant))
                    : vague_bits(a.width);
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMURem:
  case LLVMSRem:
    return by_power ? divide_bits(word, opcode, a, b.constant) : vague_bits(a.width);
  default:
    return vague_bits(a.width);
  }
}

typedef struct {
  uint64_t least, greatest;
} Limits;

/* With `flip` the sign bit, signed order becomes unsigned order. */
static Limits limits_of(const Word *word, Bits field, uint64_t flip) {
  if (field.copied && same_bits(field, word->bits) && !(field.copied & flip))
    return (Limits){word->least ^ flip, word->greatest ^ flip};
  return (Limits){(field.constant ^ flip) & ~moving(field),
                  (field.constant ^ flip) | moving(field)};
}

/* For a and b that differ in nothing known. */
static Bits compare_by_cases(const Word *word, LLVMIntPredicate predicate, Bits a, Bits b) {
  if (!source_bit(a) || !is_known(b))
    return vague_bits(1);
  Bits if_clear = compare_bits(word, predicate, known_bits(a.width, a.constant), b);
  Bits if_set = compare_bits(word, predicate, known_bits(a.width, a.constant ^ a.copied), b);
  if_clear.copied = if_clear.constant != if_set.constant;
  if_clear.shift = -__builtin_ctzll(source_bit(a));
  return if_clear;
}

Bits compare_bits(const Word *word, LLVMIntPredicate predicate, Bits a, Bits b) {
  if (!a.width)
    return vague_bits(1);
  if (predicate == LLVMIntNE || predicate == LLVMIntUGE || predicate == LLVMIntULE ||
      predicate == LLVMIntSGE || predicate == LLVMIntSLE)
    return logic_bits(LLVMXor, compare_bits(word, inverse_predicate(predicate), a, b),
                      known_bits(1, 1));
  a = as_field(a);
  b = as_field(b);
  uint64_t flip = is_signed_predicate(predicate) ? sign_bit(a.width) : 0;
  bool swaps = predicate == LLVMIntUGT || predicate == LLVMIntSGT;
  Limits low = limits_of(word, swaps ? b : a, flip), high = limits_of(word, swaps ? a : b, flip);
  if (predicate == LLVMIntEQ) {
    bool differ = (a.constant ^ b.constant) & ~moving(a) & ~moving(b);
    if (differ || (is_known(a) && is_known(b)))
      return known_bits(1, !differ);
  } else if (low.greatest < high.least || low.least >= high.greatest) {
    return known_bits(1, low.greatest < high.least);
  }
  /* LLVM writes a test of the top bit as a comparison with 0 or -1. */
  if (flip && is_known(b) && b.constant == (swaps ? low_bits(b.width) : 0))
    a = logic_bits(LLVMAnd, a, known_bits(a.width, flip));
  return compare_by_cases(word, predicate, a, b);
}

Bits select_bits(Bits condition, Bits if_true, Bits if_false) {
  if (is_known(condition))
    return condition.constant ? if_true : if_false;
  if (same_bits(if_true, if_false))
    return if_true;
  Bits set = as_sum(condition.constant ? if_false : if_true);
  Bits clear = as_sum(condition.constant ? if_true : if_false);
  uint64_t difference = set.constant - clear.constant;
  set.constant = clear.constant;
  if (!source_bit(condition) || !SAFE(same_bits(set, clear)))
    return vague_bits(if_true.width);
  Bits step = {.width = clear.width, .counted = source_bit(condition), .weight = difference};
  return add_bits(clear, tidy(step), false);
}
