/* What running a loop as a stretch would gain. */
#ifndef LOOPX_ANALYSIS_STRETCH_GAIN_H
#define LOOPX_ANALYSIS_STRETCH_GAIN_H

#include "analysis/stretch.h"

typedef struct {
  unsigned size;     /* Instructions left in a trip. */
  bool has_iterator; /* Some state besides a plain counter moves steadily. */
  bool drops_division;
  bool skips_rows;     /* A dividend moves so fast that its quotient soon changes. */
  bool frees_access;   /* An address became regular, or an access lost its condition. */
  bool fills_array;    /* It has a store that moves. */
  bool has_seam;       /* Anything is assumed besides that the loop goes on. */
  const char *blocker; /* What would still keep it from being vectorised, or null. */
} StretchGain;

StretchGain weigh_stretch(Context *context, LoopxLoopRef loop, const Stretch *stretch);

#endif
