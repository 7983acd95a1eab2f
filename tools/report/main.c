/* loopx-report: what loopx did to each loop of a build, from its optimisation records. */
#include "loopx/glue/function.h"
#include "report.h"

#include <err.h>
#include <getopt.h>
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

static const char usage[] =
    "usage: loopx-report [OPTION...] [FOLDER-OR-RECORD...]\n"
    "\n"
    "Shows what loopx did to each loop, or why it did nothing and what would help.\n"
    "It reads the records that clang writes with -fsave-optimization-record, by default\n"
    "all those under the current folder. With a profile, the hottest loops come first.\n"
    "\n"
    "  --missed            only loops that were not optimised\n"
    "  --top=N             only the first N loops\n"
    "  --system-headers    also loops in system headers\n"
    "  --source-root=DIR   where to look first for the sources\n"
    "  --json              print JSON\n"
    "  --help, --version\n"
    "\n"
    "The exit status is 1 if a record is damaged or there is none, and 2 for a bad option.\n";

/* The arena's memory, which in the plugin comes from LLVM. */
void *LoopxAllocate(size_t Size) {
  void *memory = calloc(1, Size);
  if (!memory)
    errx(EXIT_FAILURE, "out of memory");
  return memory;
}

static unsigned read_count(const char *text) {
  char *end;
  long count = strtol(text, &end, 10);
  if (*end || count < 1 || count > INT_MAX)
    errx(EXIT_USAGE, "--top takes a positive whole number, not '%s'", text);
  return (unsigned)count;
}

static void read_options(Report *report, int count, char **arguments) {
  static const struct option options[] = {
      {"missed", no_argument, NULL, 'm'},         {"top", required_argument, NULL, 't'},
      {"system-headers", no_argument, NULL, 's'}, {"source-root", required_argument, NULL, 'r'},
      {"json", no_argument, NULL, 'j'},           {"help", no_argument, NULL, 'h'},
      {"version", no_argument, NULL, 'v'},        {0},
  };
  for (int option; (option = getopt_long(count, arguments, "h", options, NULL)) != -1;) {
    switch (option) {
    case 'm':
      report->only_missed = true;
      break;
    case 't':
      report->top = read_count(optarg);
      break;
    case 's':
      report->system_headers = true;
      break;
    case 'r':
      if (access(optarg, X_OK))
        err(EXIT_USAGE, "--source-root: %s", optarg);
      report->source_root = optarg;
      break;
    case 'j':
      report->json = true;
      break;
    case 'h':
      fputs(usage, stdout);
      exit(EXIT_SUCCESS);
    case 'v':
      puts("loopx-report " LOOPX_VERSION);
      exit(EXIT_SUCCESS);
    default:
      errx(EXIT_USAGE, "--help lists the options");
    }
  }
}

int main(int count, char **arguments) {
  Report report = {.top = UINT_MAX};
  read_options(&report, count, arguments);
  prepare_reader(&report);
  setlocale(LC_CTYPE, "C.UTF-8");
  if (optind == count)
    read_records(&report, ".");
  for (int i = optind; i < count; i++)
    read_records(&report, arguments[i]);

  bool failed = report.damaged.count || !report.records;
  if (!report.records && !report.damaged.count)
    warnx("found no optimisation records; compile with -fsave-optimization-record");
  else if (!failed && !report.remarks.count)
    warnx("the records have nothing from loopx; was the plugin loaded, at -O2 or -O3?");

  merge_remarks(&report);
  if (report.json)
    print_json(&report);
  else if (report.records)
    print_text(&report);
  regfree(&report.remark_shape);
  arena_release(&report.arena);
  if (fflush(stdout) || ferror(stdout))
    err(EXIT_FAILURE, "cannot write the report");
  return failed;
}
