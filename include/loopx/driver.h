/* What the C++ registration code needs from the C side. */
#ifndef LOOPX_DRIVER_H
#define LOOPX_DRIVER_H

#include "loopx/glue/types.h"

LLVM_C_EXTERN_C_BEGIN

enum { LOOPX_MAX_PARAMETERS = 4, LOOPX_ERROR_SIZE = 1024 };

typedef struct {
  char text[LOOPX_ERROR_SIZE];
} LoopxError;

/* A pass with its parameters. A null pass is the default pipeline. */
typedef struct {
  const struct Pass *pass;
  long parameters[LOOPX_MAX_PARAMETERS];
} LoopxRequest;

typedef enum { LOOPX_NOT_OURS, LOOPX_PARSED, LOOPX_INVALID } LoopxParseResult;

/* Reads "loopx", or a pass such as "loopx-unroll<factor=4>". */
LoopxParseResult loopx_parse_request(const char *text, bool in_loop_pipeline, LoopxRequest *request,
                                     LoopxError *error);

/* Options are listed so that each can be registered with LLVM. Null past the last. */
const char *loopx_option_name(unsigned index);
const char *loopx_option_summary(unsigned index);
bool loopx_option_is_flag(unsigned index);

/* The options and the count of transformations of one pipeline, so of one thread. */
typedef struct LoopxPipeline LoopxPipeline;

/* `given` has each option's text from the command line, or null. Null on an error. */
LoopxPipeline *loopx_create_pipeline(const char *const *given, LoopxError *error);
void loopx_dispose_pipeline(LoopxPipeline *pipeline);

/* Run before inlining, so that an excluded function's loops are left alone in its callers too.
   Returns whether any metadata changed. */
bool loopx_mark_excluded_loops(LoopxPipeline *pipeline, LoopxFunctionRef function);

/* Both return whether the IR changed. */
bool loopx_run_on_function(LoopxPipeline *pipeline, const LoopxRequest *request,
                           LoopxFunctionRef function);
bool loopx_run_on_loop(LoopxPipeline *pipeline, const LoopxRequest *request,
                       LoopxFunctionRef function, LoopxLoopRef loop);

LLVM_C_EXTERN_C_END

#endif
