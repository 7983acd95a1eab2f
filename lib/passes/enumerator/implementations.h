/* A loop's indirect calls on one object, and the functions of the module that they may reach. */
#ifndef LOOPX_PASSES_ENUMERATOR_IMPLEMENTATIONS_H
#define LOOPX_PASSES_ENUMERATOR_IMPLEMENTATIONS_H

#include "analysis/function.h"

enum { MAX_METHODS = 8 };

/* Where a call finds its callee. */
typedef struct {
  LLVMValueRef call;
  enum {
    CALLEE_IS_INVARIANT, /* next(state) */
    CALLEE_IN_OBJECT,    /* e->next(e) */
    CALLEE_IN_TABLE,     /* e->table->next(e), or a virtual call */
  } kind;
  LLVMValueRef key;    /* The callee or the table: what a guard compares. */
  LLVMValueRef holder; /* The invariant pointer that the key is loaded through, or null. */
  /* Where a member or a smart pointer holds the object: its load, and its offset in the holder. */
  LLVMValueRef object_load;
  int64_t object_offset;
  int64_t key_offset; /* In the object. */
  int64_t slot;       /* The callee's offset in the object or the table. */
  bool may_be_absent; /* The key may lie outside an object that has the first key. */
} Method;

typedef struct {
  LLVMValueRef object;
  LIST(Method) methods; /* The first is the one whose result ends the loop. */
  /* A call of that method, if one lies between the last read of the object and the loop; and the
     object that a member held then. */
  LLVMValueRef entry_step, entry_object;
} Enumerator;

/* For each method, or null where it stays indirect. */
typedef struct {
  LLVMValueRef functions[MAX_METHODS];
  LLVMValueRef keys[MAX_METHODS];
  unsigned size;
} Implementation;

typedef LIST(Implementation) ImplementationList;

/* The indirect call whose result the terminator branches on, or null. */
LLVMValueRef deciding_call(LLVMValueRef terminator);

bool find_enumerator(Context *context, LoopxLoopRef loop, Enumerator *enumerator);

/* Candidates only: each is tested for at run time. In the module's order. */
ImplementationList find_implementations(Context *context, const Enumerator *enumerator,
                                        unsigned max_size);

#endif
