/* Builds each cell's program, runs a row's programs in turn, and checks what they print. */
#include "bench.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The articles' view has no loop pass of LLVM's, in opt or in llc. */
#define BEFORE_TECHNIQUE "function(sroa),cgscc(inline),function(sroa"
#define AFTER_TECHNIQUE ",early-cse,instcombine<no-verify-fixpoint>,simplifycfg)"
#define BACK_END_FLAGS "-disable-lsr", "-disable-machine-licm", "-disable-postra-machine-licm"

const char *probe(Words compiler) {
  FILE *file = fopen("probe.c", "w");
  if (!file || fputs("int main(void) { return 0; }\n", file) < 0 || fclose(file))
    die("cannot write in the scratch folder");
  return execute(JOIN(compiler, WORDS("probe.c", "-o", "probe"))).error;
}

static Outcome compile_with_technique(const View *view, Row *row, int column, Words compile) {
  Outcome front = execute(
      JOIN(compile, WORDS("-Xclang", "-disable-llvm-passes", "-emit-llvm", "-o", "plain.bc")));
  if (front.error)
    return front;
  const char *passes = column ? text(",%s", row->technique->passes) : "";
  Outcome middle = execute(
      WORDS(LLVM_TOOL("opt"), text("-load-pass-plugin=%s", view->options->plugin),
            "-loopx-exclude=run", text("-passes=" BEFORE_TECHNIQUE "%s" AFTER_TECHNIQUE, passes),
            "-pass-remarks=loopx", "plain.bc", "-o", "changed.bc"));
  if (middle.error)
    return middle;
  row->declined = column && !strstr(middle.diagnostics, "remark");
  Outcome back = execute(WORDS(LLVM_TOOL("llc"), BACK_END_FLAGS, "-relocation-model=pic",
                               "-filetype=obj", "changed.bc", "-o", "kernel.o"));
  back.cpu_seconds += front.cpu_seconds + middle.cpu_seconds;
  return back;
}

static const char *measure_code(Cell *cell) {
  Outcome sizes = execute(WORDS(LLVM_TOOL("llvm-size"), "-A", "kernel.o"));
  for (Words line = split(sizes.output, "\n"); *line; line++)
    if (strstr(*line, ".text") == *line)
      cell->code_bytes += strtod(*line + strcspn(*line, " "), NULL);
  return sizes.error;
}

static const char *program_of(int column) { return text("./program%d", column); }

static const char *build(const View *view, Row *row, int column, Words flags) {
  Words compiler = view->columns[column].compiler;
  const char *path = row->kernel->path;
  Words compile = JOIN(compiler, flags, WORDS("-I" BENCH_FOLDER, "-c", path));
  Outcome compiled = row->technique ? compile_with_technique(view, row, column, compile)
                                    : execute(JOIN(compile, WORDS("-o", "kernel.o")));
  row->cells[column] = (Cell){.compile_seconds = compiled.cpu_seconds};
  Words libraries = strcmp(strrchr(path, '.'), ".cpp") ? WORDS("-lm") : WORDS("-lstdc++", "-lm");
  Words link = JOIN(compiler, view->link_flags,
                    WORDS("kernel.o", "harness.o", "-o", program_of(column)), libraries);
  return compiled.error ?: measure_code(&row->cells[column]) ?: execute(link).error;
}

static int point_count(const View *view) { return view->kind == SHORT ? SHORT_TRIPS : 1; }

static const char *run(const View *view, Row *row, int column, int number) {
  const Options *options = view->options;
  Cell *cell = &row->cells[column];
  Words command = WORDS(program_of(column), options->size, view->kind == SHORT ? "short" : NULL);
  Outcome outcome = view->is_emulated                   ? emulate(options, command[0], cell)
                    : view->columns[column].is_threaded ? execute(command)
                                                        : execute_on_one_core(command);
  if (outcome.error)
    return outcome.error;
  Words lines = split(outcome.output, "\n");
  for (int point = 0; point < point_count(view); point++) {
    if (!lines[0] || !lines[point + 1])
      return "the program printed no time";
    if (!number)
      cell->seconds[point] = allocate(options->runs * sizeof(double));
    cell->seconds[point][number] = strtod(lines[point + 1], NULL);
  }
  if (cell->checksum && strcmp(cell->checksum, lines[0]) != 0)
    return "wrong output: it changes from run to run";
  cell->checksum = lines[0];
  return NULL;
}

static bool agrees(const Row *row, int column) {
  return strcmp(row->cells[0].checksum, row->cells[column].checksum) == 0;
}

/* C lets each compiler choose which multiplications to fuse, unless it is told to fuse none. */
static const char *check_output(const View *view, const Row *row, int column) {
  if (agrees(row, column))
    return NULL;
  if (view->columns[column].may_round_differently) {
    Row exact = *row;
    Words flags = WORDS("-ffp-contract=off");
    const char *error = build(view, &exact, 0, flags)        ?: run(view, &exact, 0, 0)
                        ?: build(view, &exact, column, flags) ?: run(view, &exact, column, 0);
    if (error || agrees(&exact, column))
      return error;
  }
  return text("wrong output: %s, not %s", row->cells[column].checksum, row->cells[0].checksum);
}

static void blame(const View *view, Row *row, int column, const char *error) {
  if (error)
    row->failure = text("%s: %s", view->columns[column].name, error);
}

static int compare_numbers(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static void measure_row(const View *view, Row *row) {
  const char *header = row->kernel->needed_header;
  if (header && probe(JOIN(view->columns[0].compiler, WORDS("-include", header)))) {
    row->skipped = text("it needs <%s>", header);
    return;
  }
  int runs = view->is_emulated ? 1 : view->options->runs;
  for (int column = 0; column < view->column_count && !row->failure; column++)
    blame(view, row, column, build(view, row, column, NO_WORDS));
  for (int number = 0; number < runs; number++)
    for (int column = 0; column < view->column_count && !row->failure; column++)
      blame(view, row, column, run(view, row, column, number));
  for (int column = view->column_count - 1; column > 0 && !row->failure; column--)
    blame(view, row, column, check_output(view, row, column));
  for (int column = 0; column < view->column_count && !row->failure; column++)
    for (int point = 0; point < point_count(view); point++)
      qsort(row->cells[column].seconds[point], runs, sizeof(double), compare_numbers);
}

static void show_progress(const View *view, int done) {
  bool in_place = isatty(STDERR_FILENO);
  if (view->options->quiet)
    return;
  if (in_place)
    fputs("\r\033[K", stderr);
  if (done < view->row_count)
    fprintf(stderr, "[%s %d/%d] %s%s", view_names[view->kind], done + 1, view->row_count,
            row_label(&view->rows[done]), in_place ? "" : "\n");
}

void measure_view(View *view) {
  if (view->skipped)
    return;
  const char *harness = BENCH_FOLDER "/harness.c";
  const char *error = probe(JOIN(view->columns[view->column_count - 1].compiler, view->link_flags))
                          ?: execute(JOIN(WORDS(LLVM_TOOL("clang")), view->target_flags,
                                          WORDS("-O2", "-c", harness, "-o", "harness.o")))
                                 .error;
  if (error)
    die("%s", error);
  for (int i = 0; i < view->row_count; i++) {
    show_progress(view, i);
    measure_row(view, &view->rows[i]);
  }
  show_progress(view, view->row_count);
}
