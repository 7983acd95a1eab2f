/* loopx-report reads records into remarks, merges those into loops, and prints the loops. */
#ifndef LOOPX_REPORT_H
#define LOOPX_REPORT_H

#include "support/arena.h"

#include <regex.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  const char *file; /* Empty without a location. Absolute if the source was found. */
  unsigned line, column;
  const char *function, *pass, *text, *advice; /* Empty if absent. */
  uint64_t hotness;
  bool transformed, from_linker;
} Remark;

/* What was decided about a loop, and in which of the functions that hold a copy of it. */
typedef struct {
  Remark remark;
  LIST(const char *) functions;
} Outcome;

typedef struct {
  const char *file, *source; /* The source line is null if it cannot be read. */
  unsigned line, column;
  uint64_t hotness;
  bool transformed, declined;
  LIST(Outcome) outcomes;
} Loop;

typedef struct {
  const char *source_root;
  bool json, only_missed, system_headers;
  unsigned top;

  Arena arena;
  regex_t remark_shape;
  LIST(Remark) remarks;
  LIST(Loop) loops;
  LIST(const char *) damaged;
  unsigned records, transformed, declined, hidden;
} Report;

/* records.c */
void prepare_reader(Report *report);           /* In the C locale, so that it matches bytes. */
void read_records(Report *report, char *path); /* A record, or a folder to search for them. */

/* merge.c. Fills `loops`, hottest first, and the counts. */
void merge_remarks(Report *report);

/* sources.c */
const char *find_source(Report *report, const char *record, const char *name);
bool is_system_header(const char *file);
void read_source_lines(Report *report); /* The loops must be in order of file and line. */

/* print.c */
void print_text(const Report *report);
void print_json(const Report *report);
void print_damage(const char *path, const char *why);

#endif
