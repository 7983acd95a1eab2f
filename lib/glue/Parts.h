// What holds of every function that we cut out of another.
#ifndef LOOPX_GLUE_PARTS_H
#define LOOPX_GLUE_PARTS_H

#include <llvm/IR/Function.h>

inline void describePart(llvm::Function &Part, const llvm::Function &Whole) {
  Part.removeFnAttr(llvm::Attribute::AlwaysInline);
  Part.addFnAttr(llvm::Attribute::NoInline);
  // Code that is placed in a section may run when the ordinary text cannot be reached.
  Part.setSection(Whole.getSection());
  // A tracer must see only the program's calls, and its hooks may not suit our calling convention.
  for (llvm::Attribute Inherited : Whole.getAttributes().getFnAttrs())
    for (const char *Tracer : {"instrument", "xray", "fentry"})
      if (Inherited.isStringAttribute() && Inherited.getKindAsString().contains(Tracer))
        Part.removeFnAttr(Inherited.getKindAsString());
}

#endif
