/* The command line of loopx-bench. */
#include "bench.h"

#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: loopx-bench [OPTION...] [FILTER...]\n"
    "\n"
    "Builds kernels with loopx and its peers, checks their output, and times them in turn.\n"
    "A filter is a regular expression, looked for in GROUP/NAME.\n"
    "\n"
    "  --view LIST      what to measure, with commas between, or 'all':\n"
    "      peers        loopx beside clang, GCC and Polly (the default)\n"
    "      articles     each article's technique alone\n"
    "      short        time lost per call at 0 to 16 trips\n"
    "      threads      the nests, with -loopx-parallel\n"
    "      aarch64      estimates from qemu and llvm-mca; on AArch64, times\n"
    "  --size SIZE      small, or large (the default)\n"
    "  --runs N         runs of each program (default 5)\n"
    "  --flags FLAGS    for every compiler (default -O3, with -march=x86-64-v3 if it runs)\n"
    "  --json FILE      also write every figure as JSON\n"
    "  --chart FILE     also draw the speed-ups as SVG\n"
    "  --gcc PROGRAM    the GCC to compare with (default $GCC, or gcc)\n"
    "  --qemu PROGRAM   the emulator (default qemu-aarch64)\n"
    "  --cpu NAME       the core that is estimated (default neoverse-n1)\n"
    "  --plugin FILE    another build of the plugin\n"
    "  --kernels FOLDER other kernels, as FOLDER/GROUP/NAME.c or .cpp\n"
    "  --list           name the kernels, and measure nothing\n"
    "  --quiet          show no progress\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 1 if a kernel fails to build or gives a wrong output, 2 for a bad option.\n";

typedef struct {
  Options options;
  bool views[VIEW_KINDS], list;
  const char *json, *chart;
} Request;

/* The work is done in another folder. */
static const char *absolute(const char *path) {
  char folder[PATH_MAX];
  return *path == '/' || !getcwd(folder, sizeof folder) ? path : text("%s/%s", folder, path);
}

static const char *program_path(const char *name) {
  return strchr(name, '/') ? absolute(name) : name;
}

static const char *existing(const char *path) {
  if (access(path, R_OK))
    die("cannot read %s: %s", path, strerror(errno));
  return absolute(path);
}

/* Better to fail now than after minutes of measuring. */
static const char *writable(const char *path) {
  int file = open(path, O_WRONLY | O_CREAT, 0666);
  if (file < 0)
    die("cannot write %s: %s", path, strerror(errno));
  close(file);
  return absolute(path);
}

static void select_views(Request *request, const char *list) {
  Words names = split(list, ",");
  do {
    const char *name = *names ?: "";
    bool known = false;
    for (int kind = 0; kind < VIEW_KINDS; kind++)
      if (strcmp(name, view_names[kind]) == 0 || strcmp(name, "all") == 0)
        known = request->views[kind] = true;
    if (!known)
      die("there is no view '%s'; the views are peers, articles, short, threads, aarch64 and all",
          name);
  } while (*++names);
}

static int read_runs(const char *argument) {
  char *end;
  long runs = strtol(argument, &end, 10);
  if (*end || runs < 1 || runs > MAX_RUNS)
    die("--runs must be a whole number from 1 to %d, not '%s'", MAX_RUNS, argument);
  return (int)runs;
}

static void read_option(Request *request, int letter, const char *argument) {
  Options *options = &request->options;
  switch (letter) {
  case 'v':
    select_views(request, argument);
    break;
  case 's':
    if (strcmp(argument, "small") != 0 && strcmp(argument, "large") != 0)
      die("--size must be small or large, not '%s'", argument);
    options->size = argument;
    break;
  case 'r':
    options->runs = read_runs(argument);
    break;
  case 'f':
    options->flags = argument;
    break;
  case 'j':
    request->json = writable(argument);
    break;
  case 'c':
    request->chart = writable(argument);
    break;
  case 'g':
    options->gcc = program_path(argument);
    break;
  case 'e':
    options->emulator = program_path(argument);
    break;
  case 'u':
    options->cpu = argument;
    break;
  case 'p':
    options->plugin = existing(argument);
    break;
  case 'k':
    options->kernels = existing(argument);
    break;
  case 'l':
    request->list = true;
    break;
  case 'q':
    options->quiet = true;
    break;
  case 'h':
    fputs(usage, stdout);
    exit(0);
  case 'V':
    puts("loopx-bench " LOOPX_VERSION);
    exit(0);
  default:
    die("--help lists the options");
  }
}

static Request read_request(int count, char **arguments) {
  static const struct option known[] = {
      {"view", required_argument, NULL, 'v'},    {"size", required_argument, NULL, 's'},
      {"runs", required_argument, NULL, 'r'},    {"flags", required_argument, NULL, 'f'},
      {"json", required_argument, NULL, 'j'},    {"chart", required_argument, NULL, 'c'},
      {"gcc", required_argument, NULL, 'g'},     {"qemu", required_argument, NULL, 'e'},
      {"cpu", required_argument, NULL, 'u'},     {"plugin", required_argument, NULL, 'p'},
      {"kernels", required_argument, NULL, 'k'}, {"list", no_argument, NULL, 'l'},
      {"quiet", no_argument, NULL, 'q'},         {"help", no_argument, NULL, 'h'},
      {"version", no_argument, NULL, 'V'},       {0}};
  Request request = {.options = {.plugin = PLUGIN_PATH,
                                 .kernels = BENCH_FOLDER,
                                 .gcc = program_path(getenv("GCC") ?: "gcc"),
                                 .emulator = "qemu-aarch64",
                                 .size = "large",
                                 .cpu = "neoverse-n1",
                                 .runs = 5}};
  for (int letter; (letter = getopt_long(count, arguments, "h", known, NULL)) != -1;)
    read_option(&request, letter, optarg);
  request.options.filters = (Words)arguments + optind;
  if (!memchr(request.views, true, sizeof request.views))
    request.views[PEERS] = true;
  return request;
}

static void save(const char *path, void write(FILE *, const View *, int), const View *views,
                 int count) {
  if (!path)
    return;
  FILE *file = fopen(path, "w");
  if (file)
    write(file, views, count);
  if (!file || fclose(file))
    die("cannot write %s: %s", path, strerror(errno));
}

int main(int count, char **arguments) {
  Request request = read_request(count, arguments);
  Catalogue catalogue = find_kernels(&request.options);
  if (request.list) {
    for (int i = 0; i < catalogue.count; i++)
      puts(row_label(&(Row){.kernel = &catalogue.items[i]}));
    return 0;
  }
  enter_scratch_folder();
  View views[VIEW_KINDS];
  int view_count = 0, failures = 0;
  for (int kind = 0; kind < VIEW_KINDS; kind++) {
    if (!request.views[kind])
      continue;
    View *view = &views[view_count++];
    *view = plan_view(kind, &request.options, catalogue);
    measure_view(view);
    print_table(view);
    for (int i = 0; i < view->row_count; i++)
      failures += view->rows[i].failure != NULL;
  }
  save(request.json, write_json, views, view_count);
  save(request.chart, write_chart, views, view_count);
  if (failures)
    fprintf(stderr, "loopx-bench: %d failed\n", failures);
  return failures > 0;
}
