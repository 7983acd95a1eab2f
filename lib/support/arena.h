/* Scratch memory, released all at once, and the growable lists that live in it. */
#ifndef LOOPX_SUPPORT_ARENA_H
#define LOOPX_SUPPORT_ARENA_H

#include <stdarg.h>
#include <stddef.h>
#include <string.h>

typedef struct {
  struct ArenaChunk *chunks;
  char *next;
  size_t left;
} Arena;

/* Zeroed, and never null. */
void *arena_allocate(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_format_list(Arena *arena, const char *format, va_list arguments);
void arena_release(Arena *arena);

#define NEW(arena, type) ((type *)arena_allocate(arena, sizeof(type)))
#define NEW_ARRAY(arena, type, count) ((type *)arena_allocate(arena, sizeof(type) * (count)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* A zeroed list is empty. Assigning one shares its items: use LIST_COPY before changing either. */
#define LIST(type)                                                                                 \
  struct {                                                                                         \
    type *items;                                                                                   \
    unsigned count, capacity;                                                                      \
  }

void *arena_grow(Arena *arena, void *items, unsigned count, unsigned *capacity, size_t item_size);

#define LIST_INSERT(arena, list, index, ...)                                                       \
  do {                                                                                             \
    __typeof__(*(list).items) inserted_ = __VA_ARGS__;                                             \
    unsigned at_ = (index);                                                                        \
    (list).items =                                                                                 \
        arena_grow(arena, (list).items, (list).count, &(list).capacity, sizeof inserted_);         \
    memmove((list).items + at_ + 1, (list).items + at_,                                            \
            ((list).count++ - at_) * sizeof inserted_);                                            \
    (list).items[at_] = inserted_;                                                                 \
  } while (0)

#define LIST_PUSH(arena, list, ...) LIST_INSERT(arena, list, (list).count, __VA_ARGS__)

#define LIST_REMOVE(list, index)                                                                   \
  do {                                                                                             \
    unsigned at_ = (index);                                                                        \
    memmove((list).items + at_, (list).items + at_ + 1,                                            \
            (--(list).count - at_) * sizeof *(list).items);                                        \
  } while (0)

#define LIST_COPY(arena, list)                                                                     \
  ((__typeof__(list)){arena_copy(arena, (list).items, (list).count * sizeof *(list).items),        \
                      (list).count, (list).count})

/* Declares `item` as a copy of each element in turn. `break` and `continue` work as usual. */
#define FOR_EACH(item, list)                                                                       \
  for (unsigned item##_index = 0, item##_go = 1; item##_go && item##_index < (list).count;         \
       item##_index++)                                                                             \
    for (__typeof__(*(list).items) item = (item##_go = 0, (list).items[item##_index]); !item##_go; \
         item##_go = 1)

#endif
