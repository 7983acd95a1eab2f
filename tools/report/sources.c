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

void read_source_lines(Report *report) {
  char *line = NULL;
  size_t capacity = 0;
  Loop *loops = report->loops.items;
  for (unsigned i = 0; i < report->loops.count;) {
    const char *path = loops[i].file;
    FILE *file = fopen(path, "r");
    for (unsigned number = 0; i < report->loops.count && strcmp(loops[i].file, path) == 0; i++) {
      while (file && number < loops[i].line && getline(&line, &capacity, file) >= 0)
        number++;
      if (number && number == loops[i].line)
        loops[i].source = trimmed(&report->arena, line);
    }
    if (file)
      fclose(file);
  }
  free(line);
}
