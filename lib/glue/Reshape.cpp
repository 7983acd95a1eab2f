// Updates of loop info.
#include "loopx/glue/reshape.h"
#include "Handles.h"

#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

void LoopxAddBlockToLoop(LoopxFunctionRef F, LoopxLoopRef L, LLVMBasicBlockRef Block) {
  if (L)
    unwrap(L)->addBasicBlockToLoop(unwrap(Block), F->loops());
}

void LoopxSetLoopHeader(LoopxFunctionRef F, LoopxLoopRef L, LLVMBasicBlockRef Header) {
  unwrap(L)->moveToHeader(unwrap(Header));
  F->dominators().recalculate(F->Function);
  InsertPreheaderForLoop(unwrap(L), &F->dominators(), &F->loops(), nullptr, /*PreserveLCSSA=*/true);
  for (Loop *Each = unwrap(L); Each; Each = Each->getParentLoop())
    formDedicatedExitBlocks(Each, &F->dominators(), &F->loops(), nullptr, /*PreserveLCSSA=*/true);
}
