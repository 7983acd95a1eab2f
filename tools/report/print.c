/* Prints the report, as text for people or as JSON. */
#include "report.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <wchar.h>

enum { MAX_FUNCTIONS_SHOWN = 3, LAST_CHARACTER = 0x10ffff };

extern char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

typedef enum { AS_TEXT, AS_JSON } Format;

/* Sources and their names can hold any bytes, which must neither steer a terminal nor break JSON.
 */
static void print_escaped(FILE *out, const char *text, Format format) {
  for (size_t size; *text; text += size) {
    wchar_t code = 0;
    size = mbrtowc(&code, text, strnlen(text, MB_LEN_MAX), &(mbstate_t){0});
    if (size > MB_LEN_MAX || code > LAST_CHARACTER) {
      fputs("\uFFFD", out);
      size = 1;
    } else if (code < ' ' || (code >= 0x7f && code < 0xa0)) {
      if (format == AS_JSON)
        fprintf(out, "\\u%04x", (unsigned)code);
      else
        fputs(code == '\t' ? " " : "\uFFFD", out);
    } else {
      bool needs_backslash = format == AS_JSON && (code == '"' || code == '\\');
      fprintf(out, "%s%.*s", needs_backslash ? "\\" : "", (int)size, text);
    }
  }
}

static void print_plain(const char *before, const char *text, const char *after) {
  fputs(before, stdout);
  print_escaped(stdout, text, AS_TEXT);
  fputs(after, stdout);
}

void print_damage(const char *path, const char *why) {
  fputs("loopx-report: ", stderr);
  print_escaped(stderr, path, AS_TEXT);
  fprintf(stderr, ": %s\n", why);
}

static void print_functions(const Outcome *outcome) {
  unsigned shown = MIN(outcome->functions.count, MAX_FUNCTIONS_SHOWN);
  for (unsigned i = 0; i < shown; i++) {
    const char *name = outcome->functions.items[i];
    char *readable = strncmp(name, "_Z", 2) == 0 ? __cxa_demangle(name, NULL, NULL, NULL) : NULL;
    print_plain(i ? ", " : "    in ", readable ? readable : name, "");
    free(readable);
  }
  if (outcome->functions.count > shown)
    printf(" and %u more", outcome->functions.count - shown);
  putchar('\n');
}

static void print_loop(const Loop *loop, const char *current_folder) {
  const char *file = *loop->file ? loop->file : "(no source location)";
  size_t length = strlen(current_folder);
  if (length && strncmp(file, current_folder, length) == 0 && file[length] == '/')
    file += length + 1;
  print_plain("", file, "");
  if (loop->line)
    printf(":%u:%u", loop->line, loop->column);
  if (loop->hotness)
    printf(" (%" PRIu64 " iterations)", loop->hotness);
  putchar('\n');
  if (loop->source)
    print_plain("  | ", loop->source, "\n");
  FOR_EACH (outcome, loop->outcomes) {
    print_plain(outcome.remark.transformed ? "  optimised: " : "  ", outcome.remark.text, "");
    print_plain(" [", outcome.remark.pass, "]\n");
    if (*outcome.remark.advice)
      print_plain("    to unblock it: ", outcome.remark.advice, "\n");
    print_functions(&outcome);
  }
  putchar('\n');
}

void print_text(const Report *report) {
  char folder[PATH_MAX];
  const char *current_folder = getcwd(folder, sizeof folder) ? folder : "";
  FOR_EACH (loop, report->loops)
    print_loop(&loop, current_folder);
  printf("%u of %u loops optimised, in %u record%s", report->transformed,
         report->transformed + report->declined, report->records, report->records == 1 ? "" : "s");
  if (report->hidden)
    printf("; %u more in system headers", report->hidden);
  putchar('\n');
}

/* An absent or empty text is null. */
static void print_json_string(const char *before, const char *text) {
  bool present = text && *text;
  printf("%s%s", before, present ? "\"" : "null");
  if (present) {
    print_escaped(stdout, text, AS_JSON);
    putchar('"');
  }
}

static void print_json_loop(const Loop *loop) {
  print_json_string("\n  {\"file\": ", loop->file);
  printf(", \"line\": %u, \"column\": %u, \"hotness\": %" PRIu64, loop->line, loop->column,
         loop->hotness);
  print_json_string(", \"source\": ", loop->source);
  fputs(", \"remarks\": [", stdout);
  FOR_EACH (outcome, loop->outcomes) {
    printf("%s\n    {\"optimised\": %s", outcome_index ? "," : "",
           outcome.remark.transformed ? "true" : "false");
    print_json_string(", \"pass\": ", outcome.remark.pass);
    print_json_string(", \"text\": ", outcome.remark.text);
    print_json_string(", \"advice\": ", outcome.remark.advice);
    fputs(", \"functions\": [", stdout);
    FOR_EACH (function, outcome.functions)
      print_json_string(function_index ? ", " : "", function);
    fputs("]}", stdout);
  }
  fputs("]}", stdout);
}

void print_json(const Report *report) {
  printf("{\"records\": %u, \"optimised\": %u, \"not_optimised\": %u, \"in_system_headers\": %u",
         report->records, report->transformed, report->declined, report->hidden);
  fputs(", \"damaged\": [", stdout);
  FOR_EACH (path, report->damaged)
    print_json_string(path_index ? ", " : "", path);
  fputs("], \"loops\": [", stdout);
  FOR_EACH (loop, report->loops) {
    fputs(loop_index ? "," : "", stdout);
    print_json_loop(&loop);
  }
  puts("]}");
}
