/* The invariant conditions of a loop, what knowing each would save, and a tree that tests them. */
#ifndef LOOPX_PASSES_UNSWITCH_TESTS_H
#define LOOPX_PASSES_UNSWITCH_TESTS_H

#include "analysis/invariant.h"

typedef struct {
  LLVMValueRef condition;
  ValueList sites;    /* Branches, selects and logic on one bit; or a single switch. */
  ValueList outcomes; /* A value of the condition for each way that it can go. */
  unsigned saving;    /* In simple vector instructions a trip. */
} Test;

typedef LIST(Test) TestList;

TestList find_tests(Context *context, LoopxLoopRef loop, const Invariants *invariants);

/* A leaf is a copy of the loop. Elsewhere there is a child for each outcome of the test. */
typedef struct Node {
  const Test *test;
  struct Node *children;
  unsigned copies, size; /* Of all the leaves below. */
} Node;

/* Takes the tests that save most first, and none that an earlier outcome has made dead. */
Node plan_tree(Context *context, LoopxLoopRef loop, TestList tests, unsigned max_copies);

/* With `is_long`, a plain copy runs when that is false. With `interleave`, the copies are to
   take that many vectors a trip. */
void emit_tree(Context *context, LoopxLoopRef loop, const Node *tree, LLVMValueRef is_long,
               unsigned interleave);

#endif
