/* Finds optimisation records and reads loopx's remarks from them. A record is a series of YAML
   documents, nearly all from other passes. Only loopx's go to LLVM's parser, one at a time: that
   is many times faster, and a damaged one does not hide those after it. */
#include "report.h"

#include <llvm-c/Remarks.h>

#include <err.h>
#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

typedef struct {
  Report *report;
  const char *path;
  const char *last_name, *last_source; /* Remarks in a row are mostly about one source file. */
  bool damaged;
} Record;

static void note_damage(Record *record, const char *why) {
  if (record->damaged)
    return;
  record->damaged = true;
  print_damage(record->path, why);
  Arena *arena = &record->report->arena;
  LIST_PUSH(arena, record->report->damaged, arena_format(arena, "%s", record->path));
}

/* Decodes the escape after a backslash and returns its length. */
static size_t read_escape(const char *text, char **out) {
  static const char letters[] = "abtnvfreN_LP";
  static const wchar_t meanings[] = {7, 8, 9, 10, 11, 12, 13, 27, 0x85, 0xa0, 0x2028, 0x2029};
  int digits = *text == 'x' ? 2 : *text == 'u' ? 4 : *text == 'U' ? 8 : 0;
  char number[9];
  snprintf(number, sizeof number, "%.*s", digits, text + 1);
  const char *letter = memchr(letters, *text, COUNT_OF(meanings));
  wchar_t code = digits   ? (wchar_t)strtoul(number, NULL, 16)
                 : letter ? meanings[letter - letters]
                          : *text;
  int size = wctomb(*out, code);
  *out += MAX(size, 0);
  return 1 + strlen(number);
}

/* LLVM's parser drops single quotes, keeps double ones, and decodes neither kind of string. */
static const char *read_string(Arena *arena, LLVMRemarkStringRef string) {
  const char *text = LLVMRemarkStringGetData(string);
  size_t length = LLVMRemarkStringGetLen(string);
  bool double_quoted = length > 1 && text[0] == '"' && text[length - 1] == '"';
  char *result = arena_allocate(arena, 2 * length + MB_LEN_MAX), *out = result;
  for (size_t i = double_quoted; i + double_quoted < length; i++) {
    if (double_quoted && text[i] == '\\') {
      i += read_escape(text + i + 1, &out);
      continue;
    }
    *out++ = text[i];
    i += !double_quoted && text[i] == '\'' && text[i + 1] == '\'';
  }
  return result;
}

static void read_location(Record *record, LLVMRemarkDebugLocRef location, Remark *remark) {
  const char *name =
      read_string(&record->report->arena, LLVMRemarkDebugLocGetSourceFilePath(location));
  if (!record->last_name || strcmp(name, record->last_name) != 0) {
    record->last_name = name;
    record->last_source = find_source(record->report, record->path, name);
  }
  remark->file = record->last_source;
  remark->line = LLVMRemarkDebugLocGetSourceLine(location);
  remark->column = LLVMRemarkDebugLocGetSourceColumn(location);
}

static bool add_remark(Record *record, LLVMRemarkEntryRef entry) {
  Arena *arena = &record->report->arena;
  Remark remark = {
      .file = "",
      .function = read_string(arena, LLVMRemarkEntryGetFunctionName(entry)),
      .pass = read_string(arena, LLVMRemarkEntryGetPassName(entry)),
      .advice = "",
      .hotness = LLVMRemarkEntryGetHotness(entry),
      .transformed = LLVMRemarkEntryGetType(entry) == LLVMRemarkTypePassed,
      .from_linker = strstr(record->path, "opt.ld.yaml"),
  };
  if (LLVMRemarkEntryGetDebugLoc(entry))
    read_location(record, LLVMRemarkEntryGetDebugLoc(entry), &remark);
  for (LLVMRemarkArgRef argument = LLVMRemarkEntryGetFirstArg(entry); argument;
       argument = LLVMRemarkEntryGetNextArg(argument, entry)) {
    const char *key = read_string(arena, LLVMRemarkArgGetKey(argument));
    if (strcmp(key, "Text") == 0)
      remark.text = read_string(arena, LLVMRemarkArgGetValue(argument));
    else if (strcmp(key, "Advice") == 0)
      remark.advice = read_string(arena, LLVMRemarkArgGetValue(argument));
  }
  if (remark.text)
    LIST_PUSH(arena, record->report->remarks, remark);
  return remark.text;
}

/* LLVM's parser can crash on broken YAML, so it gets only documents of the shape that LLVM writes.
 */
#define PLAIN "[A-Za-z0-9_.^/][-A-Za-z0-9_.^/, ]*"
#define NAME "[A-Za-z0-9_.^/][-A-Za-z0-9_.^/ ]*"
#define QUOTED "'([\t -&(-~]|'')*'|\"([^\"\\\n]|\\\\[^\n])*\""
#define EOL "\r?\n"
#define VALUE ": +(" PLAIN "|" QUOTED ")" EOL
#define COMMA ", *( |" EOL " +)"
#define NUMBER ": +[0-9]+"
#define LOCATION                                                                                   \
  "DebugLoc: +\\{ File: +(" NAME "|" QUOTED ")" COMMA "Line" NUMBER COMMA "Column" NUMBER " }" EOL

void prepare_reader(Report *report) {
  static const char shape[] =
      "^--- !(Passed|Missed)" EOL "Pass" VALUE "Name" VALUE "(" LOCATION ")?Function" VALUE
      "(Hotness" NUMBER EOL ")?Args:" EOL "(  - [A-Za-z]+" VALUE ")+\\.\\.\\." EOL "[\r\n]*$";
  if (regcomp(&report->remark_shape, shape, REG_EXTENDED | REG_NOSUB))
    errx(EXIT_FAILURE, "out of memory");
}

static bool parse_document(Record *record, const char *text, size_t length) {
  regmatch_t range = {0, (regoff_t)length};
  if (regexec(&record->report->remark_shape, text, 1, &range, REG_STARTEND))
    return false;
  LLVMRemarkParserRef parser = LLVMRemarkParserCreateYAML(text, length);
  LLVMRemarkEntryRef entry = LLVMRemarkParserGetNext(parser);
  bool parsed = entry && add_remark(record, entry);
  if (entry)
    LLVMRemarkEntryDispose(entry);
  LLVMRemarkParserDispose(parser);
  return parsed;
}

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* False if the document is damaged. */
static bool read_document(Record *record, const char *text, size_t length) {
  const char *pass = memmem(text, length, "\nPass:", strlen("\nPass:"));
  if (!starts_with(text, "--- !") || !pass || !memmem(text, length, "\n...", strlen("\n...")))
    return false;
  pass += strlen("\nPass:");
  return !starts_with(pass + strspn(pass, " '\""), "loopx") || parse_document(record, text, length);
}

static void read_documents(Record *record, const char *text, const char *end) {
  for (const char *start = text, *next; start < end; start = next) {
    next = memmem(start, end - start, "\n--- !", strlen("\n--- !"));
    next = next ? next + 1 : end;
    if (read_document(record, start, next - start) || record->damaged)
      continue;
    unsigned line = 1;
    for (const char *at = text; at < start; at++)
      line += *at == '\n';
    note_damage(record, arena_format(&record->report->arena,
                                     "the remark at line %u is damaged or cut short", line));
  }
}

static void read_record(Record *record) {
  FILE *file = fopen(record->path, "r");
  if (!file) {
    note_damage(record, strerror(errno));
    return;
  }
  record->report->records++;
  char *text = NULL;
  size_t capacity = 0;
  ssize_t length = getdelim(&text, &capacity, '\0', file);
  if (length > 0 && starts_with(text, "RMRK"))
    note_damage(record, "only YAML records can be read; compile with -fsave-optimization-record");
  else if (length > 0)
    read_documents(record, text, text + strlen(text));
  if (!feof(file))
    note_damage(record, ferror(file) ? strerror(errno) : "it holds binary data");
  free(text);
  fclose(file);
}

/* As the compiler names them, and the linker. */
static bool is_record_name(const char *name) {
  return fnmatch("*.opt.yaml", name, 0) == 0 || fnmatch("*opt.ld.yaml*", name, 0) == 0;
}

static int compare_names(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

void read_records(Report *report, char *path) {
  FTS *walk =
      fts_open((char *[]){path, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_names);
  if (!walk) {
    note_damage(&(Record){.report = report, .path = path}, strerror(errno));
    return;
  }
  for (FTSENT *entry; (entry = fts_read(walk));) {
    Record record = {.report = report, .path = entry->fts_path};
    int kind = entry->fts_info;
    if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS)
      note_damage(&record, strerror(entry->fts_errno));
    else if (kind != FTS_D && kind != FTS_DP &&
             (entry->fts_level == FTS_ROOTLEVEL || is_record_name(entry->fts_name)))
      read_record(&record);
  }
  fts_close(walk);
}
