/* Run-time checks of rows behind pointers. The guard must have no conditions pending. */
#ifndef LOOPX_NEST_LOWER_ROWS_H
#define LOOPX_NEST_LOWER_ROWS_H

#include "version/guard.h"

/* At least one pointer, `stride` bytes apart. */
typedef struct {
  LLVMValueRef first, count, stride;
} Table;

typedef struct {
  Table table;       /* In the direction in which most rows ascend. */
  ByteRange extent;  /* From each pointer. */
  ByteRange hull;    /* Holds them all. */
  LLVMValueRef runs; /* Of ascending, disjoint rows. */
} Rows;

typedef LIST(ByteRange) RangeList;

ByteRange move_range(Context *context, ByteRange range, LLVMValueRef offset);
Rows survey_rows(Guard *guard, Table table, ByteRange extent);

/* Requires that no row of one overlaps a row of the other, or another of its own if they are the
   same. Fails at once if that would take more than about `budget` steps. */
void require_disjoint_rows(Guard *guard, const Rows *a, const Rows *b, LLVMValueRef budget);
void require_rows_outside(Guard *guard, const Rows *rows, RangeList ranges);

/* Reads no pointer after that of the first row that fails. */
void require_each_row_outside(Guard *guard, Table table, ByteRange extent, RangeList ranges);

/* Requires that each end lies `length` after the pointer `distance` bytes before it. */
void require_row_length(Guard *guard, Table ends, int64_t distance, LLVMValueRef length);

#endif
