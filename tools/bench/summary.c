/* The figures that every kind of output shows. */
#include "bench.h"

#include <math.h>
#include <string.h>

/* A closed form can take less time than the clock resolves. */
static const double LEAST_COST = 1e-9;

bool is_measured(const Row *row) { return !row->skipped && !row->failure; }
bool has_peers(const View *view) { return view->columns[1].is_peer; }

static double quantile(const View *view, const double *sorted, double share) {
  double place = share * (view->options->runs - 1), fraction = place - floor(place);
  return sorted[(int)floor(place)] * (1 - fraction) + sorted[(int)ceil(place)] * fraction;
}

double median(const View *view, const Cell *cell, int point) {
  return quantile(view, cell->seconds[point], 0.5);
}

static double cost(const View *view, const Cell *cell) {
  return fmax(view->is_emulated ? cell->cycles : median(view, cell, 0), LEAST_COST);
}

double spread(const View *view, const Cell *cell) {
  const double *seconds = cell->seconds[0];
  return (quantile(view, seconds, 0.75) - quantile(view, seconds, 0.25)) / cost(view, cell);
}

double speedup(const View *view, const Row *row, int column) {
  return cost(view, &row->cells[0]) / cost(view, &row->cells[column]);
}

double speedup_over_best_peer(const View *view, const Row *row) {
  double best = 1;
  for (int column = 1; view->columns[column].is_peer; column++)
    best = fmax(best, speedup(view, row, column));
  return speedup(view, row, view->column_count - 1) / best;
}

double seconds_lost(const View *view, const Row *row, int trips) {
  return median(view, &row->cells[1], trips) - median(view, &row->cells[0], trips);
}

Summary summarise(const View *view, const char *group) {
  Summary summary = {0};
  int last = view->column_count - 1;
  for (const Row *row = view->rows; row < view->rows + view->row_count; row++) {
    if (!is_measured(row) || (group && strcmp(group, row->kernel->group) != 0))
      continue;
    const Cell *baseline = &row->cells[0], *judged = &row->cells[last];
    summary.count++;
    summary.over_baseline += log(fmin(speedup(view, row, last), SPEEDUP_CAP));
    summary.over_best_peer += log(fmin(speedup_over_best_peer(view, row), SPEEDUP_CAP));
    summary.compile_time += log(judged->compile_seconds / baseline->compile_seconds);
    summary.code_size += log(judged->code_bytes / baseline->code_bytes);
    if (!summary.worst || speedup(view, row, last) < speedup(view, summary.worst, last))
      summary.worst = row;
  }
  double *means[] = {&summary.over_baseline, &summary.over_best_peer, &summary.compile_time,
                     &summary.code_size};
  for (int i = 0; i < COUNT_OF(means) && summary.count; i++)
    *means[i] = exp(*means[i] / summary.count);
  return summary;
}

bool ends_group(const View *view, int row) {
  return row + 1 == view->row_count ||
         strcmp(view->rows[row].kernel->group, view->rows[row + 1].kernel->group) != 0;
}

const char *row_label(const Row *row) {
  return row->technique ? text("%s: %s", row->kernel->name, row->technique->name)
                        : text("%s/%s", row->kernel->group, row->kernel->name);
}
