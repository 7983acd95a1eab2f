#include "system.h"

#include <errno.h>
#include <ftw.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SECONDS_TO_HANG = 300, STACK_BYTES = 256 << 20, CANNOT_START = 127 };

typedef union Allocation {
  union Allocation *previous;
  max_align_t alignment;
} Allocation;

static Allocation *last_allocation;
static const char *scratch_folder;
static volatile sig_atomic_t stop_signal;

void die(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("loopx-bench: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  exit(2);
}

void *allocate(size_t size) {
  Allocation *allocation = calloc(1, sizeof *allocation + size);
  if (!allocation)
    die("out of memory");
  allocation->previous = last_allocation;
  last_allocation = allocation;
  return allocation + 1;
}

char *text(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t size = vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *result = allocate(size);
  va_start(arguments, format);
  vsnprintf(result, size, format, arguments);
  va_end(arguments);
  return result;
}

char *read_file(const char *path) {
  struct stat status;
  FILE *file = fopen(path, "r");
  if (!file || fstat(fileno(file), &status))
    die("cannot read %s: %s", path, strerror(errno));
  char *contents = allocate(status.st_size + 1);
  if (fread(contents, 1, status.st_size, file) != (size_t)status.st_size)
    die("cannot read all of %s", path);
  fclose(file);
  return contents;
}

Words join(const Words *lists) {
  size_t count = 0;
  for (const Words *list = lists; *list; list++)
    for (Words word = *list; *word; word++)
      count++;
  const char **joined = allocate((count + 1) * sizeof *joined), **next = joined;
  for (const Words *list = lists; *list; list++)
    for (Words word = *list; *word; word++)
      *next++ = *word;
  return joined;
}

Words split(const char *string, const char *separators) {
  const char **words = allocate((strlen(string) / 2 + 2) * sizeof *words), **next = words;
  char *rest = text("%s", string);
  while ((*next = strtok_r(rest, separators, &rest)))
    next++;
  return words;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  return remove(path);
}

static void remove_scratch_folder(void) {
  nftw(scratch_folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void note_signal(int number) { stop_signal = number; }

void enter_scratch_folder(void) {
  const char *parent = getenv("TMPDIR") ?: "/tmp";
  char *folder = text("%s/loopx-bench-XXXXXX", parent);
  if (!mkdtemp(folder) || chdir(folder) || !(scratch_folder = getcwd(NULL, 0)))
    die("cannot make a folder in %s: %s", parent, strerror(errno));
  atexit(remove_scratch_folder);
  static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
  for (int i = 0; i < COUNT_OF(signals); i++)
    signal(signals[i], note_signal);
}

static void keep_to_last_core(void) {
  cpu_set_t cores;
  sched_getaffinity(0, sizeof cores, &cores);
  for (int core = 0; CPU_COUNT(&cores) > 1; core++)
    CPU_CLR(core, &cores);
  sched_setaffinity(0, sizeof cores, &cores);
}

static _Noreturn void become(Words command, bool on_one_core) {
  if (on_one_core) {
    keep_to_last_core();
    /* Without its pass, a kernel may recurse a million calls deep. */
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    stack.rlim_cur = stack.rlim_max < STACK_BYTES ? stack.rlim_max : STACK_BYTES;
    setrlimit(RLIMIT_STACK, &stack);
  }
  alarm(SECONDS_TO_HANG);
  if (freopen("output", "w", stdout) && freopen("diagnostics", "w", stderr))
    execvp(command[0], (char *const *)command);
  dprintf(STDERR_FILENO, "%s", strerror(errno));
  _exit(CANNOT_START);
}

static const char *describe_failure(const char *program, int status, const char *diagnostics) {
  if (WIFSIGNALED(status))
    return text("%s: %s", program,
                WTERMSIG(status) == SIGALRM ? "did not finish" : strsignal(WTERMSIG(status)));
  const char *line = strstr(diagnostics, "error: ") ?: diagnostics;
  if (!*line)
    return text("%s: exit status %d", program, WEXITSTATUS(status));
  return text("%s: %.*s", program, (int)strcspn(line, "\n"), line);
}

static Outcome execute_child(Words command, bool on_one_core) {
  fflush(NULL);
  pid_t child = fork();
  if (child == 0)
    become(command, on_one_core);
  int status;
  struct rusage usage;
  if (child < 0 || wait4(child, &status, 0, &usage) < 0)
    die("cannot run %s: %s", command[0], strerror(errno));
  if (stop_signal)
    exit(128 + stop_signal);
  Outcome outcome = {
      .output = read_file("output"),
      .diagnostics = read_file("diagnostics"),
      .cpu_seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                     (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6,
  };
  if (status)
    outcome.error = describe_failure(basename(command[0]), status, outcome.diagnostics);
  return outcome;
}

Outcome execute(Words command) { return execute_child(command, false); }
Outcome execute_on_one_core(Words command) { return execute_child(command, true); }
