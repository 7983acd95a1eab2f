/* Runs passes on a function. They work on a copy, which replaces the body only if something was
   transformed: so declining leaves no trace, not even the loop forms that the passes need. */
#include "analysis/capacity.h"
#include "analysis/cold.h"
#include "analysis/function.h"
#include "analysis/ir.h"
#include "loopx/glue/edit.h"
#include "passes/admission.h"
#include "passes/seal.h"
#include "passes/settings.h"
#include "support/decision.h"

#include <math.h>

/* Of its function's estimated work. A loop one level less deep than the busiest has a thirtieth. */
static const double NEGLIGIBLE_SHARE = 0.005;

enum { SMALL_CAPACITY = 16, MAX_LOOPS = 400 };

#define LOOP_FORMS "loop-simplify,lcssa"

typedef LIST(unsigned) WatchList;

/* A loop as it came. A pass that changes an inner loop or a whole function changes its size. */
typedef struct {
  unsigned header; /* Watched. */
  unsigned size;
} Original;

typedef struct {
  bool is_granted;
} Admission;

typedef struct {
  Context context;
  Decisions decisions;
  Arena scratch;
  Map admissions;           /* From a header to its Admission, until the function changes. */
  double least_work;        /* Of a loop that is worth looking at. */
  LIST(Original) untouched; /* The loops that no pass has taken. */
  long original_size;
  bool broken;
} Run;

static void begin_run(Run *run, LoopxPipeline *pipeline, const LoopxRequest *request,
                      LoopxFunctionRef function) {
  LLVMModuleRef module = LLVMGetGlobalParent(LoopxGetFunctionValue(function));
  *run = (Run){.decisions.pipeline_count = &pipeline->transformations};
  run->context = (Context){
      .function = function,
      .original = function,
      .llvm = LLVMGetModuleContext(module),
      .module = module,
      .layout = LLVMGetModuleDataLayout(module),
      .builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module)),
      .arena = &run->scratch,
      .options = &pipeline->options,
      .pass = request->pass ? request->pass->name : "loopx",
      .parameters = request->parameters,
      .automatic = !request->pass,
      .weigh_cost = !request->pass && !pipeline->options.ignore_cost,
      .decisions = &run->decisions,
  };
}

static void end_run(Run *run) {
  finish_decisions(&run->context);
  LLVMDisposeBuilder(run->context.builder);
  arena_release(&run->scratch);
}

/* A pass's estimate can be many times too small, as where a vector is loaded lane by lane. */
static void charge_true_growth(Run *run) {
  long growth = function_size(LoopxGetFunctionValue(run->context.function)) - run->original_size;
  run->decisions.growth = MAX(run->decisions.growth, growth);
}

static void restore_forms(Run *run) {
  Context *context = &run->context;
  run->admissions = (Map){0};
  LLVMClearInsertionPosition(context->builder);
  LLVMSetCurrentDebugLocation2(context->builder, NULL);
  LoopxInvalidateAnalyses(context->function);
  if (!context->in_loop_pipeline)
    LoopxDeleteUnreachableBlocks(context->function);
  run->broken = context->options->verify && !LoopxVerifyFunction(context->function, context->pass);
  if (!run->broken && !context->in_loop_pipeline) {
    LoopxRunPasses(context->function, LOOP_FORMS);
    charge_true_growth(run);
  }
}

/* Loops are remembered by their headers, since loop info does not outlive a transformation. */
static void watch_headers(Run *run, LoopxLoopRef parent, LoopOrder order, WatchList *headers) {
  LoopxFunctionRef function = run->context.function;
  for (unsigned i = 0; i < LoopxCountSubLoops(function, parent); i++) {
    LoopxLoopRef loop = LoopxGetSubLoop(function, parent, i);
    if (order == INNER_FIRST)
      watch_headers(run, loop, order, headers);
    LIST_PUSH(&run->decisions.arena, *headers,
              LoopxWatchValue(function, LLVMBasicBlockAsValue(LoopxGetLoopHeader(loop))));
    if (order == OUTER_FIRST)
      watch_headers(run, loop, order, headers);
  }
}

/* Null if the header is gone, or is a header no more. */
static LoopxLoopRef watched_loop(Context *context, unsigned watch) {
  LLVMValueRef header = LoopxGetWatchedValue(context->function, watch);
  return header ? loop_headed_by(context, LLVMValueAsBasicBlock(header)) : NULL;
}

/* Declines a function of very many loops, since scalar evolution takes time in their square. */
static bool note_originals(Run *run) {
  Context *context = &run->context;
  WatchList headers = {0};
  watch_headers(run, NULL, OUTER_FIRST, &headers);
  if (headers.count > MAX_LOOPS)
    return decline(context, NULL, REASON_LIMIT, "split the function",
                   "the function is past the limit of %d loops", MAX_LOOPS);
  FOR_EACH (watch, headers)
    LIST_PUSH(&run->decisions.arena, run->untouched,
              ((Original){watch, loop_size(context, watched_loop(context, watch))}));
  run->original_size = function_size(LoopxGetFunctionValue(context->original));
  run->least_work = context->weigh_cost ? NEGLIGIBLE_SHARE * function_work(context, INFINITY) : 0;
  return true;
}

static bool matters(Run *run, LoopxLoopRef loop) {
  Context pipeline = run->context;
  pipeline.pass = "loopx";
  if (!pipeline.weigh_cost)
    return true;
  if (loop_work(&pipeline, loop) < run->least_work)
    return decline(&pipeline, loop, REASON_NO_GAIN, "if it is hot, give it a function of its own",
                   "next to none of its function's time seems to be in it");
  return guess_capacity(&pipeline, loop) > SMALL_CAPACITY ||
         decline(&pipeline, loop, REASON_NO_GAIN, NULL,
                 "it runs over a short array in a structure");
}

static bool admits(Run *run, LoopxLoopRef loop) {
  Admission *admission = map_get(&run->admissions, LoopxGetLoopHeader(loop));
  if (!admission) {
    admission = NEW(&run->decisions.arena, Admission);
    admission->is_granted = may_change_loop(&run->context, loop) && matters(run, loop);
    map_put(&run->decisions.arena, &run->admissions, LoopxGetLoopHeader(loop), admission);
  }
  return admission->is_granted;
}

static void note_change(Run *run, LLVMValueRef header) {
  for (unsigned i = run->untouched.count; i-- > 0;)
    if (LoopxGetWatchedValue(run->context.function, run->untouched.items[i].header) == header)
      LIST_REMOVE(run->untouched, i);
}

static void seal(Run *run) {
  Context *context = &run->context;
  Map is_untouched = {0};
  FOR_EACH (original, run->untouched) {
    LoopxLoopRef loop = watched_loop(context, original.header);
    if (loop && loop_size(context, loop) == original.size)
      map_put(context->arena, &is_untouched, LoopxGetLoopHeader(loop), run);
  }
  seal_function(context, &is_untouched);
}

static void offer_loops(Run *run, const Pass *pass) {
  Context *context = &run->context;
  WatchList headers = {0};
  watch_headers(run, NULL, pass->order, &headers);
  FOR_EACH (watch, headers) {
    LLVMValueRef header = LoopxGetWatchedValue(context->function, watch);
    LoopxLoopRef loop = watched_loop(context, watch);
    if (loop && admits(run, loop) && pass->run_on_loop(context, loop)) {
      note_change(run, header);
      restore_forms(run);
    }
    arena_release(&run->scratch);
    if (run->broken)
      return;
  }
}

static void run_pass(Run *run, const Pass *pass) {
  Context *context = &run->context;
  long count = run->decisions.count;
  context->pass = pass->name;
  if (pass->run_on_function && pass->wants_function(context) && pass->run_on_function(context))
    restore_forms(run);
  if (pass->run_on_loop && !run->broken)
    offer_loops(run, pass);
  if (run->decisions.count > count && pass->clean_up && !run->broken) {
    LoopxRunPasses(context->function,
                   arena_format(context->arena, "%s," LOOP_FORMS, pass->clean_up));
    run->admissions = (Map){0};
  }
}

static bool has_work(Context *context, const Pass *const *passes, unsigned count) {
  for (unsigned i = 0; i < count; i++)
    if (passes[i]->wants_function && passes[i]->wants_function(context))
      return true;
  return LoopxHasCycle(context->original);
}

bool loopx_run_on_function(LoopxPipeline *pipeline, const LoopxRequest *request,
                           LoopxFunctionRef function) {
  const Pass *const *passes = request->pass ? &request->pass : default_pipeline;
  unsigned count = request->pass ? 1 : default_pipeline_length;
  long defaults[LOOPX_MAX_PARAMETERS];
  Run run;
  Context *context = &run.context;
  begin_run(&run, pipeline, request, function);
  bool changed = false;
  if (has_work(context, passes, count) && may_change_function(context)) {
    context->function = LoopxCopyFunction(function);
    LoopxDeleteUnreachableBlocks(context->function);
    LoopxRunPasses(context->function, LOOP_FORMS);
    count = note_originals(&run) ? count : 0;
    for (unsigned i = 0; i < count && !run.broken; i++) {
      if (pass_is_disabled(context->options, passes[i]))
        continue;
      if (context->automatic) {
        set_default_parameters(passes[i], defaults);
        context->parameters = defaults;
      }
      run_pass(&run, passes[i]);
    }
    changed = run.decisions.count && !run.broken;
    if (changed) {
      seal(&run);
      LoopxReplaceBodyWithCopy(function, context->function);
    }
    LoopxDisposeCopy(context->function);
  }
  end_run(&run);
  return changed;
}

bool loopx_run_on_loop(LoopxPipeline *pipeline, const LoopxRequest *request,
                       LoopxFunctionRef function, LoopxLoopRef loop) {
  Run run;
  Context *context = &run.context;
  begin_run(&run, pipeline, request, function);
  context->in_loop_pipeline = true;
  bool changed = !pass_is_disabled(context->options, request->pass) &&
                 may_change_function(context) && may_change_loop(context, loop) &&
                 request->pass->run_on_loop(context, loop);
  if (changed)
    restore_forms(&run);
  end_run(&run);
  return changed;
}
