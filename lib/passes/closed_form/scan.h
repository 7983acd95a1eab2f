/* Bit scans, found by what they compute and not by how they are written. Code that depends on one
   word is run once for each position of the word's lowest (or highest) set (or clear) bit, with the
   other bits left unknown. Where the results follow a simple rule, the rule replaces the code. */
#ifndef LOOPX_PASSES_CLOSED_FORM_SCAN_H
#define LOOPX_PASSES_CLOSED_FORM_SCAN_H

#include "passes/closed_form/bits.h"

/* Code without side effects: the blocks that follow the branch of `start`, or else the expression
   `root`. Values leave the blocks only by phis. */
typedef struct {
  LLVMBasicBlockRef start;
  BlockList blocks;
  LLVMValueRef root;
} Region;

typedef enum {
  SCAN_NOTHING, /* One case. */
  SCAN_UP,      /* Case k: the first hit is k bits above `first`. The last case has no hit. */
  SCAN_DOWN,    /* Likewise below. */
  SCAN_CEILING, /* As SCAN_DOWN on the word less one, for rounding up to a power of two. */
} Direction;

typedef struct {
  Direction direction;
  bool seeks_clear;
  unsigned first;
} Cases;

typedef enum { RULE_STEP, RULE_SHIFT_CONSTANT, RULE_SHIFT_WORD, RULE_COUNT } RuleKind;

/* A result in terms of t = (k - the piece's first case + phase) / stride. */
typedef struct {
  RuleKind kind;
  Bits origin; /* The value for t = 0, or the count over the whole word. */
  unsigned stride, phase;
  uint64_t slope;           /* RULE_STEP adds this t times. */
  LLVMOpcode shift, extend; /* The others shift by offset + t * stride. */
  unsigned offset;
} Rule;

/* The cases up to `end` go to one block, with a rule for each of its phis, or for the root. */
typedef struct {
  unsigned begin, end;
  bool is_solved; /* If not, the original code runs. */
  LLVMBasicBlockRef target;
  LIST(Rule) rules;
} Piece;

typedef struct {
  Region region;
  LLVMValueRef word;
  Cases cases;
  LIST(Piece) pieces;
} Scan;

/* Looks through masks, shifts, casts and comparisons with constants. */
LLVMValueRef word_behind(LLVMValueRef value);

bool solve_scan(Context *context, const Region *region, LLVMValueRef word, Scan *scan);
void rewrite_scan(Context *context, const Scan *scan);

#endif
