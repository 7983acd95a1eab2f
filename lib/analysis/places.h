/* Accesses at constant distances from one pointer, such as the fields of an object. */
#ifndef LOOPX_ANALYSIS_PLACES_H
#define LOOPX_ANALYSIS_PLACES_H

#include "analysis/ir.h"

typedef enum { PLACES_UNRELATED, PLACES_APART, PLACES_OVERLAP, PLACES_SAME } Relation;

/* `other` may be any instruction. PLACES_SAME also means that the types are the same. */
Relation relate_places(Context *context, LLVMValueRef other, LLVMValueRef access);

/* Whether the writer may change what the load reads. The load's address must not vary. */
bool may_overwrite(Context *context, LLVMValueRef writer, LLVMValueRef load);

#endif
