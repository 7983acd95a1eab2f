/* What each view compares: its columns, if this machine has their tools, and its rows. */
#include "bench.h"

#include <string.h>

const char *const view_names[VIEW_KINDS] = {"peers", "articles", "short", "threads", "aarch64"};

#ifdef __aarch64__
enum { HOST_IS_AARCH64 = true };
#else
enum { HOST_IS_AARCH64 = false };
#endif

static const char *default_flags(void) {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2") ? "-O3 -march=x86-64-v3" : "-O3";
#else
  return HOST_IS_AARCH64 ? "-O3 -mcpu=native" : "-O3";
#endif
}

static const char *flags_of(const View *view) {
  const Options *options = view->options;
  return options->flags      ? options->flags
         : view->is_emulated ? text("-O3 -mcpu=%s", options->cpu)
                             : default_flags();
}

/* Layout alone moves a short kernel by a fifth, so functions are aligned. */
static Words common_flags(const View *view) {
  return JOIN(split(flags_of(view), " "), WORDS("-w", "-falign-functions=64"));
}

static Words clang(const View *view, Words flags) {
  return JOIN(WORDS(LLVM_TOOL("clang")), view->target_flags, common_flags(view), flags);
}

static Words loopx(const View *view, Words flags) {
  return JOIN(clang(view, flags), WORDS(text("-fpass-plugin=%s", view->options->plugin)));
}

static void add_note(View *view, const char *note) { view->notes = JOIN(view->notes, WORDS(note)); }

static void add_column(View *view, Column column) {
  column.may_round_differently |= HOST_IS_AARCH64 || view->is_emulated;
  view->columns[view->column_count++] = column;
}

static void add_peer(View *view, const char *name, Words compiler) {
  const char *missing = probe(JOIN(compiler, view->link_flags));
  if (missing)
    add_note(view, text("%s is skipped: %s", name, missing));
  else
    add_column(view, (Column){name, compiler, .is_peer = true, .may_round_differently = true});
}

static void note_version(View *view, const char *name, const char *compiler) {
  Outcome outcome = execute(WORDS(compiler, "--version"));
  if (!outcome.error)
    add_note(view, text("%s is %s", name, split(outcome.output, "\n")[0] ?: compiler));
}

static void add_clang(View *view) {
  add_column(view, (Column){"clang", clang(view, NO_WORDS), .is_peer = true});
  note_version(view, "clang", LLVM_TOOL("clang"));
}

static void add_loopx(View *view) {
  add_column(view, (Column){.name = "loopx", .compiler = loopx(view, NO_WORDS)});
}

static void add_all_compilers(View *view, const char *gcc) {
  add_clang(view);
  /* A GCC with its own sysroot finds the headers of Debian's libraries only this way. */
  add_peer(view, "gcc", JOIN(WORDS(gcc, "-idirafter", "/usr/include"), common_flags(view)));
  note_version(view, "gcc", gcc);
  add_peer(view, "polly",
           clang(view, WORDS("-mllvm", "-polly", "-mllvm", "-polly-vectorizer=stripmine")));
  add_loopx(view);
}

static void plan_emulation(View *view) {
  const Options *options = view->options;
  view->is_emulated = true;
  view->title = text("AArch64 estimates for %s, not times", options->cpu);
  view->target_flags = JOIN(WORDS("--target=aarch64-linux-gnu"));
  view->link_flags = JOIN(WORDS("-static"));
  view->skipped =
      execute(WORDS(options->emulator, "--version")).error ?: probe(clang(view, view->link_flags));
  if (view->skipped)
    return;
  Cell cell;
  view->skipped = emulate(options, "./probe", &cell).error;
  add_all_compilers(view, "aarch64-linux-gnu-gcc");
  add_note(view,
           "qemu counts instructions; llvm-mca estimates cycles, with no cache or branch miss");
}

static void plan_threads(View *view) {
  view->title = "loopx on all cores, beside loopx on one";
  view->skipped = probe(clang(view, WORDS("-fopenmp")));
  add_loopx(view);
  const char *load_early = text("-fplugin=%s", view->options->plugin);
  Words compiler = loopx(view, WORDS(load_early, "-mllvm", "-loopx-parallel", "-fopenmp"));
  add_column(view, (Column){"threads", compiler, .is_threaded = true});
}

static void add_columns(View *view) {
  if (view->kind == ARTICLES) {
    view->title = "Each technique alone, with LLVM's loop passes off";
    add_column(view, (Column){.name = "without", .compiler = clang(view, NO_WORDS)});
    add_column(view, (Column){.name = "with", .compiler = clang(view, NO_WORDS)});
  } else if (view->kind == SHORT) {
    view->title = "Nanoseconds a call that loopx loses to clang, at each trip count";
    add_clang(view);
    add_loopx(view);
  } else if (view->kind == THREADS) {
    plan_threads(view);
  } else if (view->kind == AARCH64 && !HOST_IS_AARCH64) {
    plan_emulation(view);
  } else {
    view->title = "loopx beside its peers";
    add_all_compilers(view, view->options->gcc);
  }
}

static void add_rows(View *view, const Kernel *kernel) {
  bool left_out =
      (view->kind == SHORT && !kernel->has_short_trips) ||
      (view->kind == THREADS && !*view->options->filters && strcmp(kernel->group, "nests") != 0);
  if (view->kind == ARTICLES)
    for (int i = 0; i < kernel->technique_count; i++)
      view->rows[view->row_count++] = (Row){.kernel = kernel, .technique = &kernel->techniques[i]};
  else if (!left_out)
    view->rows[view->row_count++] = (Row){.kernel = kernel};
}

View plan_view(ViewKind kind, const Options *options, Catalogue catalogue) {
  Words none = JOIN(NO_WORDS);
  View view = {kind, options, .notes = none, .target_flags = none, .link_flags = none};
  view.rows = allocate(catalogue.count * MAX_TECHNIQUES * sizeof(Row));
  add_columns(&view);
  add_note(&view, text("flags are %s, and sizes %s", flags_of(&view), options->size));
  for (int i = 0; i < catalogue.count && !view.skipped; i++)
    add_rows(&view, &catalogue.items[i]);
  if (!view.row_count && !view.skipped)
    view.skipped = "none of these kernels belongs in it";
  return view;
}
