#include "passes/enumerator/inline.h"

#include "analysis/freeing.h"
#include "analysis/places.h"
#include "emit/body.h"
#include "emit/build.h"
#include "emit/hoist.h"
#include "loopx/glue/calls.h"
#include "version/copies.h"

/* A call that has become `key == expected ? inlined body : the indirect call`. */
typedef struct {
  unsigned test, indirect_call; /* Watches. */
} Site;

typedef struct {
  unsigned header; /* A watch. */
  LIST(Site) sites;
  LIST(unsigned) loads; /* Watches on those of the keys and their objects. */
  bool keys_stay;
} Version;

static LLVMValueRef build_field(Context *context, LLVMValueRef base, int64_t offset,
                                LLVMValueRef model) {
  LLVMValueRef address = build_offset(context, base, constant_i64(context, offset));
  LLVMValueRef field = LLVMBuildLoad2(context->builder, LLVMTypeOf(model), address, "");
  LLVMSetAlignment(field, LLVMGetAlignment(model));
  return field;
}

static LLVMValueRef build_object(Context *context, const Method *method) {
  return method->object_load
             ? build_field(context, method->holder, method->object_offset, method->object_load)
             : method->holder;
}

static LLVMValueRef build_key(Context *context, const Method *method) {
  return method->holder
             ? build_field(context, build_object(context, method), method->key_offset, method->key)
             : method->key;
}

static void require_equal(Context *context, LLVMValueRef value, LLVMValueRef expected,
                          LLVMBasicBlockRef otherwise) {
  LLVMValueRef matches = LLVMBuildICmp(context->builder, LLVMIntEQ, value, expected, "");
  LLVMBasicBlockRef next = new_block(context, "matches");
  PRECAUTION(matches = LLVMBuildFreeze(context->builder, matches, ""));
  LLVMBuildCondBr(context->builder, matches, next, otherwise);
  build_at_end(context, next);
}

/* A step may have freed the object, or taken it from its member. Only its callee can be tested
   then, which tells whether it has. */
static bool test_step(Context *context, const Enumerator *enumerator, LLVMValueRef function,
                      LLVMBasicBlockRef otherwise) {
  const Method *first = &enumerator->methods.items[0];
  PRECAUTION(
      require_equal(context, LLVMGetCalledValue(enumerator->entry_step), function, otherwise));
  if (UNSAFE(may_free(function)))
    return false;
  if (enumerator->entry_object)
    PRECAUTION(
        require_equal(context, build_object(context, first), enumerator->entry_object, otherwise));
  return true;
}

/* The object's other methods are read only once the first has told its type. False if some key
   cannot be read here, so that all must be tested at each call. */
static bool test_for(Context *context, const Enumerator *enumerator,
                     const Implementation *implementation, LLVMBasicBlockRef otherwise) {
  if (enumerator->entry_step &&
      !test_step(context, enumerator, implementation->functions[0], otherwise))
    return false;
  bool tests_all = true;
  FOR_EACH (method, enumerator->methods) {
    if (!implementation->functions[method_index])
      continue;
    if (method.may_be_absent)
      tests_all = false;
    else
      require_equal(context, build_key(context, &method), implementation->keys[method_index],
                    otherwise);
  }
  return tests_all;
}

static Site inline_method(Context *context, LLVMValueRef call, LLVMValueRef key,
                          LLVMValueRef expected, LLVMValueRef function) {
  build_before(context, call);
  LLVMValueRef test = LLVMBuildICmp(context->builder, LLVMIntEQ, key, expected, "");
  LoopxInlineCall(LoopxPromoteCall(call, function, test));
  return (Site){LoopxWatchValue(context->function, test), LoopxWatchValue(context->function, call)};
}

static LoopxLoopRef loop_of(Context *context, const Version *version) {
  LLVMValueRef header = LoopxGetWatchedValue(context->function, version->header);
  LoopxLoopRef loop =
      header ? LoopxGetLoopFor(context->function, LLVMValueAsBasicBlock(header)) : NULL;
  return loop && LoopxGetLoopHeader(loop) == LLVMValueAsBasicBlock(header) ? loop : NULL;
}

static bool is_undisturbed(Context *context, LoopxLoopRef loop, ValueList writers,
                           LLVMValueRef value) {
  int64_t offset;
  for (; defined_in_loop(loop, value);
       value = LoopxStripOffsets(context->layout, access_pointer(value), &offset)) {
    if (!LLVMIsALoadInst(value))
      return false;
    FOR_EACH (writer, writers)
      if (UNSAFE(may_overwrite(context, writer, value)))
        return false;
  }
  return true;
}

/* By induction: while the keys are as the guard found them, the indirect calls do not run. */
static bool keys_stay(Context *context, const Version *version) {
  LoopxLoopRef loop = loop_of(context, version);
  if (!loop)
    return false;
  /* A load that has gone may have given way to what the loop itself stores. */
  FOR_EACH (load, version->loads)
    if (UNSAFE(!LoopxGetWatchedValue(context->function, load)))
      return false;
  ValueList writers = {0}, instructions = loop_instructions(context, loop);
  FOR_EACH (instruction, instructions) {
    bool is_spare = false;
    FOR_EACH (site, version->sites)
      is_spare |= instruction == LoopxGetWatchedValue(context->function, site.indirect_call);
    if (!is_spare && !is_annotation(instruction) && LoopxMayWriteMemory(instruction))
      LIST_PUSH(context->arena, writers, instruction);
  }
  FOR_EACH (site, version->sites) {
    LLVMValueRef test = LoopxGetWatchedValue(context->function, site.test);
    if (test && !is_undisturbed(context, loop, writers, LLVMGetOperand(test, 0)))
      return false;
  }
  return true;
}

static void drop_tests(Context *context, const Version *version) {
  FOR_EACH (site, version->sites) {
    LLVMValueRef test = LoopxGetWatchedValue(context->function, site.test);
    if (test)
      fold_branch(context, LLVMGetUser(LLVMGetFirstUse(test)), 0);
  }
}

static void settle(Context *context, const Version *version) {
  LoopxLoopRef loop = loop_of(context, version);
  if (loop && LoopxIsLoopSimplified(loop)) {
    Invariants invariants = find_invariants(context, loop, false);
    hoist_invariants(context, loop, &invariants);
    refresh_function(context, "early-cse");
    loop = loop_of(context, version);
  }
  if (loop && LoopxIsLoopSimplified(loop)) {
    peel_flags(context, loop);
    refresh_function(context, NULL);
  }
}

static unsigned watch_copy(Context *context, LoopxValueMapRef map, LLVMValueRef original) {
  return LoopxWatchValue(context->function, LoopxGetMappedValue(map, original));
}

void emit_implementations(Context *context, LoopxLoopRef loop, const Enumerator *enumerator,
                          ImplementationList implementations) {
  LIST(Version) versions = {0};
  LIST(LoopxValueMapRef) maps = {0};
  LIST(bool) is_tested = {0};
  Guard guard = guard_begin(context, loop);
  FOR_EACH (implementation, implementations) {
    LLVMBasicBlockRef otherwise = new_block(context, "otherwise");
    LIST_PUSH(context->arena, is_tested, test_for(context, enumerator, &implementation, otherwise));
    LIST_PUSH(context->arena, maps, enter_copy(&guard));
    build_at_end(context, otherwise);
  }
  enter_fallback(&guard);
  FOR_EACH (implementation, implementations) {
    LoopxValueMapRef map = maps.items[implementation_index];
    Version version = {.header =
                           watch_copy(context, map, LLVMBasicBlockAsValue(guard.blocks.items[0]))};
    FOR_EACH (method, enumerator->methods) {
      if (!implementation.functions[method_index])
        continue;
      if (method.holder)
        LIST_PUSH(context->arena, version.loads, watch_copy(context, map, method.key));
      if (method.object_load)
        LIST_PUSH(context->arena, version.loads, watch_copy(context, map, method.object_load));
      LIST_PUSH(context->arena, version.sites,
                inline_method(context, LoopxGetMappedValue(map, method.call),
                              LoopxGetMappedValue(map, method.key),
                              implementation.keys[method_index],
                              implementation.functions[method_index]));
    }
    LIST_PUSH(context->arena, versions, version);
    LoopxDisposeValueMap(map);
  }
  refresh_function(context, "sroa<preserve-cfg>");
  /* All are judged first, since settling one simplifies the tests of the others too. */
  FOR_EACH (version, versions)
    versions.items[version_index].keys_stay =
        SAFE(is_tested.items[version_index]) && keys_stay(context, &version);
  FOR_EACH (version, versions)
    if (version.keys_stay)
      drop_tests(context, &version);
  refresh_function(context, NULL);
  FOR_EACH (version, versions)
    if (version.keys_stay)
      settle(context, &version);
}
