/* An innermost loop, seen as some work and then a new value for each scalar that it carries. */
#ifndef LOOPX_NEST_REDUCE_CARRIED_H
#define LOOPX_NEST_REDUCE_CARRIED_H

#include "nest/tree.h"

typedef enum {
  CARRIED_OTHER,
  CARRIED_SUM,      /* `scalar * factor + term`, or another associative operation. */
  CARRIED_DIGITS,   /* A 64-bit hash whose terms and factor are small. */
  CARRIED_EXTREME,  /* Becomes `term` where that beats it. */
  CARRIED_LAST,     /* Becomes `term` under a condition. */
  CARRIED_FOLLOWER, /* Becomes `term` wherever `leader`, one of those two, changes. */
  CARRIED_PREVIOUS, /* Its new value does not depend on its old one. */
  CARRIED_CURSOR,   /* Counts the elements appended. */
} CarriedKind;

/* How a candidate compares with an extreme when it is taken. The first four are as in `fcmp`. */
enum { ORDER_EQUAL = 1, ORDER_GREATER = 2, ORDER_LESS = 4, ORDER_NAN = 8, ORDER_UNSIGNED = 16 };

typedef struct Carried {
  CarriedKind kind;
  Expr *scalar, *next;
  Expr *term;
  Expr *taken;     /* Whether this iteration changes it. */
  bool needs_help; /* LLVM would not vectorise it, or only badly. */

  const struct Operator *operation;
  Expr *factor;          /* Null but for a hash. */
  LLVMTypeRef lane_type; /* Narrower than the scalar, if the terms are small. */
  bool is_count;
  int64_t least_term;
  unsigned most_steps; /* That a lane can take before it must be emptied, or 0. */

  struct Carried *leader;
  unsigned order;
  bool tracks_position;
  bool was_tied; /* To another extreme, by an `else`, which LLVM does not see through. */

  int64_t step; /* Of a cursor. */
  NodeList stores;

  Expr *lanes; /* Its partial results, in what is being built. */
} Carried;

/* Every expression reads the scalars as they were when the iteration began. */
typedef struct {
  Nest *nest;
  Node *loop;
  Node *outermost; /* If not null, the lanes last for all of this loop. */
  Iterator iterator;
  Poly first, last;
  NodeList work;   /* In no tree. */
  ExprSet certain; /* What each iteration evaluates. */
  LIST(Carried *) carried;
  Expr *doubt; /* If not null, a flag that has the extremes found again one by one. */
} CarriedLoop;

/* One vector loop, with what sets up its lanes and what merges them. */
typedef struct {
  CarriedLoop *body;
  Node *scope; /* Of the lanes. */
  Node *loop, *before, *point, *after;
  unsigned lanes;
} Stage;

/* body.c */
bool read_range(Nest *nest, Node *loop, CarriedLoop *body); /* Leaves the lists empty. */
bool read_carried(Nest *nest, Node *loop, CarriedLoop *body);
Poly trips_of(const CarriedLoop *body);
bool same_expr(const Expr *a, const Expr *b);
bool reads(Nest *nest, Expr *expr, const Expr *scalar);
bool is_constant(const Expr *expr, int64_t *constant);
bool is_operation(const Expr *expr, LLVMOpcode opcode);
bool has_fast_math(const Expr *expr, unsigned flags);

/* It reads no carried scalar, except those that hold a previous value. */
bool is_free(const CarriedLoop *body, Expr *expr);

/* Whether the work, or the next value of another scalar that does not follow it, reads it. */
bool is_observed(const CarriedLoop *body, const Carried *carried);

/* By a store in the loop, or as errno. */
bool is_overwritten(const CarriedLoop *body, const Expr *access);

/* For a statement of the work. Setting errno counts as a write. */
bool writes_memory(const Node *work);
bool only_sets_scalar(const Node *work);

/* The statement's value, in a form that is safe and the same anywhere later in the iteration. What
   must be evaluated in its place is added to the work. */
Expr *hold_value(CarriedLoop *body, const Node *statement);

/* The scalar's value before the loop, or null. */
Expr *initial_value(const CarriedLoop *body, const Expr *scalar);

/* What the statement's constraints and predicate ask, or null. */
Expr *condition_of(Nest *nest, const Node *statement);

/* build.c. Integer constants are folded, and null stands for zero. */
Expr *expr_binary(Nest *nest, LLVMOpcode opcode, Expr *a, Expr *b);
Expr *expr_resize(Nest *nest, Expr *value, LLVMTypeRef type, bool is_signed);
Expr *compare_reals(Nest *nest, unsigned predicate, Expr *a, Expr *b);
Expr *expr_reduce(Nest *nest, const char *operation, Expr *lanes);

/* The access, fit to be made where only the other's alignment is promised. */
Expr *aligned_as(Nest *nest, Expr *access, const Expr *other);

/* Drops nsw and the like from all that reads the scalar, or from everything if that is null. */
Expr *without_flags(Nest *nest, Expr *expr, Expr *scalar);
void require_in_guard(Nest *nest, Expr *condition);
Expr *assign(Nest *nest, Node *parent, Expr *target, Expr *value);
Expr *assign_local(Nest *nest, Node *parent, Expr *value);
Expr *lane_number(const Stage *stage, LLVMTypeRef type);
Expr *new_lanes(const Stage *stage, Expr *initial);

/* The same value in all lanes, for the statements after the loop. */
Expr *keep_uniform(const Stage *stage, Expr *value);

/* The scalars take their next values all at once. */
void assign_next_values(const CarriedLoop *body, Node *loop, unsigned kinds);

/* Each kind has a matcher, and a builder for its part of a stage. */
bool match_sum(const CarriedLoop *body, Carried *carried);
void narrow_sum(const CarriedLoop *body, Carried *carried, unsigned data_bytes);
bool match_digits(const CarriedLoop *body, Carried *hash);
void build_digits(const Stage *stage, const Carried *hash);
void build_sum(const Stage *stage, Carried *carried);
Expr *identity_of(Nest *nest, const Carried *sum);
Expr *continue_sum(Nest *nest, const Carried *sum, Expr *partial);
Expr *combine(Nest *nest, const Carried *sum, Expr *a, Expr *b);

bool separate_extremes(CarriedLoop *body);
void match_extremes(CarriedLoop *body);
void build_extreme(const Stage *stage, Carried *leader);
LLVMTypeRef position_type(Nest *nest, const Carried *leader);

/* Whether the term cannot be computed again from its position. */
bool needs_lanes(Nest *nest, const Carried *carried);

void match_previous(CarriedLoop *body);
void build_previous(const Stage *stage, Carried *carried);

bool match_append(CarriedLoop *body, Carried *carried);
bool assume_appends_apart(const CarriedLoop *body);
void build_append(const Stage *stage, Carried *cursor);

/* lanes.c. Vectorises the innermost loop of a nest that only reduces, and merges its lanes once,
 * after the nest. */
bool vectorize_in_nest(Nest *nest, Node *loop, Node *outermost);

/* reload.c. The statement is the only one to set a carried scalar, and nothing later reads that. */
bool is_final_update(const CarriedLoop *body, const Node *statement);

/* For such a statement, whose value is a function of the counter that is right for the iteration
   before the first too: puts that in place of the scalar. */
void recompute(const CarriedLoop *body, Node *statement);

/* worth.c. 0 if the lanes would never pay. */
unsigned least_trips_for_lanes(const CarriedLoop *body);

/* address.c */
Expr *address_of(Nest *nest, const Expr *access);

/* Has the guard check that a pointer computed from the counter is the access's address in each
   iteration. False if no guard could. */
bool assume_same_address(const CarriedLoop *body, Expr *pointer, const Expr *access);

/* Carries `a[best]` in a scalar of its own, where it is compared with `a[i]`. */
void carry_best_element(CarriedLoop *body);

#endif
