#include "passes/enumerator/implementations.h"

#include "analysis/counted.h"
#include "emit/build.h"
#include "loopx/glue/calls.h"

enum { MAX_DEPTH = 4, MAX_CANDIDATES = 64, MAX_TABLE_BYTES = 2048 };

static bool is_pointer_load(LLVMValueRef value) {
  return LLVMIsALoadInst(value) && SAFE(is_plain_access(value));
}

static bool find_holder(Context *context, LoopxLoopRef loop, Method *method) {
  method->holder =
      LoopxStripOffsets(context->layout, access_pointer(method->key), &method->key_offset);
  if (!defined_in_loop(loop, method->holder))
    return true;
  if (!is_pointer_load(method->holder))
    return false;
  method->object_load = method->holder;
  method->holder = LoopxStripOffsets(context->layout, access_pointer(method->object_load),
                                     &method->object_offset);
  return !defined_in_loop(loop, method->holder);
}

static bool read_method(Context *context, LoopxLoopRef loop, LLVMValueRef call, Method *method,
                        LLVMValueRef *object) {
  if (!is_call_site(call) || LLVMIsAConstant(LLVMGetCalledValue(call)) ||
      LLVMIsAInlineAsm(LLVMGetCalledValue(call)) || UNSAFE(LLVMGetNumOperandBundles(call)) ||
      !LLVMGetNumArgOperands(call) ||
      LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, 0))) != LLVMPointerTypeKind)
    return false;
  int64_t offset;
  LLVMValueRef callee = LLVMGetCalledValue(call);
  *object = LoopxStripOffsets(context->layout, LLVMGetOperand(call, 0), &offset);
  *method = (Method){.call = call, .key = callee};
  if (!defined_in_loop(loop, callee))
    return !defined_in_loop(loop, *object);
  if (!is_pointer_load(callee))
    return false;
  LLVMValueRef base = LoopxStripOffsets(context->layout, access_pointer(callee), &method->slot);
  bool is_object = !defined_in_loop(loop, base) || (base == *object && is_pointer_load(base));
  method->kind = is_object ? CALLEE_IN_OBJECT : CALLEE_IN_TABLE;
  method->key = method->kind == CALLEE_IN_TABLE ? base : callee;
  if (!is_pointer_load(method->key))
    return false;
  if (!find_holder(context, loop, method))
    return false;
  /* `it->next(it->state)` passes another pointer than the one that holds the methods. */
  *object = method->holder;
  return true;
}

static LLVMValueRef call_behind(LLVMValueRef condition, unsigned depth) {
  if (depth == MAX_DEPTH || !LLVMIsAInstruction(condition) || LLVMIsALoadInst(condition) ||
      LLVMIsAPHINode(condition))
    return NULL;
  if (is_call_site(condition))
    return LLVMIsAFunction(LLVMGetCalledValue(condition)) ? NULL : condition;
  LLVMValueRef call = NULL;
  for (int i = 0; !call && i < LLVMGetNumOperands(condition); i++)
    call = call_behind(LLVMGetOperand(condition, i), depth + 1);
  return call;
}

LLVMValueRef deciding_call(LLVMValueRef terminator) {
  return LLVMIsABranchInst(terminator) || LLVMIsASwitchInst(terminator)
             ? call_behind(LLVMGetOperand(terminator, 0), 0)
             : NULL;
}

/* The struct whose field the key is, by its tag for alias analysis, and where it starts; or null.
 */
static LLVMValueRef struct_of(Context *context, const Method *method, int64_t *start) {
  enum { OUTER_TYPE, FIELD_TYPE, OFFSET, PARTS };
  LLVMValueRef parts[PARTS],
      tag = LLVMGetMetadata(method->key,
                            LLVMGetMDKindIDInContext(context->llvm, "tbaa", strlen("tbaa")));
  if (!tag || LLVMGetMDNodeNumOperands(tag) != PARTS)
    return NULL;
  LLVMGetMDNodeOperands(tag, parts);
  if (parts[OUTER_TYPE] == parts[FIELD_TYPE] || !get_constant(parts[OFFSET], start))
    return NULL;
  *start = method->key_offset - *start;
  return parts[OUTER_TYPE];
}

/* A method that is reached through a cast may belong only to larger objects.  */
static bool comes_with(Context *context, const Method *method, const Method *first) {
  if (MIN(first->key_offset, 0) <= method->key_offset &&
      method->key_offset <= MAX(first->key_offset, 0))
    return true;
  int64_t start, first_start;
  LLVMValueRef type = struct_of(context, method, &start),
               first_type = struct_of(context, first, &first_start);
  return SAFE(type && type == first_type && start == first_start);
}

static void find_absent_methods(Context *context, Enumerator *enumerator) {
  const Method *first = NULL;
  for (unsigned i = 0; i < enumerator->methods.count; i++) {
    Method *method = &enumerator->methods.items[i];
    if (!method->holder)
      continue;
    first = first ? first : method;
    method->may_be_absent = !comes_with(context, method, first);
  }
}

bool find_enumerator(Context *context, LoopxLoopRef loop, Enumerator *enumerator) {
  *enumerator = (Enumerator){0};
  Method method;
  BlockList exiting = exiting_blocks(context, loop);
  FOR_EACH (block, exiting) {
    LLVMValueRef call = deciding_call(LLVMGetBasicBlockTerminator(block));
    if (call && defined_in_loop(loop, call) &&
        read_method(context, loop, call, &method, &enumerator->object)) {
      LIST_PUSH(context->arena, enumerator->methods, method);
      break;
    }
  }
  if (!enumerator->methods.count)
    return false;
  ValueList instructions = loop_instructions(context, loop);
  LLVMValueRef object;
  FOR_EACH (call, instructions)
    if (call != enumerator->methods.items[0].call && enumerator->methods.count < MAX_METHODS &&
        read_method(context, loop, call, &method, &object) && object == enumerator->object &&
        method.object_offset == enumerator->methods.items[0].object_offset &&
        !method.object_load == !enumerator->methods.items[0].object_load)
      LIST_PUSH(context->arena, enumerator->methods, method);
  find_absent_methods(context, enumerator);
  return true;
}

/* A function that a method may reach. Those of one implementation share a home: the table that
   lists them, the object that they are stored in, or the call that passes them on. */
typedef struct {
  LLVMValueRef function, key, home;
} Candidate;

typedef struct {
  Context *context;
  const Method *method;
  LLVMValueRef function;
  LIST(Candidate) found;
} Search;

static void add_candidate(Search *search, LLVMValueRef key, LLVMValueRef home) {
  if (search->found.count < MAX_CANDIDATES)
    LIST_PUSH(search->context->arena, search->found, (Candidate){search->function, key, home});
}

/* A table is a variable, or an element of an array, or follows its class's data as in C++. */
static bool may_start_table(Context *context, LLVMValueRef content, int64_t offset) {
  LLVMTypeRef type = LLVMTypeOf(content);
  if (LLVMGetTypeKind(type) == LLVMArrayTypeKind &&
      LLVMGetTypeKind(LLVMGetElementType(type)) != LLVMPointerTypeKind)
    return offset % LLVMABISizeOfType(context->layout, LLVMGetElementType(type)) == 0;
  return !offset || !LLVMIsAFunction(LoopxReadConstantPointer(
                        context->layout, content, offset - LLVMPointerSize(context->layout)));
}
static void search_variable(Search *search, LLVMValueRef variable) {
  Context *context = search->context;
  LLVMValueRef table = LLVMGetInitializer(variable);
  int64_t size = (int64_t)LLVMABISizeOfType(context->layout, LLVMTypeOf(table)),
          word = LLVMPointerSize(context->layout);
  const Method *method = search->method;
  if (method->kind == CALLEE_IS_INVARIANT) {
    add_candidate(search, search->function, variable);
    return;
  }
  for (int64_t start = 0; method->slot <= MIN(size, MAX_TABLE_BYTES) - word - start;
       start += word) {
    if (LoopxReadConstantPointer(context->layout, table, start + method->slot) !=
            search->function ||
        !may_start_table(context, table, start))
      continue;
    LLVMValueRef offset = constant_i64(context, start);
    LLVMValueRef address =
        LLVMConstInBoundsGEP2(LLVMInt8TypeInContext(context->llvm), variable, &offset, 1);
    if (method->kind == CALLEE_IN_OBJECT)
      add_candidate(search, search->function, address);
    else if (SAFE(LLVMIsGlobalConstant(variable)) && SAFE(LoopxHasFinalInitializer(variable)))
      add_candidate(search, address, address);
  }
}

static void search_users(Search *search, LLVMValueRef value, unsigned depth) {
  const Method *method = search->method;
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    int64_t offset;
    if (LLVMIsAGlobalVariable(user)) {
      search_variable(search, user);
    } else if (LLVMIsAConstant(user)) {
      if (depth < MAX_DEPTH && !LLVMIsAGlobalValue(user))
        search_users(search, user, depth + 1);
    } else if (method->kind == CALLEE_IN_TABLE) {
      continue;
    } else if (LLVMIsAStoreInst(user)) {
      LLVMValueRef base = LoopxStripOffsets(search->context->layout, access_pointer(user), &offset);
      if (method->kind == CALLEE_IS_INVARIANT || depth || offset >= method->slot)
        add_candidate(search, search->function, base);
    } else if (!is_call_site(user) || LLVMGetCalledValue(user) != value) {
      add_candidate(search, search->function, user);
    }
  }
}

static Search find_candidates(Context *context, const Method *method, unsigned max_size) {
  Search search = {.context = context, .method = method};
  for (LLVMValueRef function = LLVMGetFirstFunction(context->module); function;
       function = LLVMGetNextFunction(function)) {
    if (UNSAFE(LLVMGlobalGetValueType(function) != LLVMGetCalledFunctionType(method->call)) ||
        LLVMGetFunctionCallConv(function) != LLVMGetInstructionCallConv(method->call) ||
        function == LoopxGetFunctionValue(context->original) || LLVMIsDeclaration(function) ||
        method->slot < 0)
      continue;
    unsigned before = search.found.count;
    search.function = function;
    search_users(&search, function, 0);
    if (search.found.count > before &&
        (LLVMCountBasicBlocks(function) > max_size || function_size(function) > max_size ||
         has_attribute(function, "noinline") ||
         UNSAFE(!LoopxCanInline(context->function, function)) ||
         UNSAFE(!LoopxIsInlineViable(function))))
      search.found.count = before;
  }
  return search;
}

/* The candidate from that home; failing that, the only one there is. */
static const Candidate *pick(const Search *search, const Candidate *lead) {
  const Candidate *only = NULL;
  bool is_unique = search->method->kind != CALLEE_IN_TABLE;
  for (unsigned i = 0; i < search->found.count; i++) {
    const Candidate *candidate = &search->found.items[i];
    if (candidate->function == lead->function)
      continue;
    if (candidate->home == lead->home)
      return candidate;
    is_unique &= !only || only->function == candidate->function;
    only = candidate;
  }
  return is_unique ? only : NULL;
}

/* Another class may have a method like the first in the same slot, but hardly all of them. */
static bool fits_all(Context *context, const Enumerator *enumerator, const Candidate *lead) {
  const Method *first = &enumerator->methods.items[0];
  int64_t start;
  LLVMValueRef table = LoopxStripOffsets(context->layout, lead->key, &start);
  FOR_EACH (method, enumerator->methods) {
    if (first->kind != CALLEE_IN_TABLE || method.kind != CALLEE_IN_TABLE ||
        method.key_offset != first->key_offset)
      continue;
    LLVMValueRef entry =
        LoopxReadConstantPointer(context->layout, LLVMGetInitializer(table), start + method.slot);
    if (!LLVMIsAFunction(entry) ||
        LLVMGlobalGetValueType(entry) != LLVMGetCalledFunctionType(method.call))
      return false;
  }
  return true;
}

ImplementationList find_implementations(Context *context, const Enumerator *enumerator,
                                        unsigned max_size) {
  Search searches[MAX_METHODS] = {0};
  for (unsigned i = 0; i < enumerator->methods.count; i++)
    searches[i] = find_candidates(context, &enumerator->methods.items[i], max_size);
  ImplementationList implementations = {0};
  const Method *first = &enumerator->methods.items[0];
  FOR_EACH (lead, searches[0].found) {
    Implementation implementation = {0};
    FOR_EACH (method, enumerator->methods) {
      bool is_lead =
          method.kind == first->kind && method.slot == first->slot &&
          method.key_offset == first->key_offset && (method.holder || method.key == first->key) &&
          LLVMGetCalledFunctionType(method.call) == LLVMGetCalledFunctionType(first->call);
      const Candidate *candidate = is_lead ? &lead : pick(&searches[method_index], &lead);
      if (!candidate)
        continue;
      implementation.functions[method_index] = candidate->function;
      implementation.keys[method_index] = candidate->key;
      implementation.size += function_size(candidate->function);
    }
    bool is_new = fits_all(context, enumerator, &lead);
    FOR_EACH (other, implementations)
      is_new &= memcmp(other.keys, implementation.keys, sizeof other.keys) != 0;
    if (is_new)
      LIST_PUSH(context->arena, implementations, implementation);
  }
  return implementations;
}
