/* The source files that remarks point to. */
#include "report.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static const char *find_in(Report *report, const char *folder, const char *name) {
  char path[2 * PATH_MAX], found[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", *name == '/' ? "" : folder, name);
  return realpath(path, found) ? arena_format(&report->arena, "%s", found) : NULL;
}

/* A name is relative to where the compiler ran or to a folder above that, and the record does not
   say which. Builds put their objects below there. */
const char *find_source(Report *report, const char *record, const char *name) {
  const char *found = report->source_root ? find_in(report, report->source_root, name) : NULL;
  char folder[PATH_MAX];
  if (realpath(record, folder))
    for (char *slash; !found && (slash = strrchr(folder, '/'));) {
      *slash = 0;
      found = find_in(report, folder, name);
    }
  if (!found)
    found = find_in(report, ".", name);
  return found ? found : name;
}

bool is_system_header(const char *file) {
  static const char *const folders[] = {"/usr/include/", "/usr/local/include/",
                                        "/include/c++/", "/lib/clang/",
                                        "/lib/gcc/",     "-linux-gnu/include/"};
  for (unsigned i = 0; i < COUNT_OF(folders); i++)
    if (strstr(file, folders[i]))
      return true;
  return false;
}

static const char *trimmed(Arena *arena, const char *line) {
  line += strspn(line, " \t");
  return arena_format(arena, "%.*s", (int)strcspn(line, "\r\n"), line);
}

/* The loops are those of one file. */
static void read_lines(Arena *arena, Loop *loop, const Loop *end) {
  FILE *file = fopen(loop->file, "r");
  if (!file)
    return;
  char *line = NULL;
  size_t capacity = 0;
  for (unsigned number = 1; loop < end && getline(&line, &capacity, file) >= 0; number++)
    for (; loop < end && loop->line <= number; loop++)
      loop->source = loop->line ? trimmed(arena, line) : NULL;
  free(line);
  fclose(file);
}

void read_source_lines(Report *report) {
  Loop *loops = report->loops.items;
  for (unsigned first = 0, next = 0; first < report->loops.count; first = next) {
    while (next < report->loops.count && strcmp(loops[next].file, loops[first].file) == 0)
      next++;
    read_lines(&report->arena, loops + first, loops + next);
  }
}
