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
  PolyList when;     /* It matters only where these hold. */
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

/* A load, division or row length that is assumed to give one value throughout. */
typedef struct {
  Expr *expr;
  Affine address;
  ValueList instructions;
  Expr *known; /* The same value, as loaded before the nest. */
  bool reached, scheduled;
  int64_t distance; /* Not 0 for a row length, which is a difference of these loads. */
  ValueList ends, begins;
  bool decides_checks; /* In the later trips of a loop that has ended. */
  unsigned due;        /* See RowLength for these two. */
  LLVMBasicBlockRef block;
} Hoisted;

/* A loop's bound or a check, `poly >= 0`, and the block in which the loop or check begins. */
typedef struct {
  Poly poly;
  LLVMBasicBlockRef block;
} Limit;

typedef struct Binding {
  LLVMValueRef phi;
  Affine value;
  struct Binding *outer;
} Binding;

/* The cases of one value, while they are being found. */
typedef struct {
  Node node; /* Where the present one applies. */
  NodeList waiting;
} Choices;

typedef struct {
  Nest *nest;
  Context *context;
  Arena *arena;

  Map in_region, dead_blocks;
  Map assumed; /* A branch, to the successor that it is assumed to take. */
  ValueList writers;
  Map *varying; /* Candidates for hoisting that an earlier attempt ruled out. */
  bool equal_rows, has_row_lengths;
  bool retry;

  Map invariants, exprs, depths, hoisted_of;
  LIST(Hoisted *) hoisted;

  NeedList needs;
  Binding *bindings;
  Choices *choices;
  unsigned work, work_limit, depth, outside_depth;
  bool prefer_unsigned, takes_invariants_whole;

  /* Where the walk has come to. */
  unsigned statements, writers_passed, checks_passed;
  bool has_left_loop;
  Map after_store;    /* Values that an earlier store may have changed, were an assumption false. */
  bool may_not_reach; /* So what follows may not run. */
  unsigned assumed_for_checks; /* So many assumptions ensure that no check so far fails. */
  PolyList required;           /* By the guard's steps so far. */
  LIST(Limit) limits;
  Map statements_of, table_of, rows_of;
  ValueList row_loads;
  ArrayList provisional;
  Array *errno_array;
  const char *errno_writer;
  bool has_unsized_lengths; /* A table of row lengths may be shorter than the bounds say. */
} Lifter;

/* region.c */
bool find_region(Lifter *lifter, LoopxLoopRef loop, unsigned adjacent);
void assume_branches(Lifter *lifter);
bool edge_may_run(const Lifter *lifter, LLVMBasicBlockRef from, LLVMBasicBlockRef to);
bool is_in_region(const Lifter *lifter, LLVMValueRef value);
bool ends_program(LLVMBasicBlockRef block);

/* The branch into the first loop, where the guard will go. */
LLVMValueRef nest_entry(const Lifter *lifter);

/* The block whose branch alone decides whether the edge is taken, or null. `to` becomes the
   successor that leads there. */
LLVMBasicBlockRef find_fork(Lifter *lifter, LLVMBasicBlockRef from, LLVMBasicBlockRef *to);

/* The loop that the block is directly in, or null if it lies between the outermost loops. */
LoopxLoopRef loop_in_region(const Lifter *lifter, LLVMBasicBlockRef block);
bool is_liftable_type(LLVMTypeRef type);

/* invariant.c. Null if the value varies. */
Expr *invariant_of(Lifter *lifter, LLVMValueRef value);
Poly symbol_for(Lifter *lifter, Expr *invariant, bool is_unsigned);
LLVMValueRef pointer_root(LLVMValueRef pointer);
void rule_out(Lifter *lifter, LLVMValueRef instruction);
void rule_out_hoisted(Lifter *lifter, const Hoisted *hoisted);
Expr *expr_hoisted(Lifter *lifter, Hoisted *owner, LLVMValueRef instruction, ExprList operands);

/* An address without assumptions, found without disturbing the evaluation in progress. */
Affine plain_address(Lifter *lifter, LLVMValueRef load);

/* affine.c. Each appends to `needs`, also when it fails; begin_evaluation empties them. */
void begin_evaluation(Lifter *lifter);
bool evaluate(Lifter *lifter, LLVMValueRef value, Affine *result);
bool evaluate_exactly(Lifter *lifter, LLVMValueRef value, bool is_signed, Poly *result);
bool evaluate_difference(Lifter *lifter, LLVMValueRef left, LLVMValueRef right, Poly *difference);
bool evaluate_pointer_base(Lifter *lifter, LLVMValueRef gep, Affine *base, LLVMValueRef *index,
                           int64_t *scale);

/* A freeze that leads, by one use after another, to a single access or branch. That may therefore
   read it as its operand. */
bool is_sole_freeze(LLVMValueRef value);
bool same_base(Affine a, Affine b);
void need(Lifter *lifter, Poly constraint);
void need_no_wrap(Lifter *lifter, Poly poly);
Need need_at(Nest *nest, Need original, Iterator iterator, Poly value);
bool commit_needs(Lifter *lifter, NeedList needs, const Node *where);

/* choice.c */
typedef struct {
  PolyList constraints;
  Affine value;
  NeedList needs; /* Were it the only one. */
} Case;

typedef LIST(Case) CaseList;
typedef bool (*Evaluator)(Lifter *lifter, const void *subject, Affine *result);

/* Exactly one case applies at each point of `where`, which may be null. None if it fails. */
CaseList find_cases(Lifter *lifter, const Node *where, Evaluator evaluator, const void *subject);

/* Appends polynomials of which the subject is always the least. */
bool evaluate_minimum(Lifter *lifter, Evaluator evaluator, const void *subject, PolyList *terms);

/* In the present case: the operand that a select or phi gives, or null; an operation's result. */
LLVMValueRef choose_operand(Lifter *lifter, LLVMValueRef value);
bool choose_result(Lifter *lifter, LLVMValueRef value, Poly *result);

/* condition.c */
typedef struct {
  const Node *where; /* Null for a loop's own test. */
  bool must_hold;    /* The constraints are for the guard, so they need only be sufficient. */
  PolyList constraints;
} Reading;

/* Appends a conjunction that holds exactly when the condition has that truth. */
bool evaluate_condition(Lifter *lifter, LLVMValueRef condition, bool truth, Reading *reading);

/* floor(dividend / divisor), both invariant, as a symbol. The dividend must not be negative. */
Poly quotient_symbol(Lifter *lifter, Poly dividend, Poly divisor);
bool has_effects(LLVMBasicBlockRef block);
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

/* It may make new assumptions only if told where the value is used. */
bool lift_as_affine(Lifter *lifter, LLVMValueRef value, const Node *where);
Node *add_statement(Lifter *lifter, const Place *place, Expr *target, Expr *value, LLVMValueRef at);

/* Captures a value now, since the stores that follow might change it. */
Expr *snapshot(Lifter *lifter, const Place *place, Expr *value, LLVMValueRef at);
bool lift_instruction(Lifter *lifter, const Place *place, LLVMValueRef instruction);
bool refuse(Lifter *lifter, const char *advice, const char *why);
Expr *affine_access(Lifter *lifter, Affine address, LLVMValueRef instruction, LLVMTypeRef type,
                    unsigned alignment);

/* carried.c */
bool find_carried_address(Lifter *lifter, LoopxLoopRef loop, LLVMValueRef phi, Affine *address);
bool lift_as_load(Lifter *lifter, const Place *place, LoopxLoopRef loop, LLVMValueRef phi);

/* schedule.c */
void schedule_instruction(Lifter *lifter, const Place *place, LLVMValueRef instruction);
void schedule_condition(Lifter *lifter, Expr *condition);

/* After a loop with checks: what follows runs only if they pass in every trip. */
void pass_checks_of_loop(Lifter *lifter);
void rule_out_unscheduled(Lifter *lifter);
bool is_readable(const Lifter *lifter, Affine address, unsigned size);

/* table.c. The first two are null unless rows are assumed to be equally long. */
Hoisted *find_row_length(Lifter *lifter, LLVMValueRef end, LLVMValueRef begin, bool create);
Expr *row_length_of(Lifter *lifter, LLVMValueRef instruction);

/* What to rule out so that the pointer is not read as a row. */
LLVMValueRef row_key(LLVMValueRef load);
void require_equal_rows(Lifter *lifter);

/* A row length that is read from the array, or null. */
Hoisted *length_in_table(Lifter *lifter, const Array *table);

bool find_table(Lifter *lifter, ValueList loads, Array *rows, bool is_read_by_guard);

/* control.c */
bool lift_control(Lifter *lifter);

/* arrays.c */
bool resolve_arrays(Lifter *lifter);

/* shape.c. Gives the arrays, which have one subscript in bytes, the dimensions that they share. */
void find_shape(Lifter *lifter, ArrayList arrays, ReferenceList references);

#endif
