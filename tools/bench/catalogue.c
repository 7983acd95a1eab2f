/* Finds the kernels, GROUP/NAME.c or .cpp, and reads the directives in their comments. */
#include "bench.h"

#include <glob.h>
#include <regex.h>
#include <string.h>

static bool is_selected(const Options *options, const char *name) {
  bool selected = !*options->filters;
  for (Words filter = options->filters; *filter; filter++) {
    regex_t expression;
    int error = regcomp(&expression, *filter, REG_EXTENDED | REG_NOSUB);
    if (error) {
      char reason[100];
      regerror(error, &expression, reason, sizeof reason);
      die("bad filter '%s': %s", *filter, reason);
    }
    selected |= regexec(&expression, name, 0, NULL, 0) == 0;
    regfree(&expression);
  }
  return selected;
}

static const char *trimmed(const char *string) {
  string += strspn(string, " ");
  int length = (int)strlen(string);
  while (length && string[length - 1] == ' ')
    length--;
  return text("%.*s", length, string);
}

static const char *after(const char *prefix, const char *line) {
  return strncmp(line, prefix, strlen(prefix)) == 0 ? trimmed(line + strlen(prefix)) : NULL;
}

static void add_technique(Kernel *kernel, const char *directive) {
  Words fields = split(directive, "|");
  if (!fields[0] || !fields[1])
    die("%s: a technique is written NAME | PASSES | FIGURE, not '%s'", kernel->path, directive);
  if (kernel->technique_count == MAX_TECHNIQUES)
    die("%s has more than %d techniques", kernel->path, MAX_TECHNIQUES);
  kernel->techniques[kernel->technique_count++] =
      (Technique){trimmed(fields[0]), trimmed(fields[1]), trimmed(fields[2] ?: "")};
}

static void read_directives(Kernel *kernel) {
  const char *source = read_file(kernel->path), *directive;
  kernel->has_short_trips = strstr(source, " trips(");
  for (Words line = split(source, "\r\n"); *line; line++)
    if ((directive = after("// technique:", *line)))
      add_technique(kernel, directive);
    else if ((directive = after("// needs:", *line)))
      kernel->needed_header = directive;
}

static const char *escaped_for_glob(const char *path) {
  char *escaped = allocate(2 * strlen(path) + 1);
  for (char *next = escaped; *path; *next++ = *path++)
    if (strchr("\\*?[", *path))
      *next++ = '\\';
  return escaped;
}

Catalogue find_kernels(const Options *options) {
  glob_t found = {0};
  glob(text("%s/*/*.c*", escaped_for_glob(options->kernels)), 0, NULL, &found);
  Catalogue catalogue = {allocate(found.gl_pathc * sizeof(Kernel)), 0};
  for (size_t i = 0; i < found.gl_pathc; i++) {
    const char *path = text("%s", found.gl_pathv[i]), *suffix = strrchr(path, '.');
    const char *group = path + strlen(options->kernels) + 1;
    const char *name = text("%.*s", (int)(suffix - group), group);
    if ((strcmp(suffix, ".c") != 0 && strcmp(suffix, ".cpp") != 0) || !is_selected(options, name))
      continue;
    Kernel *kernel = &catalogue.items[catalogue.count++];
    Words parts = split(name, "/");
    *kernel = (Kernel){.group = parts[0], .name = parts[1], .path = path};
    read_directives(kernel);
  }
  globfree(&found);
  if (!catalogue.count)
    die("no kernel in %s matches; --list without a filter names them all", options->kernels);
  return catalogue;
}
