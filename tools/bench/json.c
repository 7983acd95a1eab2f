/* The views as JSON, with every sample. */
#include "bench.h"

#include <math.h>

typedef struct {
  FILE *file;
  int depth;
  bool has_items;
} Writer;

static void begin_item(Writer *writer, const char *key) {
  fprintf(writer->file, "%s\n%*s", writer->has_items ? "," : "", 2 * writer->depth, "");
  if (key)
    fprintf(writer->file, "\"%s\": ", key);
  writer->has_items = true;
}

static void begin(Writer *writer, const char *key, char bracket) {
  begin_item(writer, key);
  fputc(bracket, writer->file);
  writer->depth++;
  writer->has_items = false;
}

static void end(Writer *writer, char bracket) {
  fprintf(writer->file, "\n%*s%c", 2 * --writer->depth, "", bracket);
  writer->has_items = true;
}

/* A null value is left out. */
static void put_string(Writer *writer, const char *key, const char *value) {
  if (!value)
    return;
  begin_item(writer, key);
  fputc('"', writer->file);
  for (const unsigned char *at = (const unsigned char *)value; *at; at++)
    fprintf(writer->file, *at < ' ' ? "\\u%04x" : *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
  fputc('"', writer->file);
}

static void put_number(Writer *writer, const char *key, double value) {
  begin_item(writer, key);
  if (isfinite(value))
    fprintf(writer->file, "%.9g", value);
  else
    fputs("null", writer->file);
}

static void put_flag(Writer *writer, const char *key, bool value) {
  begin_item(writer, key);
  fputs(value ? "true" : "false", writer->file);
}

static void put_cell(Writer *writer, const View *view, const Row *row, int column) {
  const Cell *cell = &row->cells[column];
  begin(writer, view->columns[column].name, '{');
  put_number(writer, "compile_seconds", cell->compile_seconds);
  put_number(writer, "code_bytes", cell->code_bytes);
  if (view->is_emulated) {
    put_number(writer, "instructions", cell->instructions);
    put_number(writer, "estimated_cycles", round(cell->cycles));
  } else if (view->kind == SHORT) {
    begin(writer, "median_seconds_by_trips", '[');
    for (int trips = 0; trips < SHORT_TRIPS; trips++)
      put_number(writer, NULL, median(view, cell, trips));
    end(writer, ']');
  } else {
    put_number(writer, "median_seconds", median(view, cell, 0));
    put_number(writer, "spread", spread(view, cell));
    begin(writer, "seconds", '[');
    for (int run = 0; run < view->options->runs; run++)
      put_number(writer, NULL, cell->seconds[0][run]);
    end(writer, ']');
  }
  end(writer, '}');
}

static void put_measurements(Writer *writer, const View *view, const Row *row) {
  if (view->kind == SHORT) {
    begin(writer, "seconds_lost_by_trips", '[');
    for (int trips = 0; trips < SHORT_TRIPS; trips++)
      put_number(writer, NULL, seconds_lost(view, row, trips));
    end(writer, ']');
  } else {
    put_number(writer, "speedup", speedup(view, row, view->column_count - 1));
  }
  if (has_peers(view))
    put_number(writer, "speedup_over_best_peer", speedup_over_best_peer(view, row));
  begin(writer, "builds", '{');
  for (int column = 0; column < view->column_count; column++)
    put_cell(writer, view, row, column);
  end(writer, '}');
}

static void put_row(Writer *writer, const View *view, const Row *row) {
  begin(writer, NULL, '{');
  put_string(writer, "group", row->kernel->group);
  put_string(writer, "kernel", row->kernel->name);
  if (row->technique) {
    put_string(writer, "technique", row->technique->name);
    put_string(writer, "passes", row->technique->passes);
    put_string(writer, "article_figure", row->technique->figure);
    put_flag(writer, "declined", row->declined);
  }
  put_string(writer, "skipped", row->skipped);
  put_string(writer, "failure", row->failure);
  if (is_measured(row))
    put_measurements(writer, view, row);
  end(writer, '}');
}

static void put_mean(Writer *writer, const View *view, const char *group) {
  Summary summary = summarise(view, group);
  if (!summary.count || view->kind == SHORT)
    return;
  begin(writer, NULL, '{');
  put_string(writer, "group", group);
  put_number(writer, "kernels", summary.count);
  put_number(writer, "speedup", summary.over_baseline);
  if (has_peers(view))
    put_number(writer, "speedup_over_best_peer", summary.over_best_peer);
  put_number(writer, "compile_time_ratio", summary.compile_time);
  put_number(writer, "code_size_ratio", summary.code_size);
  put_string(writer, "worst", summary.worst->kernel->name);
  end(writer, '}');
}

static void put_view(Writer *writer, const View *view) {
  begin(writer, NULL, '{');
  put_string(writer, "view", view_names[view->kind]);
  put_string(writer, "skipped", view->skipped);
  put_flag(writer, "estimated", view->is_emulated);
  begin(writer, "notes", '[');
  for (Words note = view->notes; *note; note++)
    put_string(writer, NULL, *note);
  end(writer, ']');
  begin(writer, "rows", '[');
  for (int i = 0; i < view->row_count; i++)
    put_row(writer, view, &view->rows[i]);
  end(writer, ']');
  begin(writer, "means", '[');
  for (int i = 0; i < view->row_count; i++)
    if (ends_group(view, i))
      put_mean(writer, view, view->rows[i].kernel->group);
  put_mean(writer, view, NULL);
  end(writer, ']');
  end(writer, '}');
}

void write_json(FILE *file, const View *views, int count) {
  Writer writer = {.file = file, .depth = 1};
  fputc('{', file);
  put_string(&writer, "version", LOOPX_VERSION);
  put_string(&writer, "size", views->options->size);
  put_number(&writer, "runs", views->options->runs);
  begin(&writer, "views", '[');
  for (int i = 0; i < count; i++)
    put_view(&writer, &views[i]);
  end(&writer, ']');
  fputs("\n}\n", file);
}
