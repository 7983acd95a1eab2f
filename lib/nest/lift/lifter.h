/* The state that the parts of the lifter share. */
#ifndef LOOPX_NEST_LIFT_LIFTER_H
#define LOOPX_NEST_LIFT_LIFTER_H

#include "nest/lift.h"
#include "nest/range.h"

/* An integer, or a pointer as an offset from an invariant base or from a row pointer. */
typedef struct {
  Expr *base;
  LLVMValueRef row_load; /* If set, the row pointer is at `base + row`. */
  Poly row, poly;
} Affine;

/* What must hold, wherever it is used, for an affine form to equal its value. */
typedef struct {
  Poly poly;
  bool only_no_wrap; /* Otherwise `poly >= 0`. */
} Need;

typedef LIST(Need) NeedList;

/* How a loop counts. Its iterator starts at 0. */
typedef struct {
  Iterator iterator;
  LLVMBasicBlockRef exiting, exit;
  bool top_tested;
  PolyList bounds;
  NeedList at_entry, in_each_trip, at_exit;
  bool has_last;
  Poly last; /* The iterator when the exit is taken. */
} Counting;

/* A load or division that is assumed to give one value throughout. */
typedef struct {
  Expr *expr;
  Affine address;
  ValueList instructions;
  Expr *known; /* The same value, as loaded before the nest. */
  bool scheduled;
} Hoisted;

typedef struct Binding {
  LLVMValueRef phi;
  Affine value;
  unsigned bits;
  struct Binding *outer;
} Binding;

/* The outcome chosen for each minimum, maximum or select met in one address. */
enum { MAX_CHOICES = 4 };
typedef struct {
  unsigned outcomes, count;
  LLVMValueRef values[MAX_CHOICES];
  PolyList constraints;
} Choices;

typedef struct {
  Nest *nest;
  Context *context;
  Arena *arena;

  Map in_region, dead_blocks;
  Map assumed; /* A branch, to the successor that it is assumed to take. */
  ValueList writers;
  Map *varying; /* Candidates for hoisting that an earlier attempt ruled out. */
  bool retry;

  Map invariants, exprs, hoisted_of;
  LIST(Hoisted *) hoisted;

  NeedList needs;
  Binding *bindings;
  Choices *choices;
  unsigned work, outside_depth;
  bool prefer_unsigned;

  /* Where the walk has come to. */
  unsigned statements, writers_passed;
  Map after_store;    /* Values that an earlier store may have changed, were an assumption false. */
  bool may_not_reach; /* So what follows may not run. */
  Map statement_of, rows_of;
  ValueList row_loads;
  ArrayList provisional;
  Array *errno_array;
  const char *errno_writer;
} Lifter;

/* region.c */
bool find_region(Lifter *lifter, LoopxLoopRef loop, unsigned adjacent);
void assume_branches(Lifter *lifter);
bool edge_may_run(const Lifter *lifter, LLVMBasicBlockRef from, LLVMBasicBlockRef to);
bool is_in_region(const Lifter *lifter, LLVMValueRef value);
bool ends_program(LLVMBasicBlockRef block);

/* The loop that the block is directly in, or null if it lies between the outermost loops. */
LoopxLoopRef loop_in_region(const Lifter *lifter, LLVMBasicBlockRef block);
bool is_liftable_type(LLVMTypeRef type);

/* invariant.c. Null if the value varies. */
Expr *invariant_of(Lifter *lifter, LLVMValueRef value);
Poly symbol_for(Lifter *lifter, Expr *invariant, bool is_unsigned);
LLVMValueRef pointer_root(LLVMValueRef pointer);
void rule_out(Lifter *lifter, LLVMValueRef instruction);

/* affine.c. Each appends to `needs`, also when it fails; begin_evaluation empties them. */
void begin_evaluation(Lifter *lifter);
bool evaluate(Lifter *lifter, LLVMValueRef value, Affine *result);
bool evaluate_exactly(Lifter *lifter, LLVMValueRef value, bool is_signed, Poly *result);
bool evaluate_difference(Lifter *lifter, LLVMValueRef compare, Poly *difference);
bool evaluate_pointer_base(Lifter *lifter, LLVMValueRef gep, Affine *base, LLVMValueRef *index,
                           int64_t *scale);
bool same_base(Affine a, Affine b);
void need(Lifter *lifter, Poly constraint);
bool commit_needs(Lifter *lifter, NeedList needs, const Node *where);

/* condition.c. A conjunction that holds exactly when the condition has that truth. */
bool evaluate_condition(Lifter *lifter, LLVMValueRef condition, bool truth, const Node *where,
                        PolyList *constraints);
bool find_main_exit(Lifter *lifter, LoopxLoopRef loop, Counting *counting);
bool count_loop(Lifter *lifter, LoopxLoopRef loop, Counting *counting);
Iterator iterator_of(const Lifter *lifter, LoopxLoopRef loop);

/* Where a block runs: a statement there copies `node`. */
typedef struct {
  Node node;
  PolyList first_trip; /* If these hold, it runs in the first iteration of every loop. */
  bool uncertain;      /* It may not run even so. */
} Place;

/* statement.c */
Expr *expr_of(Lifter *lifter, LLVMValueRef value);
bool lift_as_affine(Lifter *lifter, LLVMValueRef value);
Node *add_statement(Lifter *lifter, const Place *place, Expr *target, Expr *value, LLVMValueRef at);

/* Captures a value now, since the stores that follow might change it. */
Expr *snapshot(Lifter *lifter, const Place *place, Expr *value, LLVMValueRef at);
bool lift_instruction(Lifter *lifter, const Place *place, LLVMValueRef instruction);
bool refuse(Lifter *lifter, const char *advice, const char *why);

/* control.c */
bool lift_control(Lifter *lifter);

/* arrays.c */
bool resolve_arrays(Lifter *lifter);

/* shape.c. Gives the arrays, which have one subscript in bytes, the dimensions that they share. */
void find_shape(Nest *nest, ArrayList arrays, ReferenceList references);

#endif
