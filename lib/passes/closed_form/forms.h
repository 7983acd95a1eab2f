/* The kinds of loop that have a closed form. Each returns whether it changed the IR. */
#ifndef LOOPX_PASSES_CLOSED_FORM_FORMS_H
#define LOOPX_PASSES_CLOSED_FORM_FORMS_H

#include "analysis/counted.h"

/* These take an innermost loop without side effects. */
bool close_stepping_loop(Context *context, LoopxLoopRef loop);
bool close_bit_scan(Context *context, LoopxLoopRef loop);
bool close_bit_reader(Context *context, LoopxLoopRef loop);
bool close_bit_clearing(Context *context, LoopxLoopRef loop);
bool close_euclid(Context *context, LoopxLoopRef loop);

/* A loop of any kind whose work is under a test of one bit after another. */
bool close_bit_visitor(Context *context, LoopxLoopRef loop);

/* Two loops without side effects that are one stepping loop with two back edges. */
bool close_shared_header(Context *context, LoopxLoopRef outer);

/* Bit scans that LLVM has already unrolled. */
bool has_unrolled_bit_scan(Context *context);
bool close_unrolled_bit_scans(Context *context);

#endif
