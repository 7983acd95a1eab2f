/* loopx-search: skips, with vectors, the iterations that neither leave a loop nor do anything.

     opt -load-pass-plugin=libloopx.so -passes='sroa,loopx-search<prefix=8>' */
#include "passes/search/search.h"

#include "analysis/cold.h"
#include "analysis/counted.h"
#include "analysis/pragma.h"
#include "emit/widen.h"
#include "loopx/glue/facts.h"
#include "passes/pass.h"
#include "support/decision.h"

#include <stdlib.h>

enum { PREFIX };
enum { LEAST_TRIPS = 48, MAX_LOOP_SIZE = 80, MAX_SMALL_LOOP_SIZE = 24, SCAN_SIZE = 60 };

/* Searches are many, so without a profile those behind several conditions are left out. */
static const double LEAST_FREQUENCY = 0.1;

/* Vector instructions for one vector of steps. */
static unsigned vector_cost(const Search *search) {
  unsigned cost = search->streams.count, register_bits = 8 * search->target.vector_bytes;
  FOR_EACH (operation, search->operations) {
    uint64_t bits = LLVMSizeOfTypeInBits(search->context->layout, LLVMTypeOf(operation));
    for (unsigned i = 0; LLVMIsAInstruction(operation) && i < count_inputs(operation); i++)
      bits = MAX(bits, LLVMSizeOfTypeInBits(search->context->layout,
                                            LLVMTypeOf(LLVMGetOperand(operation, i))));
    LLVMOpcode opcode = opcode_of(operation);
    bool divides = opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem ||
                   opcode == LLVMSRem || opcode == LLVMFRem;
    unsigned registers = (unsigned)((bits * search->lanes + register_bits - 1) / register_bits);
    cost += divides ? search->lanes : registers;
  }
  return search->is_proved || search->streams.count == 1 ? cost + 2 : 2 * cost + 4;
}

static bool exits_on_data(Search *search) {
  FOR_EACH (test, search->tests) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(test.block);
    for (unsigned i = 0; test.kind == TEST_LANES && i < LLVMGetNumSuccessors(branch); i++)
      if (!LoopxLoopContainsBlock(search->loop, LLVMGetSuccessor(branch, i)))
        return true;
  }
  return false;
}

/* The share of iterations that are not quiet, by the profile or by LLVM's estimate. */
static double event_share(const Search *search) {
  LoopxFunctionRef function = search->context->function;
  double events = 0;
  FOR_EACH (block, search->quiet_blocks) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
      LLVMBasicBlockRef successor = LLVMGetSuccessor(branch, i);
      if (!stays_quiet(search, block, successor) && LoopxLoopContainsBlock(search->loop, successor))
        events += LoopxGetBlockFrequency(function, successor);
    }
  }
  return events / LoopxGetBlockFrequency(function, search->header);
}

/* Events that only store or compute are for a vectoriser, which is faster when they are frequent.
 */
static bool events_block_vectorising(const Search *search) {
  if (!LoopxGetLoopExiting(search->loop) || !is_innermost(search->context, search->loop))
    return true;
  FOR_EACH (instruction, search->instructions)
    if (LLVMIsACallInst(instruction) && !is_widenable(instruction) && !is_annotation(instruction))
      return true;
  return false;
}

static bool stays_while(const Test *test, LLVMIntPredicate predicate) {
  return LLVMIsAICmpInst(test->condition) &&
         LLVMGetICmpPredicate(test->condition) ==
             (test->stays_if ? predicate : inverse_predicate(predicate));
}

/* As in `while (*p == ' ') p++`. */
static bool skips_padding(const Search *search) {
  const Test *test = &search->tests.items[0];
  return search->tests.count == 1 && stays_while(test, LLVMIntEQ) &&
         LLVMIsAConstant(LLVMGetOperand(test->condition, 1));
}

static bool leads_to_event(const Search *search, const Test *test) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(test->block);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
    LLVMBasicBlockRef successor = LLVMGetSuccessor(branch, i);
    if (!stays_quiet(search, test->block, successor) &&
        LoopxLoopContainsBlock(search->loop, successor))
      return true;
  }
  return false;
}

/* Without a profile, the test must look like a search: for a key, or, if the event is small, for
   an element past a bound, a set flag or a word of a bitmap. Most pointers tested are in use. */
static bool may_be_rare(Search *search, const Test *test) {
  LLVMValueRef condition = test->condition;
  if (LLVMIsASwitchInst(condition))
    return stays_quiet(search, test->block, LLVMGetSwitchDefaultDest(condition));
  if (test->kind != TEST_LANES || !LLVMIsACmpInst(condition) ||
      LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(condition, 0))) == LLVMPointerTypeKind)
    return false;
  bool tests_zero = LLVMIsAICmpInst(condition) && LLVMIsNull(LLVMGetOperand(condition, 1));
  if (stays_while(test, LLVMIntNE))
    return !tests_zero;
  unsigned bits = integer_bits(LLVMTypeOf(LLVMGetOperand(condition, 0)));
  if (stays_while(test, LLVMIntEQ) && bits != 8 && bits != 64)
    return false;
  return is_innermost(search->context, search->loop) && search->streams.count == 1 &&
         loop_size(search->context, search->loop) <= MAX_SMALL_LOOP_SIZE;
}

static const char *why_events_do_not_pay(Search *search) {
  double share = event_share(search);
  if (share < 1.0 / WORTHWHILE_SKIP)
    return NULL;
  if (LoopxGetBlockCount(search->context->function, search->header) >= 0)
    return "the profile says that its condition is often true";
  /* Events that write nothing only test further, as in a search for several elements in a row. */
  if (!search->last_write && is_innermost(search->context, search->loop) &&
      !LoopxGetLoopExiting(search->loop))
    return NULL;
  bool is_rare = events_block_vectorising(search) && share < 0.7;
  FOR_EACH (test, search->tests)
    is_rare &= !leads_to_event(search, &test) || may_be_rare(search, &test);
  return is_rare ? NULL : "nothing says that its condition is rarely true";
}

/* Plain loads need less set-up, so they pay sooner; sooner still where the scalar tests are slow.
   A step may look two iterations back. */
static unsigned choose_prefix(const Search *search) {
  long given = search->context->parameters[PREFIX];
  if (given)
    return (unsigned)MAX(given, 2);
  unsigned steps = !search->is_proved || search->has_work ? 16 : search->streams.count > 1 ? 4 : 8;
  return MAX(steps / search->copies, 1);
}

/* A search of a small table ends within it, whether or not a test says so. */
static uint64_t most_elements(const Search *search, const Stream *stream) {
  uint64_t size = stream->object_size;
  if (!search->is_proved && !LLVMIsAGlobalVariable(LoopxGetReadableObject(
                                search->context->function, access_pointer(stream->load), &size)))
    size = 0;
  return size ? size / (uint64_t)llabs(stream->step) : UINT64_MAX;
}

/* As in `while (a[i] < pivot) i++`: the inner step of a partition, a merge or a walk along sorted
   keys, which the loop round it repeats every few elements. */
static bool advances_cursor(const Search *search) {
  LLVMValueRef condition = search->tests.items[0].condition;
  return LoopxGetParentLoop(search->loop) && search->tests.count == 1 &&
         LLVMIsACmpInst(condition) && !LLVMIsAConstant(LLVMGetOperand(condition, 1)) &&
         !stays_while(&search->tests.items[0], LLVMIntEQ) &&
         !stays_while(&search->tests.items[0], LLVMIntNE);
}

static const char *why_it_does_not_pay(Search *search) {
  Context *context = search->context;
  LoopxFunctionRef function = context->function;
  unsigned scalar_cost = search->lanes * (search->operations.count + search->streams.count + 2);
  if ((search->lanes < 4 && !search->is_proved) || 2 * vector_cost(search) > scalar_cost)
    return "its tests would be little faster in vectors";
  uint64_t trips = LoopxGetMaxBackedgeCount(function, search->loop);
  FOR_EACH (stream, search->streams)
    trips = MIN(trips, most_elements(search, &stream));
  if (trips < LEAST_TRIPS / search->copies)
    return "it is too short to search with vectors";
  if (loop_size(context, search->loop) > MAX_LOOP_SIZE)
    return "it is too large to copy for a search";
  int64_t iterations = LoopxGetBlockCount(function, search->header);
  if (is_cold(context, search->loop) ||
      (iterations < 0 && LoopxGetBlockFrequency(function, search->preheader) < LEAST_FREQUENCY))
    return "it is on a cold path";
  if (iterations < 0 && skips_padding(search))
    return "a run of one constant is usually short";
  if (iterations < 0 && advances_cursor(search))
    return "a step along ordered keys is usually short";
  if (iterations >= 0 &&
      iterations / choose_prefix(search) < LoopxGetBlockCount(function, search->preheader))
    return "the profile says that it ends within a few iterations";
  const char *why = search->has_events      ? why_events_do_not_pay(search)
                    : exits_on_data(search) ? NULL
                                            : "it has no early exit";
  return !why && is_minor(context, search->loop) ? "little of its function's time is in it" : why;
}

static bool run_on_loop(Context *context, LoopxLoopRef loop) {
  if (LoopxCountLoopBlocks(loop) > MAX_LOOP_SIZE)
    return decline(context, loop, REASON_NO_MATCH, NULL, "it is too large for a search");
  Search search;
  if (!match_search(context, loop, &search))
    return false;
  const char *why = context->weigh_cost ? why_it_does_not_pay(&search) : NULL;
  if (why)
    return decline(context, loop, LoopxGetLoopExiting(loop) ? REASON_NO_MATCH : REASON_NO_GAIN,
                   NULL, "%s", why);
  if (!pragmas_allow(context, loop, CHANGE_VECTORIZE))
    return false;
  unsigned growth = SCAN_SIZE + 4 * search.operations.count +
                    (search.has_work ? 2 : 1) * loop_size(context, loop);
  if (!decide(context, loop, growth, "%s %u elements at a time, with %s loads",
              search.has_work     ? "split from its work a search of"
              : search.has_events ? "skips ahead"
                                  : "searches",
              search.lanes, search.is_proved ? "plain" : "aligned"))
    return false;
  rewrite_search(&search, choose_prefix(&search));
  return true;
}

const Pass search_pass = {
    .name = "loopx-search",
    .parameters = {[PREFIX] = {"prefix", 0, 1024, 0}},
    .run_on_loop = run_on_loop,
    .order = INNER_FIRST,
    .clean_up = SEARCH_CLEAN_UP,
};
