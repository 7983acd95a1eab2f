// RUN: %emit-ir %s | %opt -passes=sroa,loopx-enumerator -pass-remarks=loopx \
// RUN:   -pass-remarks-missed=loopx -disable-output 2>&1 | FileCheck %s --implicit-check-not=inlined
struct source {
  int (*next)(struct source *);
  int at;
};

static int next_number(struct source *self) { return ++self->at < 50; }

struct source counter = {next_number};

// The loop may leave before it touches `source`, so a guard may not read its method.
// CHECK: the enumerator may not exist when the loop is entered
int take(struct source *source, const int *levels, int most) {
  for (int taken = 0;; taken++) {
    if (levels[taken] >= most)
      return taken;
    if (!source->next(source))
      return -taken;
  }
}
