#include "analysis/vectorizable.h"

#include "analysis/chain.h"
#include "analysis/counted.h"
#include "analysis/pragma.h"
#include "analysis/target.h"
#include "analysis/traits.h"

bool looks_vectorizable(Context *context, LoopxLoopRef loop) {
  TripCount count;
  if (!is_innermost(context, loop) || !describe_target(context).vector_bytes ||
      (forbidden_changes(loop) & CHANGE_VECTORIZE) || has_call(context, loop) ||
      !find_trip_count(context, loop, &count) || !count.is_only_exit)
    return false;
  ValueList instructions = loop_instructions(context, loop);
  FOR_EACH (instruction, instructions) {
    Induction induction;
    Chain chain;
    if (is_header_phi(loop, instruction) &&
        !find_induction(context, loop, instruction, &induction) &&
        !find_chain(context, loop, instruction, &chain))
      return false;
    if ((LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
        defined_in_loop(loop, access_pointer(instruction)) &&
        !find_induction(context, loop, access_pointer(instruction), &induction))
      return false;
  }
  return true;
}
