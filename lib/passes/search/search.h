/* A search is a loop most of whose iterations are *quiet*: they neither leave the loop nor do
   anything but step its inductions. Vector code counts the quiet iterations ahead, and the scalar
   loop carries on after them. The count may always be too low, since the scalar loop decides.

   paths.c finds the blocks of a quiet iteration, forms.c says how values change along them, and
   match.c collects the tests and what they read. values.c, limits.c and scan.c build the count, and
   rewrite.c joins it to the loop.

   Rotation leaves a loop that loads the next element at its end and carries it to the header. Such
   a loop is read as the source wrote it: a step begins at that load and ends in the next
   iteration. So values have a *time*, the iteration that they belong to relative to the step's. */
#ifndef LOOPX_PASSES_SEARCH_SEARCH_H
#define LOOPX_PASSES_SEARCH_SEARCH_H

#include "analysis/ir.h"
#include "analysis/target.h"

typedef enum { FORM_UNKNOWN, FORM_UNIFORM, FORM_LINEAR, FORM_LANES } FormKind;

/* What a value depends on, as bits. */
enum {
  FROM_STATE = 1,     /* Something that an iteration which is not quiet may change. */
  FROM_MEMORY = 2,    /* A load in the loop. */
  FROM_CARRIED = 4,   /* A value of the iteration before. */
  FROM_EXTENSION = 8, /* A narrower value, so it is linear only until that wraps. */
};

/* How a value changes from one quiet iteration to the next. */
typedef struct {
  FormKind kind;
  int64_t step;
  unsigned sources;
} Form;

typedef enum { ROLE_WORK, ROLE_INDUCTION, ROLE_STATE, ROLE_CARRIED } Role;

/* A phi of the header. */
typedef struct {
  LLVMValueRef phi, next;
  Role role;
  Form form;
} Variable;

enum { EARLIEST_TIME = -1, TIME_COUNT = 3 };

#define SEARCH_CLEAN_UP "mem2reg,early-cse,instcombine<no-verify-fixpoint>,simplifycfg"

/* A scan that skips fewer iterations has cost more than it saved. */
enum { WORTHWHILE_SKIP = 24 };

typedef struct {
  LLVMValueRef value;
  int time;
} Timed;

typedef enum {
  TEST_COUNT,   /* Linear against uniform: a formula says how long it stays quiet. */
  TEST_UNIFORM, /* The same in all quiet iterations. */
  TEST_LANES,
} TestKind;

/* An iteration that reaches the block is quiet only if the condition, or a switch, stays. */
typedef struct {
  TestKind kind;
  LLVMBasicBlockRef block;
  LLVMValueRef condition;
  bool stays_if;
  int time, order;
} Test;

/* Consecutive elements that the tests read. */
typedef struct {
  LLVMValueRef load;
  int time, order;
  int64_t step;
  LLVMValueRef last_load; /* Of those with this address. */
  LLVMValueRef object;    /* Null unless the extent is proved. */
  uint64_t object_size;
} Stream;

/* A store that may write to a stream. */
typedef struct {
  LLVMValueRef store;
  unsigned stream;
} Hazard;

typedef struct {
  Context *context;
  LoopxLoopRef loop;
  Target target;
  LLVMBasicBlockRef header, latch, preheader;
  BlockList blocks;
  ValueList instructions;
  Map positions, forms;

  BlockList quiet_blocks;
  Map refused, is_quiet, on_spine; /* The spine is what every quiet iteration passes. */
  bool has_events;                 /* Some iterations stay in the loop without being quiet. */
  bool has_work;                   /* All of them store or accumulate: a second loop does that. */
  bool avoids_assignments;         /* An iteration that assigns a variable is an event. */
  bool has_writing_call;
  int last_write; /* A position, or 0. */

  LIST(Variable) variables;
  bool looks_back; /* Something is carried, so the first step begins in the last iteration run. */
  int cut;         /* Tests before this position belong to the step before. */

  LIST(Test) tests;
  LIST(Stream) streams; /* In the order in which a step reads them. */
  LIST(Timed) scalars;  /* The uniform and linear values that lanes are computed from. */
  LIST(Timed) extensions;
  ValueList operations; /* What is computed lane by lane. */
  LIST(Hazard) hazards;
  Map needed[TIME_COUNT], stream_loads;
  bool is_proved; /* Every stream's extent is, so plain loads will do. */
  unsigned lanes;
  unsigned copies; /* Steps in one iteration. */

  /* Why the match failed. */
  LLVMValueRef obstacle;
  const char *why;
} Search;

/* paths.c */
void survey_loop(Search *search);

/* From 1, in reverse post-order. Unlike loop info, these two outlast changes to the edges. */
bool is_inside(const Search *search, LLVMValueRef value);
int position_of(const Search *search, LLVMValueRef instruction);

/* False if no iteration can be quiet. */
bool find_quiet_blocks(Search *search);

/* Whether a quiet iteration may take the edge. */
bool stays_quiet(const Search *search, LLVMBasicBlockRef from, LLVMBasicBlockRef to);
bool is_on_spine(const Search *search, LLVMValueRef instruction);

/* Whether a quiet iteration has a choice of successors there. */
bool is_fork(const Search *search, LLVMBasicBlockRef block);

/* Looks through the phis that have one value on all quiet paths. */
LLVMValueRef on_quiet_paths(const Search *search, LLVMValueRef value);

/* Whether every iteration runs it, and writes nothing afterwards. */
bool ends_every_iteration(const Search *search, LLVMValueRef instruction);

/* forms.c */
void find_variables(Search *search);
Form form_of(Search *search, LLVMValueRef value);

/* Null for anything but a phi of the header. */
const Variable *variable_of(const Search *search, LLVMValueRef value);

/* The test reads `counter predicate bound`, stays while that holds, and must come to an end. */
typedef struct {
  LLVMValueRef counter, bound;
  LLVMIntPredicate predicate;
  int64_t step;
} CountTest;

bool read_count_test(Search *search, LLVMValueRef condition, bool stays_if, CountTest *count);

/* reroll.c. Keeps only the first copy of the tests, if there are copies. */
void reroll(Search *search);

/* match.c. False, after `decline`, if the loop is no search. */
bool match_search(Context *context, LoopxLoopRef loop, Search *search);

/* values.c */

/* The scalar values of a step, built when first asked for. They are never undefined. */
typedef struct {
  Search *search;
  Map values[TIME_COUNT];
} Scalars;

/* The step at `distance` iterations, which may be null, from the one that starts with `state`. */
Scalars scalars_at(Search *search, ValueList state, LLVMValueRef distance);
LLVMValueRef build_scalar(Scalars *scalars, LLVMValueRef value, int time);

/* `start` after that many steps. It wraps. */
LLVMValueRef build_advance(Context *context, LLVMValueRef start, int64_t step, LLVMValueRef count);

/* The lanes in which a test with an order in [from, to) is not quiet, or null if there is no such
   test. Lane 0 is step `first`; `elements` has a vector for each stream that those tests read. */
LLVMValueRef build_events(Scalars *scalars, LLVMValueRef first, LLVMValueRef *elements, int from,
                          int to);

/* limits.c */

/* For how many iterations the test stays, as an i64. It is 0 if they are 2^64. */
LLVMValueRef build_test_limit(Scalars *scalars, const Test *test);

/* How many steps can be looked at, or null if nothing limits them. */
LLVMValueRef build_limit(Scalars *scalars);

/* Either may be null, for no limit. */
LLVMValueRef build_lesser(Context *context, LLVMValueRef a, LLVMValueRef b);

/* scan.c. A number of steps from the first that are all quiet. */
LLVMValueRef build_scan(Scalars *scalars);

/* rewrite.c. The scalar loop runs `prefix` iterations first. */
void rewrite_search(Search *search, unsigned prefix);

#endif
