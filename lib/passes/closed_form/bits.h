/* Integer arithmetic on one word of which only some bits are known. */
#ifndef LOOPX_PASSES_CLOSED_FORM_BITS_H
#define LOOPX_PASSES_CLOSED_FORM_BITS_H

#include "analysis/ir.h"

/* A value of at most 64 bits, in one of two forms. A constant is a field without moving bits. */
typedef struct {
  unsigned width; /* 0 for anything else. */
  uint64_t constant;

  /* A field. The `vague` bits are unknown. Bit i of `copied` is the constant's, flipped by bit
     i - shift of the word, which counts as sign-extended. */
  uint64_t copied, vague;
  int shift;

  /* A sum: base + constant + weight * (set bits of the word among `counted`). For a parity, the
     count's lowest bit flips the constant instead. */
  LLVMValueRef base;
  uint64_t counted, weight;
  bool is_parity;
} Bits;

/* The words under study: a field with shift 0, and unsigned limits. */
typedef struct {
  Bits bits;
  uint64_t least, greatest;
} Word;

uint64_t low_bits(unsigned count);
uint64_t sign_bit(unsigned width);
bool is_single_bit(uint64_t mask);

Bits known_bits(unsigned width, uint64_t constant);
Bits vague_bits(unsigned width);
bool is_sum(Bits value);
bool is_known(Bits value);

/* False if either is vague. */
bool same_bits(Bits a, Bits b);

/* A field of one moving bit as a sum; any other value as it is. */
Bits as_sum(Bits value);

Bits cast_bits(const Word *word, LLVMOpcode opcode, Bits value, unsigned width);
Bits combine_bits(const Word *word, LLVMOpcode opcode, Bits a, Bits b);
Bits compare_bits(const Word *word, LLVMIntPredicate predicate, Bits a, Bits b);
Bits select_bits(Bits condition, Bits if_true, Bits if_false);

#endif
