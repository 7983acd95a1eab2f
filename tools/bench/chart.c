/* The speed-ups as an SVG chart on a logarithmic axis: a panel for each view, with a bar for the
   column judged and a dot for each of the others. */
#include "bench.h"

#include <math.h>

enum {
  WIDTH = 900,
  LABEL_WIDTH = 330,
  OCTAVE = 80,
  LEAST_OCTAVE = -1,
  GREATEST_OCTAVE = 5,
  ROW_HEIGHT = 16,
  HEADING_HEIGHT = 72,
};

static const char *colour_of(const View *view, int column) {
  return column == view->column_count - 1 ? "#0072b2" : column == 1 ? "#e69f00" : "#cc79a7";
}

static double position_of(double ratio) {
  return LABEL_WIDTH +
         OCTAVE * (fmin(fmax(log2(ratio), LEAST_OCTAVE), GREATEST_OCTAVE) - LEAST_OCTAVE);
}

static void put_text(FILE *file, double x, int y, const char *attributes, const char *words) {
  fprintf(file, "<text x=\"%.0f\" y=\"%d\" %s>", x, y, attributes);
  for (const unsigned char *at = (const unsigned char *)words; *at; at++)
    fprintf(file, *at == '<' || *at == '>' || *at == '&' ? "&#%d;" : "%c", *at < ' ' ? ' ' : *at);
  fputs("</text>\n", file);
}

static void put_dot(FILE *file, double x, int y, const char *colour) {
  fprintf(file, "<circle cx=\"%.1f\" cy=\"%d\" r=\"4\" fill=\"%s\" stroke=\"white\"/>\n", x, y,
          colour);
}

static int panel_height(const View *view) {
  int rows = view->kind == SHORT ? 0 : summarise(view, NULL).count;
  return rows ? HEADING_HEIGHT + (rows + 1) * ROW_HEIGHT : 0;
}

static void put_heading(FILE *file, const View *view, int top) {
  put_text(file, 12, top + 22, "font-size=\"15\" font-weight=\"bold\"", view->title);
  put_text(file, 12, top + 42, "",
           text("%s against the build '%s'", view->is_emulated ? "Estimated speed" : "Speed",
                view->columns[0].name));
  for (int column = 1; column < view->column_count; column++) {
    put_dot(file, LABEL_WIDTH + OCTAVE * column, top + 38, colour_of(view, column));
    put_text(file, LABEL_WIDTH + OCTAVE * column + 8, top + 42, "", view->columns[column].name);
  }
  for (int octave = LEAST_OCTAVE; octave <= GREATEST_OCTAVE; octave++) {
    double x = position_of(exp2(octave));
    put_text(file, x, top + HEADING_HEIGHT - 8, "text-anchor=\"middle\"",
             text("%gx", exp2(octave)));
    fprintf(file, "<path d=\"M%.0f %dV%d\" stroke=\"%s\"/>\n", x, top + HEADING_HEIGHT - 3,
            top + panel_height(view) - ROW_HEIGHT, octave ? "#ddd" : "#555");
  }
}

static void put_row(FILE *file, const View *view, const Row *row, int top) {
  int last = view->column_count - 1;
  double ratio = speedup(view, row, last), base = position_of(1), end = position_of(ratio);
  put_text(file, LABEL_WIDTH - 10, top + 12, "text-anchor=\"end\"", row_label(row));
  fprintf(file, "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"12\" fill=\"%s\"/>\n",
          fmin(base, end), top + 2, fabs(end - base), colour_of(view, last));
  for (int column = 1; column < last; column++)
    put_dot(file, position_of(speedup(view, row, column)), top + 8, colour_of(view, column));
  put_text(file, WIDTH - 12, top + 12,
           text("text-anchor=\"end\" fill=\"%s\"", colour_of(view, last)),
           text("%.*fx", ratio < 10 ? 2 : 0, ratio));
}

void write_chart(FILE *file, const View *views, int count) {
  int height = 0, top = 0;
  for (int i = 0; i < count; i++)
    height += panel_height(&views[i]);
  fprintf(file,
          "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
          "font-family=\"sans-serif\" font-size=\"12\">\n"
          "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
          WIDTH, height);
  for (const View *view = views; view < views + count; top += panel_height(view++)) {
    if (!panel_height(view))
      continue;
    put_heading(file, view, top);
    for (int i = 0, drawn = 0; i < view->row_count; i++)
      if (is_measured(&view->rows[i]))
        put_row(file, view, &view->rows[i], top + HEADING_HEIGHT + ROW_HEIGHT * drawn++);
  }
  fputs("</svg>\n", file);
}
