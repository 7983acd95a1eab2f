/* loopx-bench: a view is a table with a row for each kernel and a column for each way to build it.
   catalogue.c finds the kernels, views.c lays out the table, measure.c fills it, summary.c reduces
   it, and table.c, json.c and chart.c print it. */
#ifndef LOOPX_BENCH_BENCH_H
#define LOOPX_BENCH_BENCH_H

#include "system.h"

#include <stdio.h>

enum { MAX_COLUMNS = 4, MAX_TECHNIQUES = 8, MAX_RUNS = 99, SHORT_TRIPS = 17, SPEEDUP_CAP = 16 };

typedef enum { PEERS, ARTICLES, SHORT, THREADS, AARCH64, VIEW_KINDS } ViewKind;
extern const char *const view_names[VIEW_KINDS];

typedef struct {
  const char *plugin, *kernels, *gcc, *emulator, *flags, *size, *cpu;
  Words filters;
  int runs;
  bool quiet;
} Options;

typedef struct {
  const char *name, *passes, *figure;
} Technique;

typedef struct {
  const char *group, *name, *path;
  const char *needed_header;
  bool has_short_trips;
  Technique techniques[MAX_TECHNIQUES];
  int technique_count;
} Kernel;

typedef struct {
  Kernel *items;
  int count;
} Catalogue;

typedef struct {
  const char *name;
  Words compiler;
  bool is_peer, is_threaded;
  bool may_round_differently; /* It may fuse other multiplications than the first column does. */
} Column;

typedef struct {
  const char *checksum;
  double *seconds[SHORT_TRIPS]; /* For each run, sorted. Only the short view has more than [0]. */
  double compile_seconds, code_bytes;
  double instructions, cycles; /* Emulated. */
} Cell;

typedef struct {
  const Kernel *kernel;
  const Technique *technique;
  const char *skipped, *failure; /* The reason, or null. */
  bool declined;                 /* The technique's passes changed nothing. */
  Cell cells[MAX_COLUMNS];
} Row;

/* The first column is the baseline, and the last is the one judged. */
typedef struct {
  ViewKind kind;
  const Options *options;
  const char *title, *skipped;
  Words notes, target_flags, link_flags;
  bool is_emulated;
  Column columns[MAX_COLUMNS];
  int column_count;
  Row *rows;
  int row_count;
} View;

typedef struct {
  int count;
  double over_baseline, over_best_peer, compile_time, code_size; /* Geometric means. */
  const Row *worst;
} Summary;

Catalogue find_kernels(const Options *options);
View plan_view(ViewKind kind, const Options *options, Catalogue catalogue);

#define LLVM_TOOL(name) (LLVM_FOLDER "/" name)
/* Null if the compiler builds an empty program; otherwise why not. */
const char *probe(Words compiler);
void measure_view(View *view);
/* Runs `program` under the emulator and fills in the cell's estimates. */
Outcome emulate(const Options *options, const char *program, Cell *cell);

bool is_measured(const Row *row);
bool has_peers(const View *view);
double median(const View *view, const Cell *cell, int point);
double spread(const View *view, const Cell *cell);
double speedup(const View *view, const Row *row, int column);
double speedup_over_best_peer(const View *view, const Row *row);
double seconds_lost(const View *view, const Row *row, int trips);
Summary summarise(const View *view, const char *group); /* Of all rows if `group` is null. */
bool ends_group(const View *view, int row);
const char *row_label(const Row *row);

void print_table(const View *view);
void write_json(FILE *file, const View *views, int count);
void write_chart(FILE *file, const View *views, int count);

#endif
