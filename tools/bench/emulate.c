/* Estimates for AArch64. qemu counts the instructions executed, and llvm-mca times windows of the
   real trace, so that chains of dependent instructions are followed across branches. */
#include "bench.h"
#include "qemu/counter.h"

#include <stdlib.h>
#include <string.h>

static void write_windows(const char *assembly) {
  FILE *file = fopen("windows.s", "w");
  if (!file)
    die("cannot write in the scratch folder");
  int count = 0;
  for (Words line = split(assembly, "\n"); *line; line++) {
    if (strstr(*line, ".text"))
      continue;
    if (count % WINDOW_LENGTH == 0)
      fputs(count ? "# LLVM-MCA-END\n# LLVM-MCA-BEGIN\n" : "# LLVM-MCA-BEGIN\n", file);
    fprintf(file, "%s\n", *line);
    count++;
  }
  fclose(file);
}

static double total_of(const char *label, const char *report) {
  double total = 0;
  while ((report = strstr(report, label)))
    total += strtod(report += strlen(label), NULL);
  return total;
}

static const char *estimate_cycles(const Options *options, Cell *cell) {
  const char *triple = "aarch64-linux-gnu", *cpu = text("-mcpu=%s", options->cpu);
  Outcome assembly =
      execute(WORDS(LLVM_TOOL("llvm-mc"), "-disassemble", "-triple", triple, cpu, "trace"));
  if (assembly.error)
    return assembly.error;
  write_windows(assembly.output);
  Outcome report = execute(WORDS(LLVM_TOOL("llvm-mca"), "-mtriple", triple, cpu, "-iterations=1",
                                 "-call-latency=1", "-skip-unsupported-instructions=any",
                                 "-all-views=false", "-summary-view", "windows.s"));
  if (!report.error)
    cell->cycles = cell->instructions * total_of("\nTotal Cycles:", report.output) /
                   total_of("\nInstructions:", report.output);
  return report.error;
}

Outcome emulate(const Options *options, const char *program, Cell *cell) {
  Outcome outcome =
      execute(WORDS(options->emulator, "-cpu", "max,sve128=on", "-plugin",
                    text("%s,report=trace", COUNTER_PATH), program, options->size, "emulated"));
  if (outcome.error)
    return outcome;
  cell->instructions = total_of("#", read_file("trace"));
  if (cell->instructions > 0)
    outcome.error = estimate_cycles(options, cell);
  return outcome;
}
