/* A job becomes two functions. The worker, which the library calls in each thread, works out that
   thread's ranges. The chunk runs one range, and is optimised afterwards like any other code. */
#include "passes/parallel/team.h"

#include "emit/body.h"
#include "emit/build.h"
#include "emit/region.h"
#include "loopx/glue/edit.h"
#include "loopx/glue/extract.h"
#include "nest/lift/lifter.h"
#include "nest/lower.h"

#include <llvm-c/DebugInfo.h>

/* A piece ends at a multiple of the largest grain that is a small share of it, so that it holds
   whole register tiles. */
static const int64_t grains[] = {4, 12, 24, 96};
enum { GRAINS_PER_PIECE = 16, UNEVEN_ROUNDS = 4, ERROR_BITS = 32 };

typedef enum { PARALLEL, MAX_THREADS, LEVEL, TEAM_SIZE, THREAD_NUMBER, ERRNO_LOCATION } Entry;

static const char *const entry_names[] = {"GOMP_parallel",      "omp_get_max_threads",
                                          "omp_get_level",      "omp_get_num_threads",
                                          "omp_get_thread_num", "__errno_location"};

static LLVMTypeRef entry_type(const Context *context, Entry entry) {
  LLVMTypeRef i32 = LLVMInt32TypeInContext(context->llvm);
  LLVMTypeRef pointer = LLVMPointerTypeInContext(context->llvm, 0);
  return entry == PARALLEL
             ? LLVMFunctionType(LLVMVoidTypeInContext(context->llvm),
                                (LLVMTypeRef[]){pointer, pointer, i32, i32}, 4, false)
             : LLVMFunctionType(entry == ERRNO_LOCATION ? pointer : i32, NULL, 0, false);
}

const char *find_runtime_clash(Context *context) {
  for (Entry entry = 0; entry < COUNT_OF(entry_names); entry++) {
    const char *name = entry_names[entry];
    LLVMValueRef function = LLVMGetNamedFunction(context->module, name);
    if (function ? !LLVMIsDeclaration(function) ||
                       LLVMGlobalGetValueType(function) != entry_type(context, entry)
                 : LLVMGetNamedGlobal(context->module, name) ||
                       LLVMGetNamedGlobalAlias(context->module, name, strlen(name)))
      return name;
  }
  return NULL;
}

/* Without -fopenmp the references are weak, so that the program links and runs on one thread. With
   it they are not, since `--as-needed` would drop the library. */
static LLVMValueRef declare(Context *context, Entry entry) {
  LLVMValueRef function = LLVMGetNamedFunction(context->module, entry_names[entry]);
  if (function)
    return function;
  function = LLVMAddFunction(context->module, entry_names[entry], entry_type(context, entry));
  LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                          LLVMCreateEnumAttribute(context->llvm, attribute_kind("nounwind"), 0));
  if (entry != ERRNO_LOCATION && !LLVMGetModuleFlag(context->module, "openmp", strlen("openmp")))
    LLVMSetLinkage(function, LLVMExternalWeakLinkage);
  return function;
}

static LLVMValueRef ask(Context *context, Entry entry) {
  LLVMValueRef answer = LLVMBuildCall2(context->builder, entry_type(context, entry),
                                       declare(context, entry), NULL, 0, "");
  return entry == ERRNO_LOCATION
             ? answer
             : LLVMBuildZExt(context->builder, answer, LLVMInt64TypeInContext(context->llvm), "");
}

bool knows_errno_location(const Context *context) {
  const char *triple = LLVMGetTarget(context->module);
  return strstr(triple, "-linux") && !strstr(triple, "android");
}

/* A library may change errno, as libomp does when it starts. Null if that cannot be undone. */
static LLVMValueRef build_errno_save(Context *context) {
  return knows_errno_location(context)
             ? LLVMBuildLoad2(context->builder, LLVMInt32TypeInContext(context->llvm),
                              ask(context, ERRNO_LOCATION), "")
             : NULL;
}

static void build_errno_restore(Context *context, LLVMValueRef saved) {
  if (saved)
    LLVMBuildStore(context->builder, saved, ask(context, ERRNO_LOCATION));
}

LLVMValueRef build_team_is_available(Context *context) {
  LLVMBuilderRef builder = context->builder;
  LLVMTypeRef flag = LLVMInt1TypeInContext(context->llvm);
  LLVMValueRef available = build_variable(context, flag, constant_of(flag, 0));
  LLVMValueRef linked = constant_of(flag, 1);
  for (Entry entry = 0; entry < ERRNO_LOCATION; entry++)
    linked =
        LLVMBuildAnd(builder, linked, LLVMBuildIsNotNull(builder, declare(context, entry), ""), "");
  Branch branch = begin_if(context, linked, ODDS_LIKELY);
  LLVMValueRef saved_errno = build_errno_save(context);
  LLVMValueRef outside = LLVMBuildIsNull(builder, ask(context, LEVEL), "");
  LLVMValueRef several =
      LLVMBuildICmp(builder, LLVMIntUGT, ask(context, MAX_THREADS), constant_i64(context, 1), "");
  PRECAUTION(build_errno_restore(context, saved_errno));
  build_set(context, available, LLVMBuildAnd(builder, outside, several, ""));
  end_if(context, &branch);
  return build_get(context, available);
}

typedef struct {
  LLVMValueRef trips, pieces, share, spare, grain;
} Division;

static Division build_division(Context *context, LLVMValueRef trips, LLVMValueRef pieces) {
  LLVMBuilderRef builder = context->builder;
  Division division = {.trips = trips, .pieces = pieces, .grain = constant_i64(context, 1)};
  division.share = LLVMBuildUDiv(builder, trips, pieces, "share");
  division.spare = LLVMBuildURem(builder, trips, pieces, "spare");
  for (unsigned i = 0; i < COUNT_OF(grains); i++) {
    LLVMValueRef fits = LLVMBuildICmp(builder, LLVMIntUGE, division.share,
                                      constant_i64(context, grains[i] * GRAINS_PER_PIECE), "");
    division.grain =
        LLVMBuildSelect(builder, fits, constant_i64(context, grains[i]), division.grain, "grain");
  }
  return division;
}

/* The trips before that piece. It never falls as the piece rises, and ends at all of them. */
static LLVMValueRef build_boundary(Context *context, const Division *division, LLVMValueRef piece) {
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef even = LLVMBuildMul(builder, division->share, piece, "");
  even = LLVMBuildAdd(builder, even,
                      build_binary_intrinsic(context, "llvm.umin", piece, division->spare), "");
  LLVMValueRef rounded =
      LLVMBuildSub(builder, even, LLVMBuildURem(builder, even, division->grain, ""), "");
  return LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntEQ, piece, division->pieces, ""),
                         division->trips, rounded, "");
}

/* Odd rounds deal the pieces in reverse, which evens out a triangle. */
static LLVMValueRef build_piece(Context *context, LLVMValueRef round, LLVMValueRef thread,
                                LLVMValueRef threads) {
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef is_odd = LLVMBuildTrunc(builder, round, LLVMInt1TypeInContext(context->llvm), "");
  LLVMValueRef mirrored = LLVMBuildAdd(builder, threads, LLVMBuildNot(builder, thread, ""), "");
  LLVMValueRef seat = LLVMBuildSelect(builder, is_odd, mirrored, thread, "");
  return LLVMBuildAdd(builder, LLVMBuildMul(builder, round, threads, ""), seat, "piece");
}

static LLVMValueRef build_errno_exchange(Context *context, LLVMValueRef value) {
  LLVMValueRef location = ask(context, ERRNO_LOCATION);
  LLVMValueRef old = LLVMBuildLoad2(context->builder, LLVMTypeOf(value), location, "");
  LLVMBuildStore(context->builder, value, location);
  return old;
}

/* The piece's number goes in the high half, so that the last piece with an error wins. */
static void build_error_report(Context *context, LLVMValueRef slot, LLVMValueRef piece,
                               LLVMValueRef error) {
  LLVMBuilderRef builder = context->builder;
  Branch failed = begin_if(context, LLVMBuildIsNotNull(builder, error, ""), ODDS_UNLIKELY);
  LLVMValueRef rank = LLVMBuildShl(builder, piece, constant_i64(context, ERROR_BITS), "");
  LLVMValueRef ranked =
      LLVMBuildOr(builder, rank, LLVMBuildZExt(builder, error, LLVMTypeOf(piece), ""), "");
  LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpUMax, slot, ranked, LLVMAtomicOrderingMonotonic,
                     false);
  end_if(context, &failed);
}

static void build_error_delivery(Context *context, LLVMValueRef slot) {
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef error =
      LLVMBuildTrunc(builder, build_get(context, slot), LLVMInt32TypeInContext(context->llvm), "");
  Branch failed = begin_if(context, LLVMBuildIsNotNull(builder, error, ""), ODDS_UNLIKELY);
  LLVMBuildStore(builder, error, ask(context, ERRNO_LOCATION));
  end_if(context, &failed);
}

static LLVMBasicBlockRef continue_in_new_block(Context *context, const char *name) {
  LLVMBasicBlockRef block = new_block(context, name);
  LLVMBuildBr(context->builder, block);
  build_at_end(context, block);
  return block;
}

static void redirect_exit(BlockList blocks, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  FOR_EACH (block, blocks) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
      if (LLVMGetSuccessor(branch, i) == from)
        LLVMSetSuccessor(branch, i, to);
  }
}

/* The address of a thread-local variable, or the like, must be the calling thread's. */
static void take_addresses_before(Context *context, BlockList blocks, LLVMValueRef fork) {
  ValueList calls = {0};
  LLVMPositionBuilderBefore(context->builder, fork);
  FOR_EACH (block, blocks) {
    FOR_EACH_INSTRUCTION (instruction, block) {
      if (intrinsic_of(instruction) &&
          LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMPointerTypeKind &&
          LLVMIsAConstant(LLVMGetOperand(instruction, 0)) &&
          LLVMGetNumArgOperands(instruction) < 2) {
        LIST_PUSH(context->arena, calls, instruction);
        continue;
      }
      for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++)
        if (is_thread_local(LLVMGetOperand(instruction, i)))
          LLVMSetOperand(instruction, i,
                         LLVMBuildFreeze(context->builder, LLVMGetOperand(instruction, i), ""));
    }
  }
  FOR_EACH (call, calls)
    LoopxMoveBefore(call, fork);
}

JobBlocks divide_job(Context *context, const Job *job) {
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef one = constant_i64(context, 1);
  LLVMBasicBlockRef after = LLVMGetSuccessor(job->branch, 1), fork = new_block(context, "fork");
  JobBlocks blocks = {.chunk = LLVMGetSuccessor(job->branch, 0)};
  BlockList code = blocks_between(context, blocks.chunk, after);
  LLVMSetSuccessor(job->branch, 0, fork);
  build_before(context, job->branch);
  build_at_end(context, fork);
  LLVMValueRef error_slot =
      job->sets_errno ? build_variable(context, LLVMTypeOf(one), constant_i64(context, 0)) : NULL;
  LLVMValueRef trips =
      LLVMBuildAdd(builder, LLVMBuildSub(builder, job->high, job->low, ""), one, "");
  /* An instruction even for a constant range, so that the worker always has an input. */
  trips = build_binary_intrinsic(context, "llvm.smax", trips, constant_i64(context, 0));

  LLVMValueRef saved_errno = job->may_store_errno ? NULL : build_errno_save(context);

  blocks.worker = continue_in_new_block(context, "worker");
  LLVMValueRef threads = ask(context, TEAM_SIZE), thread = ask(context, THREAD_NUMBER);
  int64_t round_count = job->is_uneven ? UNEVEN_ROUNDS : 1;
  Division division = build_division(
      context, trips, LLVMBuildMul(builder, threads, constant_i64(context, round_count), ""));
  CountedLoop rounds = begin_counted_loop(context, constant_i64(context, 0),
                                          constant_i64(context, round_count - 1), 1);
  LLVMValueRef piece = build_piece(context, rounds.counter, thread, threads);
  LLVMValueRef first =
      LLVMBuildAdd(builder, job->low, build_boundary(context, &division, piece), "first");
  LLVMValueRef end = build_boundary(context, &division, LLVMBuildAdd(builder, piece, one, ""));
  LLVMValueRef last = LLVMBuildSub(builder, LLVMBuildAdd(builder, job->low, end, ""), one, "last");
  LLVMValueRef saved_error =
      error_slot
          ? build_errno_exchange(context, constant_of(LLVMInt32TypeInContext(context->llvm), 0))
          : NULL;
  LLVMBuildBr(builder, blocks.chunk);

  blocks.after_chunk = new_block(context, "chunk_done");
  redirect_exit(code, after, blocks.after_chunk);
  build_at_end(context, blocks.after_chunk);
  if (error_slot)
    build_error_report(context, error_slot, piece, build_errno_exchange(context, saved_error));
  mark_finished(end_counted_loop(context, &rounds));
  blocks.after_worker = continue_in_new_block(context, "joined");
  PRECAUTION(build_errno_restore(context, saved_errno));
  if (error_slot)
    PRECAUTION(build_error_delivery(context, error_slot));
  LLVMBuildBr(builder, after);

  replace_instruction(job->first, first);
  replace_instruction(job->last, last);
  PRECAUTION(take_addresses_before(context, code, LLVMGetBasicBlockTerminator(fork)));
  recompute_global_addresses(context, code);
  return blocks;
}

void outline_job(Context *context, const JobBlocks *blocks) {
  BlockList chunk = blocks_between(context, blocks->chunk, blocks->after_chunk);
  LoopxExtractBlocks(context->original, chunk.items, chunk.count, false, "chunk", NEST_CLEAN_UP);
  BlockList worker = blocks_between(context, blocks->worker, blocks->after_worker);
  LLVMValueRef call = LoopxExtractBlocks(context->original, worker.items, worker.count, true,
                                         "worker", "simplifycfg");
  LLVMValueRef none = constant_of(LLVMInt32TypeInContext(context->llvm), 0);
  build_before(context, call);
  LLVMBuildCall2(context->builder, entry_type(context, PARALLEL), declare(context, PARALLEL),
                 (LLVMValueRef[]){LLVMGetCalledValue(call), LLVMGetOperand(call, 0), none, none}, 4,
                 "");
  LLVMInstructionEraseFromParent(call);
  static const char *const no_longer_true[] = {"memory", "nosync", "nofree"};
  for (unsigned i = 0; i < COUNT_OF(no_longer_true); i++)
    PRECAUTION(LLVMRemoveEnumAttributeAtIndex(LoopxGetFunctionValue(context->function),
                                              LLVMAttributeFunctionIndex,
                                              attribute_kind(no_longer_true[i])));
}
