/* A view as a table on standard output. */
#include "bench.h"

#include <math.h>
#include <string.h>

static void print_heading(const View *view) {
  if (view->kind == SHORT) {
    for (int trips = 0; trips < SHORT_TRIPS; trips++)
      printf(" %5d", trips);
    printf("  worst\n");
    return;
  }
  for (int column = 0; column < view->column_count; column++)
    printf(" %16s", view->columns[column].name);
  printf(" %9s", text("/%s", view->columns[0].name));
  if (has_peers(view))
    printf(" %9s", "/best");
  printf(" %8s %6s%s\n", "compile", "code", view->kind == ARTICLES ? "  the article" : "");
}

static void print_losses(const View *view, const Row *row) {
  double worst = -INFINITY;
  for (int trips = 0; trips < SHORT_TRIPS; trips++) {
    double lost = seconds_lost(view, row, trips) * 1e9;
    worst = fmax(worst, lost);
    printf(" %5.1f", lost);
  }
  printf(" %6.1f\n", worst);
}

static void print_ratios(const View *view, Summary ratios) {
  printf(" %8.2fx", ratios.over_baseline);
  if (has_peers(view))
    printf(" %8.2fx", ratios.over_best_peer);
  printf(" %7.2fx %5.2fx", ratios.compile_time, ratios.code_size);
}

static void print_costs(const View *view, const Row *row) {
  const Cell *last = &row->cells[view->column_count - 1];
  for (const Cell *cell = row->cells; cell <= last; cell++)
    if (view->is_emulated)
      printf(" %8.0f %7.0f", cell->instructions / 1e3, cell->cycles / 1e3);
    else
      printf(" %10.3f %4.0f%%", median(view, cell, 0) * 1e3, spread(view, cell) * 100);
  print_ratios(view, (Summary){.over_baseline = speedup(view, row, view->column_count - 1),
                               .over_best_peer = speedup_over_best_peer(view, row),
                               .compile_time = last->compile_seconds / row->cells->compile_seconds,
                               .code_size = last->code_bytes / row->cells->code_bytes});
  if (row->technique)
    printf("  %s%s", row->technique->figure, row->declined ? " (the pass declined)" : "");
  putchar('\n');
}

static void print_mean(const View *view, const char *group, int width) {
  Summary summary = summarise(view, group);
  if (summary.count < 2 || view->kind == SHORT || view->kind == ARTICLES)
    return;
  printf("%-*s%*s", width, text("mean of %s", group ?: "all"), 17 * view->column_count, "");
  print_ratios(view, summary);
  printf("  worst %.2fx, %s\n\n", speedup(view, summary.worst, view->column_count - 1),
         summary.worst->kernel->name);
}

void print_table(const View *view) {
  if (view->skipped) {
    printf("The view '%s' is skipped: %s\n\n", view_names[view->kind], view->skipped);
    return;
  }
  const char *unit = view->kind == SHORT ? "trips"
                     : view->is_emulated ? "thousands of instructions, cycles"
                                         : "median ms, spread";
  int width = (int)strlen(unit), groups = 0;
  for (int i = 0; i < view->row_count; i++)
    width = (int)fmax(width, (double)strlen(row_label(&view->rows[i])));
  printf("%s\n", view->title);
  for (Words note = view->notes; *note; note++)
    printf("  %s\n", *note);
  printf("\n%-*s", width, unit);
  print_heading(view);
  for (int i = 0; i < view->row_count; i++) {
    const Row *row = &view->rows[i];
    printf("%-*s", width, row_label(row));
    if (!is_measured(row))
      printf("  %s: %s\n", row->failure ? "FAILED" : "skipped", row->failure ?: row->skipped);
    else if (view->kind == SHORT)
      print_losses(view, row);
    else
      print_costs(view, row);
    if (ends_group(view, i)) {
      groups++;
      print_mean(view, row->kernel->group, width);
    }
  }
  if (groups > 1)
    print_mean(view, NULL, width);
  putchar('\n');
}
