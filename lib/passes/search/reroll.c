/* Searches that were unrolled by hand, as libstdc++'s `std::find` is. If the tests are several
   copies of one group, each an element further on, a step is one copy rather than an iteration. */
#include "analysis/distance.h"
#include "emit/widen.h"
#include "passes/search/search.h"

#include <stdlib.h>

enum { MAX_COPIES = 16, MAX_DEPTH = 6 };

typedef struct {
  Search *search;
  LIST(Test) tests;                  /* Those on lanes. */
  unsigned tests_each, streams_each; /* In one copy. */
  int64_t element_step;
} Copies;

static unsigned count_tests_before(const Copies *copies, const Stream *stream) {
  unsigned count = 0;
  FOR_EACH (test, copies->tests)
    count += test.order < stream->order;
  return count;
}

static bool is_stream_copy(const Copies *copies, unsigned index) {

  const Stream *stream = &copies->search->streams.items[index];
  const Stream *first = &copies->search->streams.items[index % copies->streams_each];
  unsigned copy = index / copies->streams_each;

  int64_t distance = 0;
  return stream->step == copies->search->streams.items[0].step &&
         LLVMTypeOf(stream->load) == LLVMTypeOf(first->load) &&
         is_on_spine(copies->search, stream->load) &&
         find_constant_distance(copies->search->context, access_pointer(first->load),
                                access_pointer(stream->load), &distance) &&
         SAFE(distance == copy * copies->element_step) &&
         SAFE(count_tests_before(copies, stream) ==
              copy * copies->tests_each + count_tests_before(copies, first));
}

static bool is_load_copy(const Copies *copies, LLVMValueRef load, LLVMValueRef first,
                         unsigned copy) {
  const Search *search = copies->search;
  for (unsigned i = 0; i < copies->streams_each; i++)
    if (search->streams.items[i].load == map_get(&search->stream_loads, first))
      return search->streams.items[copy * copies->streams_each + i].load ==
             map_get(&search->stream_loads, load);
  return false;
}

/* With `inverted`, the value must be the opposite comparison. */
static bool is_value_copy(const Copies *copies, LLVMValueRef value, LLVMValueRef first,
                          unsigned copy, bool inverted, unsigned depth) {
  FormKind kind = form_of(copies->search, first).kind;
  LLVMOpcode opcode = opcode_of(first);
  if (inverted && (opcode != LLVMICmp || kind != FORM_LANES))
    return false;
  if (kind != FORM_LANES)
    return kind == FORM_UNIFORM && value == first;
  if (opcode == LLVMLoad)
    return is_load_copy(copies, value, first, copy);
  bool matches = inverted
                     ? LLVMIsAICmpInst(value) && inverse_predicate(LLVMGetICmpPredicate(value)) ==
                                                     LLVMGetICmpPredicate(first)
                     : is_widenable(first) && is_same_operation(first, value);
  if (!matches || depth == MAX_DEPTH)
    return false;
  for (unsigned i = 0; i < count_inputs(first); i++)
    if (!is_value_copy(copies, LLVMGetOperand(value, i), LLVMGetOperand(first, i), copy, false,
                       depth + 1))
      return false;
  return true;
}

static bool are_copies(const Copies *copies) {
  const Search *search = copies->search;
  for (unsigned i = 0; i < search->streams.count; i++)
    if (!is_stream_copy(copies, i))
      return false;
  FOR_EACH (test, copies->tests) {
    const Test *first = &copies->tests.items[test_index % copies->tests_each];
    if (!map_get(&search->on_spine, test.block) || LLVMIsASwitchInst(first->condition) ||
        UNSAFE(!is_value_copy(copies, test.condition, first->condition,
                              test_index / copies->tests_each, test.stays_if != first->stays_if,
                              0)))
      return false;
  }
  return true;
}

void reroll(Search *search) {
  const Stream *first = &search->streams.items[0];
  int64_t size = (int64_t)LLVMStoreSizeOfType(search->context->layout, LLVMTypeOf(first->load));
  if (search->has_events || search->has_work || search->looks_back || first->step % size ||
      first->step / size > MAX_COPIES || first->step / size < -MAX_COPIES)
    return;
  unsigned count = (unsigned)llabs(first->step / size);
  Copies copies = {search, .element_step = first->step / count};
  FOR_EACH (test, search->tests)
    if (test.kind == TEST_LANES)
      LIST_PUSH(search->context->arena, copies.tests, test);
  copies.tests_each = copies.tests.count / count;
  copies.streams_each = search->streams.count / count;
  if (count == 1 || !copies.tests_each || copies.tests.count % count ||
      search->streams.count % count || !are_copies(&copies))
    return;

  search->copies = count;
  search->operations.count /= count;
  search->streams.count = copies.streams_each;
  for (unsigned i = 0; i < search->streams.count; i++)
    search->streams.items[i].step = copies.element_step;
  for (unsigned i = search->tests.count, left = copies.tests.count; left > copies.tests_each;)
    if (search->tests.items[--i].kind == TEST_LANES) {
      LIST_REMOVE(search->tests, i);
      left--;
    }
}
