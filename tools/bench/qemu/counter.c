/* A qemu plugin that counts the AArch64 instructions executed while the harness's clock runs, and
   samples evenly spaced windows of them for llvm-mca. Its one argument is report=FILE. */
#include "counter.h"
#include "interface.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const int qemu_plugin_version = 1;

enum { MAX_WINDOWS = 24, GETPPID = 173 };

typedef struct {
  size_t length;
  uint32_t words[];
} Block;

static FILE *report;
static bool counting;
static uint64_t executed, spacing = WINDOW_LENGTH;
static uint32_t samples[MAX_WINDOWS * WINDOW_LENGTH];
static size_t sampled;

static void drop_every_other_window(void) {
  for (size_t i = 1; i < MAX_WINDOWS / 2; i++)
    memcpy(samples + i * WINDOW_LENGTH, samples + 2 * i * WINDOW_LENGTH,
           WINDOW_LENGTH * sizeof *samples);
  sampled /= 2;
  spacing *= 2;
}

static void on_execution(unsigned cpu, void *data) {
  (void)cpu;
  const Block *block = data;
  if (!counting)
    return;
  executed += block->length;
  for (size_t i = 0; i < block->length && executed > sampled / WINDOW_LENGTH * spacing; i++) {
    samples[sampled++] = block->words[i];
    if (sampled == sizeof samples / sizeof *samples)
      drop_every_other_window();
  }
}

static void on_translation(uint64_t id, Translation *translation) {
  (void)id;
  size_t length = qemu_plugin_tb_n_insns(translation);
  Block *block = malloc(sizeof *block + length * sizeof *block->words);
  if (!block)
    abort();
  block->length = length;
  for (size_t i = 0; i < length; i++)
    memcpy(&block->words[i], qemu_plugin_insn_data(qemu_plugin_tb_get_insn(translation, i)),
           sizeof *block->words);
  qemu_plugin_register_vcpu_tb_exec_cb(translation, on_execution, 0, block);
}

static void on_system_call(uint64_t id, unsigned cpu, int64_t number) {
  (void)id, (void)cpu;
  counting ^= number == GETPPID;
}

static void write_report(uint64_t id, void *data) {
  (void)id, (void)data;
  fprintf(report, "# %llu\n", (unsigned long long)executed);
  for (size_t i = 0; i < sampled; i++)
    fprintf(report, "%u %u %u %u\n", samples[i] & 255, samples[i] >> 8 & 255,
            samples[i] >> 16 & 255, samples[i] >> 24);
  fclose(report);
}

int qemu_plugin_install(uint64_t id, const void *information, int count, char **arguments) {
  (void)information;
  const char *path = count == 1 ? strchr(arguments[0], '=') : NULL;
  if (!path || !(report = fopen(path + 1, "w")))
    return 1;
  qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
  qemu_plugin_register_vcpu_syscall_cb(id, on_system_call);
  qemu_plugin_register_atexit_cb(id, write_report, NULL);
  return 0;
}
