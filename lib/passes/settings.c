#include "passes/settings.h"

#include "loopx/glue/function.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((format(printf, 2, 3))) static bool complain(LoopxError *error, const char *format,
                                                           ...) {
  size_t used = strlen(error->text);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->text + used, sizeof error->text - used, format, arguments);
  va_end(arguments);
  return false;
}

static bool is_flag(const Parameter *parameter) {
  return parameter->least == 0 && parameter->greatest == 1;
}

static bool is_named(const char *name, const char *text, size_t length) {
  return strlen(name) == length && memcmp(name, text, length) == 0;
}

static bool read_number(const Parameter *parameter, const char *text, size_t length, long *value,
                        LoopxError *error) {
  if (is_flag(parameter)) {
    *value = !length || is_named("1", text, length) || is_named("true", text, length);
    return *value || is_named("0", text, length) || is_named("false", text, length) ||
           complain(error, "'%s' must stand alone or be 0, 1, false or true, not '%.*s'",
                    parameter->name, (int)length, text);
  }
  char *end;
  errno = 0;
  *value = strtol(text, &end, 10);
  if (length && !errno && end == text + length && *value >= parameter->least &&
      *value <= parameter->greatest)
    return true;
  return complain(error, "'%s' must be a whole number from %ld to %ld, not '%.*s'", parameter->name,
                  parameter->least, parameter->greatest, (int)length, text);
}

static bool complain_of_pass(LoopxError *error, const char *name, size_t length) {
  complain(error, "there is no pass '%.*s'; the passes are", (int)length, name);
  for (unsigned i = 0, listed = 0; i < pass_count; i++)
    complain(error, "%s %s", listed++ ? "," : "", all_passes[i]->name);
  return false;
}

void set_default_parameters(const Pass *pass, long *parameters) {
  for (unsigned i = 0; i < LOOPX_MAX_PARAMETERS; i++)
    parameters[i] = pass->parameters[i].initial;
}

static bool read_parameter(LoopxRequest *request, const char *text, size_t length,
                           LoopxError *error) {
  const Pass *pass = request->pass;
  size_t name = strcspn(text, "=;>"), skip = MIN(name + 1, length);
  unsigned count = 0;
  for (; count < LOOPX_MAX_PARAMETERS && pass->parameters[count].name; count++)
    if (is_named(pass->parameters[count].name, text, name))
      return read_number(&pass->parameters[count], text + skip, length - skip,
                         &request->parameters[count], error);
  complain(error, "%s has no parameter '%.*s'; it takes%s", pass->name, (int)name, text,
           count ? "" : " none");
  for (unsigned i = 0; i < count; i++)
    complain(error, "%s %s=%ld..%ld", i ? "," : "", pass->parameters[i].name,
             pass->parameters[i].least, pass->parameters[i].greatest);
  return false;
}

static bool read_request(const char *text, bool in_loop_pipeline, LoopxRequest *request,
                         LoopxError *error) {
  size_t length = strcspn(text, "<");
  if (is_named("loopx", text, length)) {
    if (text[length])
      return complain(error, "the default pipeline takes no parameters; use -loopx-... options");
    return !in_loop_pipeline || complain(error, "the default pipeline cannot run in loop(...)");
  }
  request->pass = find_pass(text, length);
  if (!request->pass)
    return complain_of_pass(error, text, length);
  if (in_loop_pipeline && !request->pass->works_in_loop_pipeline)
    return complain(error, "%s is a function pass, and cannot run in loop(...)",
                    request->pass->name);
  set_default_parameters(request->pass, request->parameters);
  if (!text[length])
    return true;
  for (text += length; *text == '<' || *text == ';'; text += length) {
    length = strcspn(++text, ";>");
    if (length && !read_parameter(request, text, length, error))
      return false;
  }
  return strcmp(text, ">") == 0 ||
         complain(error, "parameters go between < and >, separated by semicolons");
}

LoopxParseResult loopx_parse_request(const char *text, bool in_loop_pipeline, LoopxRequest *request,
                                     LoopxError *error) {
  *request = (LoopxRequest){0};
  error->text[0] = 0;
  if (!is_named("loopx", text, strcspn(text, "-<")))
    return LOOPX_NOT_OURS;
  return read_request(text, in_loop_pipeline, request, error) ? LOOPX_PARSED : LOOPX_INVALID;
}

/* A range of 0 to 0 marks an option that takes a list of names. */
static const struct {
  Parameter parameter;
  size_t offset;
  const char *summary;
} option_table[] = {
    {{"loopx-disable", 0, 0, 0},
     offsetof(Options, disabled_passes),
     "Passes to turn off, with commas between"},
    {{"loopx-include", 0, 0, 0},
     offsetof(Options, included_functions),
     "Work only on these functions"},
    {{"loopx-exclude", 0, 0, 0},
     offsetof(Options, excluded_functions),
     "Leave these functions alone"},
    {{"loopx-vector-width", 0, 1024, 0},
     offsetof(Options, vector_bits),
     "Vector width in bits, in place of the target's"},
    {{"loopx-ignore-cost", 0, 1, 0},
     offsetof(Options, ignore_cost),
     "Transform wherever it is legal"},
    {{"loopx-stop-after", -1, LONG_MAX, -1},
     offsetof(Options, stop_after),
     "Stop after this many transformations"},
    {{"loopx-growth", 0, INT_MAX, 40000},
     offsetof(Options, growth),
     "Instructions that one function may gain"},
    {{"loopx-l1-cache", 0, 1 << 20, 0}, offsetof(Options, l1_cache), "Level 1 data cache in KiB"},
    {{"loopx-l2-cache", 0, 1 << 20, 0}, offsetof(Options, l2_cache), "Level 2 cache in KiB"},
    {{"loopx-parallel", 0, 1, 0},
     offsetof(Options, parallel),
     "Run independent iterations on several cores, through OpenMP"},
    {{"loopx-verify", 0, 1, 0},
     offsetof(Options, verify),
     "Verify the IR after each transformation"},
};

const char *loopx_option_name(unsigned index) {
  return index < COUNT_OF(option_table) ? option_table[index].parameter.name : NULL;
}

const char *loopx_option_summary(unsigned index) { return option_table[index].summary; }
bool loopx_option_is_flag(unsigned index) { return is_flag(&option_table[index].parameter); }

static Names split(Arena *arena, const char *text, const char *separators) {
  Names names = {0};
  while (text && *(text += strspn(text, separators))) {
    size_t length = strcspn(text, separators);
    LIST_PUSH(arena, names, arena_format(arena, "%.*s", (int)length, text));
    text += length;
  }
  return names;
}

static bool set_option(LoopxPipeline *pipeline, unsigned index, const char *text,
                       LoopxError *error) {
  const Parameter *parameter = &option_table[index].parameter;
  void *field = (char *)&pipeline->options + option_table[index].offset;
  if (parameter->greatest)
    return read_number(parameter, text, strlen(text), field, error);
  if (!*text)
    return complain(error, "'%s' takes a list, as in -%s=a,b", parameter->name, parameter->name);
  *(const char **)field = arena_format(&pipeline->arena, "%s", text);
  return true;
}

static bool read_option(LoopxPipeline *pipeline, const char *text, LoopxError *error) {
  text += strspn(text, "-");
  size_t name = strcspn(text, "=");
  for (unsigned i = 0; loopx_option_name(i); i++)
    if (is_named(loopx_option_name(i), text, name))
      return set_option(pipeline, i, text + name + (text[name] == '='), error);
  complain(error, "LOOPX_OPTIONS has an unknown option '%.*s'; the options are", (int)name, text);
  for (unsigned i = 0; loopx_option_name(i); i++)
    complain(error, "%s -%s", i ? "," : "", loopx_option_name(i));
  return false;
}

static bool read_environment(LoopxPipeline *pipeline, LoopxError *error) {
  Names words = split(&pipeline->arena, getenv("LOOPX_OPTIONS"), " \t\r\n");
  FOR_EACH (word, words)
    /* People move options here from the command line, where each follows -mllvm. */
    if (strcmp(word, "-mllvm") != 0 && !read_option(pipeline, word, error))
      return false;
  return true;
}

Names split_names(Arena *arena, const char *list) { return split(arena, list, ", "); }

bool pass_is_disabled(const Options *options, const Pass *pass) {
  Arena arena = {0};
  Names names = split_names(&arena, options->disabled_passes);
  bool disabled = false;
  FOR_EACH (name, names)
    disabled |= strcmp(name, pass->name) == 0;
  arena_release(&arena);
  return disabled;
}

static bool read_options(LoopxPipeline *pipeline, const char *const *given, LoopxError *error) {
  for (unsigned i = 0; i < COUNT_OF(option_table); i++)
    if (option_table[i].parameter.greatest)
      *(long *)((char *)&pipeline->options + option_table[i].offset) =
          option_table[i].parameter.initial;
  if (!read_environment(pipeline, error))
    return false;
  for (unsigned i = 0; i < COUNT_OF(option_table); i++)
    if (given[i] && !set_option(pipeline, i, given[i], error))
      return false;
  long bits = pipeline->options.vector_bits;
  if (bits && (bits < 64 || bits & (bits - 1)))
    return complain(error, "'loopx-vector-width' must be 64, 128, 256, 512 or 1024, not %ld", bits);
  Names disabled = split_names(&pipeline->arena, pipeline->options.disabled_passes);
  FOR_EACH (name, disabled)
    if (!find_pass(name, strlen(name)))
      return complain_of_pass(error, name, strlen(name));
  return true;
}

LoopxPipeline *loopx_create_pipeline(const char *const *given, LoopxError *error) {
  LoopxPipeline *pipeline = LoopxAllocate(sizeof *pipeline);
  error->text[0] = 0;
  if (read_options(pipeline, given, error))
    return pipeline;
  loopx_dispose_pipeline(pipeline);
  return NULL;
}

void loopx_dispose_pipeline(LoopxPipeline *pipeline) {
  arena_release(&pipeline->arena);
  free(pipeline);
}
