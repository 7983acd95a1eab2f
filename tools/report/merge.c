/* Merges the remarks on one source loop, which inlining, templates and headers multiply. */
#include "report.h"

#include <stdlib.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Without a location, the function is all that tells loops apart. */
static int compare_places(const Remark *a, const Remark *b) {
  int order = strcmp(a->file, b->file);
  order = order ? order : COMPARE(a->line, b->line);
  order = order ? order : COMPARE(a->column, b->column);
  return order || a->line ? order : strcmp(a->function, b->function);
}

static int compare_outcomes(const Remark *a, const Remark *b) {
  int order = COMPARE(b->transformed, a->transformed);
  order = order ? order : strcmp(a->pass, b->pass);
  order = order ? order : strcmp(a->text, b->text);
  return order ? order : strcmp(a->advice, b->advice);
}

static int compare_remarks(const void *first, const void *second) {
  const Remark *a = first, *b = second;
  int order = compare_places(a, b);
  order = order ? order : strcmp(a->function, b->function);
  return order ? order : compare_outcomes(a, b);
}

static int compare_loops(const void *first, const void *second) {
  const Loop *a = first, *b = second;
  int order = COMPARE(b->hotness, a->hotness);
  return order ? order : compare_places(&a->outcomes.items->remark, &b->outcomes.items->remark);
}

static void add_outcome(Arena *arena, Loop *loop, const Remark *remark) {
  unsigned i = 0;
  while (i < loop->outcomes.count && compare_outcomes(&loop->outcomes.items[i].remark, remark) < 0)
    i++;
  if (i == loop->outcomes.count || compare_outcomes(&loop->outcomes.items[i].remark, remark) != 0)
    LIST_INSERT(arena, loop->outcomes, i, (Outcome){.remark = *remark});
  Outcome *outcome = &loop->outcomes.items[i];
  unsigned count = outcome->functions.count;
  if (!count || strcmp(outcome->functions.items[count - 1], remark->function) != 0)
    LIST_PUSH(arena, outcome->functions, remark->function);
  loop->transformed |= remark->transformed;
  loop->declined |= !remark->transformed;
}

/* The remarks are on one place, and in order of function. */
static Loop merge_loop(Arena *arena, const Remark *first, const Remark *end) {
  Loop loop = {.file = first->file, .line = first->line, .column = first->column};
  bool seen_by_linker = false;
  for (const Remark *remark = first; remark < end; remark++)
    seen_by_linker |= remark->from_linker;
  /* Remarks from one function repeat one count; other functions have counts of their own. */
  uint64_t counted = 0;
  for (const Remark *remark = first; remark < end; remark++) {
    if (remark > first && strcmp(remark->function, remark[-1].function) != 0)
      counted = 0;
    loop.hotness += MAX(remark->hotness, counted) - counted;
    counted = MAX(remark->hotness, counted);
    /* The linker tries again what the compiler declined, so it has the last word. */
    if (remark->transformed || remark->from_linker || !seen_by_linker)
      add_outcome(arena, &loop, remark);
  }
  return loop;
}

void merge_remarks(Report *report) {
  if (!report->remarks.count)
    return;
  qsort(report->remarks.items, report->remarks.count, sizeof(Remark), compare_remarks);
  const Remark *end = report->remarks.items + report->remarks.count;
  for (const Remark *first = report->remarks.items, *next; first < end; first = next) {
    next = first + 1;
    while (next < end && compare_places(first, next) == 0)
      next++;
    if (!report->system_headers && is_system_header(first->file)) {
      report->hidden++;
      continue;
    }
    Loop loop = merge_loop(&report->arena, first, next);
    report->transformed += loop.transformed;
    report->declined += !loop.transformed;
    if (loop.declined || !report->only_missed)
      LIST_PUSH(&report->arena, report->loops, loop);
  }
  read_source_lines(report);
  if (report->loops.count)
    qsort(report->loops.items, report->loops.count, sizeof(Loop), compare_loops);
  report->loops.count = MIN(report->loops.count, report->top);
}
