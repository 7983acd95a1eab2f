// Loops whose guard might read what is not there, and implementations that cannot be used.
// RUN: %emit-ir %s --target=x86_64-linux-gnu \
// RUN:   | %opt -passes=sroa,simplifycfg,early-cse,loopx-enumerator -pass-remarks=loopx \
// RUN:     -pass-remarks-missed=loopx -disable-output 2>&1 | FileCheck %s --implicit-check-not=inlined
// CHECK-COUNT-6: the enumerator may not exist
// CHECK-COUNT-4: no small implementation
typedef struct Source {
  int kind;
  int (*next)(struct Source *);
} Source;

typedef struct {
  Source *source;
} Owner;

static int count_down(Source *self) { return --self->kind; }
Source counter = {9, count_down};

void close_it(Source *);

// An object of another kind may end after its first field.
void tagged(Source *source) {
  while (source->kind == 1 && source->next(source)) {
  }
}

// The source may have been freed.
void after_a_call(Source *source, const int *is_open) {
  if (source->next)
    close_it(source);
  else
    return;
  while (*is_open && source->next(source)) {
  }
}

// In these the owner may have no source on entry.
void after_a_step(Owner *owner) {
  owner->source->next(owner->source);
  while (owner->source && owner->source->next(owner->source)) {
  }
}

void after_clearing(Owner *owner, void *memory, unsigned long size) {
  if (!owner->source->next)
    return;
  __builtin_memset(memory, 0, size);
  while (owner->source && owner->source->next(owner->source)) {
  }
}

void reads_the_old_one(Owner *owner, Source **slot) {
  Source *old = owner->source;
  *slot = 0;
  while (old->next && owner->source && owner->source->next(owner->source)) {
  }
}

void sets_it_first(Owner *owner, Source **slot) {
  do
    *slot = &counter;
  while (owner->source->next(owner->source));
}

// The guard would be one more read of the method.
typedef int (*Next)(Source *);
void changing(Source *source) {
  while ((*(Next volatile *)&source->next)(source)) {
  }
}

// Each of these has one candidate of its type.
#define DRAIN(type)                                                                                \
  typedef struct {                                                                                 \
    type (*next)(void *);                                                                          \
  } Table_##type;                                                                                  \
  void drain_##type(Table_##type **object) {                                                       \
    while ((*object)->next(object)) {                                                              \
    }                                                                                              \
  }
DRAIN(char)
DRAIN(short)
DRAIN(long)
DRAIN(float)

// The table may be written, or replaced at link time.
static char in_open_table(void *self) { return 0; }
Table_char open_table = {in_open_table};
static short in_weak_table(void *self) { return 0; }
__attribute__((weak)) const Table_short weak_table = {in_weak_table};

// The function needs another target, or cannot be copied.
__attribute__((target("avx2"))) static long wide(void *self) { return 0; }
const Table_long wide_table = {wide};
__attribute__((returns_twice)) int save(void);
static float saves(void *self) { return save(); }
const Table_float saving_table = {saves};
