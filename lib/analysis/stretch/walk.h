/* One symbolic trip through a loop, under guesses about its state and its conditions. */
#ifndef LOOPX_ANALYSIS_STRETCH_WALK_H
#define LOOPX_ANALYSIS_STRETCH_WALK_H

#include "analysis/stretch.h"

enum { MAX_OVERLAP_TESTS = 24 };

/* What is supposed of a header's phi or of a load. A guess that fails is revised, then given up. */
typedef struct {
  enum { GUESS_STEPS, GUESS_PINNED, GUESS_CYCLES, GUESS_NOTHING } kind;
  int64_t step;
  LLVMValueRef pinned;
  ValueList cycle;
  unsigned revisions;
} Guess;

typedef struct {
  LLVMValueRef at;
  unsigned index; /* The case of a switch. */
  bool outcome, has_twin, is_second;
} Choice;

typedef LIST(Choice) ChoiceList;

/* Memory at a fixed address, taken as part of the state. */
typedef struct {
  LLVMValueRef load, content;
  bool follows_writer;
} Cell;

typedef struct {
  Context *context;
  LoopxLoopRef loop;
  BlockList blocks;
  bool splits; /* Otherwise only exit tests are foreseen. */
  const Map *known;
  ChoiceList choices;
  Map guesses;

  Stretch *stretch;
  LIST(Cell *) cells;
  ValueList writers;
  unsigned overlap_tests;
  bool is_certain; /* Of the block being walked. */
  bool revised;
} Walk;

/* forms.c */
Form *walk_value(Walk *walk, LLVMValueRef value);
Form *new_form(Walk *walk, FormKind kind);
Form *form_like(Walk *walk, LLVMValueRef value);
bool is_uniform(const Form *form);
bool is_huge_step(int64_t step); /* Too large for our own arithmetic on steps. */
void add_limit(Walk *walk, Limit limit);
int64_t wrapped_to(Walk *walk, LLVMValueRef value, uint64_t number);

/* choices.c: picks an outcome of `left predicate right`, and adds the limit that it needs. */
bool can_foresee(const Form *left, const Form *right, LLVMIntPredicate predicate);
bool choose_outcome(Walk *walk, LLVMValueRef at, unsigned index, LLVMIntPredicate predicate,
                    LLVMValueRef left, LLVMValueRef right);
bool is_exit_test(Walk *walk, LLVMValueRef condition, bool *stays_if);

/* tallies.c */
void find_tallies(Walk *walk);
bool is_content_on_entry(Walk *walk, LLVMValueRef value, LLVMValueRef access);

/* state.c */
bool is_scalar(LLVMTypeRef type);
bool can_be_kept_apart(Walk *walk, LLVMValueRef access);
Form *length_form(Walk *walk, LLVMValueRef call);
Form *state_form(Walk *walk, LLVMValueRef state);
Form *load_form(Walk *walk, LLVMValueRef load);
void note_writer(Walk *walk, LLVMValueRef writer);
void check_guesses(Walk *walk);
bool updates_state(Walk *walk, LLVMValueRef value, LLVMValueRef state);

/* paths.c */

bool is_live_edge(const Stretch *stretch, LLVMBasicBlockRef from, LLVMBasicBlockRef to);

#endif
