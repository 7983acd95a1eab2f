/* The counter's report: the number of instructions on one line, then the sampled windows, with an
   instruction's bytes on each line as llvm-mc reads them. Only the last window can be short. */
#ifndef LOOPX_BENCH_COUNTER_H
#define LOOPX_BENCH_COUNTER_H

enum { WINDOW_LENGTH = 1000 };

#endif
