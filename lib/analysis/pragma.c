#include "analysis/pragma.h"

#include "loopx/glue/loops.h"
#include "support/decision.h"

static bool option_is(LoopxLoopRef loop, const char *name, int64_t expected) {
  int64_t value;
  return LoopxGetLoopOption(loop, name, &value) && value == expected;
}

unsigned forbidden_changes(LoopxLoopRef loop) {
  static const struct {
    const char *name;
    int64_t value;
    unsigned changes;
  } options[] = {
      {"llvm.loop.disable_nonforced", 1, ~0U},
      {"llvm.loop.unroll.disable", 1, CHANGE_UNROLL | CHANGE_JAM | CHANGE_INTERLEAVE},
      {"llvm.loop.unroll.count", 1, CHANGE_UNROLL | CHANGE_JAM | CHANGE_INTERLEAVE},
      {"llvm.loop.unroll_and_jam.disable", 1, CHANGE_JAM},
      {"llvm.loop.vectorize.enable", 0, CHANGE_VECTORIZE},
      {"llvm.loop.vectorize.width", 1, CHANGE_VECTORIZE},
      {"llvm.loop.isvectorized", 1, CHANGE_VECTORIZE},
      {"llvm.loop.interleave.count", 1, CHANGE_INTERLEAVE},
      {"llvm.loop.distribute.enable", 0, CHANGE_DISTRIBUTE},
      {"llvm.licm.disable", 1, CHANGE_HOIST},
  };
  unsigned changes = 0;
  for (unsigned i = 0; i < COUNT_OF(options); i++)
    if (option_is(loop, options[i].name, options[i].value))
      changes |= options[i].changes;
  return changes;
}

bool pragmas_allow(Context *context, LoopxLoopRef loop, unsigned changes) {
  return !(forbidden_changes(loop) & changes) ||
         decline(context, loop, REASON_LIMIT, NULL, "a pragma or compiler flag forbids it");
}

bool is_done(LoopxLoopRef loop) { return option_is(loop, LOOPX_DONE_MARK, 1); }
