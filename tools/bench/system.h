/* Memory, text, files and child processes. Memory lasts until the program ends. */
#ifndef LOOPX_BENCH_SYSTEM_H
#define LOOPX_BENCH_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))
#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

/* For bad options and files: exits with status 2. */
PRINTF_LIKE _Noreturn void die(const char *format, ...);
void *allocate(size_t size); /* Zeroed. */
PRINTF_LIKE char *text(const char *format, ...);
char *read_file(const char *path);

/* A null-terminated list, such as a command. */
typedef const char *const *Words;
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NO_WORDS ((const char *const[]){NULL})
#define JOIN(...) join((const Words[]){__VA_ARGS__, NULL})
Words join(const Words *lists);
Words split(const char *string, const char *separators);

/* Moves to a new folder, which is removed when the program ends. */
void enter_scratch_folder(void);

typedef struct {
  const char *error; /* Null after success. */
  const char *output, *diagnostics;
  double cpu_seconds;
} Outcome;

Outcome execute(Words command);
Outcome execute_on_one_core(Words command);

#endif
