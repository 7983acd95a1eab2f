/* Every transformation and every refusal goes through here, so that each can be read as a remark,
   bisected, and charged to the function's growth budget. */
#ifndef LOOPX_SUPPORT_DECISION_H
#define LOOPX_SUPPORT_DECISION_H

#include "support/context.h"

/* A loop that nothing transforms gets one remark: its reason of the highest rank. */
typedef enum {
  REASON_NO_MATCH,    /* Not this pass's kind of loop. */
  REASON_UNSUPPORTED, /* Holds something that the pass cannot handle. */
  REASON_NO_GAIN,     /* Legal, but the cost model says no. */
  REASON_ILLEGAL,     /* Would pay, but might change the results. */
  REASON_LIMIT,       /* Past a stated limit, or forbidden by a pragma. */
} Reason;

typedef struct Decisions {
  Arena arena;
  LIST(struct Verdict *) verdicts;
  Map verdict_at;
  long *pipeline_count;
  long count, growth;
} Decisions;

/* Records why the loop (or the function, if null) is left alone, and returns false. The text
   reads after "not optimised: "; the advice, which may be null, says what the user could change. */
bool decline(Context *context, LoopxLoopRef loop, Reason reason, const char *advice,
             const char *format, ...) __attribute__((format(printf, 5, 6)));

/* The last step before changing the IR. `growth` is roughly the instructions to be added. If this
   returns true the remark has been made and the transformation must follow. */
bool decide(Context *context, LoopxLoopRef loop, unsigned growth, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Says that the loop needs no remark of its own, because one on its nest speaks for it. */
void decision_covers(Context *context, LoopxLoopRef loop);

/* Emits the remarks for what was declined and releases the records. */
void finish_decisions(Context *context);

#endif
