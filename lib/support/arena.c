#include "support/arena.h"

#include "loopx/glue/function.h"

#include <stdio.h>
#include <stdlib.h>

/* AddressSanitizer sees an overrun only if each object has a chunk to itself. */
#ifdef __SANITIZE_ADDRESS__
enum { CHUNK_SIZE = 0 };
#else
enum { CHUNK_SIZE = 16 << 10 };
#endif

struct ArenaChunk {
  struct ArenaChunk *previous;
  max_align_t data[];
};

void *arena_allocate(Arena *arena, size_t size) {
  size = (MAX(size, 1) + sizeof(void *) - 1) & -sizeof(void *);
  if (size > arena->left) {
    arena->left = MAX(size, CHUNK_SIZE);
    struct ArenaChunk *chunk = LoopxAllocate(sizeof *chunk + arena->left);
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    arena->next = (char *)chunk->data;
  }
  arena->next += size;
  arena->left -= size;
  return arena->next - size;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
  return size ? memcpy(arena_allocate(arena, size), data, size) : NULL;
}

void *arena_grow(Arena *arena, void *items, unsigned count, unsigned *capacity, size_t item_size) {
  if (count < *capacity)
    return items;
  *capacity = MAX(2 * count, 4);
  void *grown = arena_allocate(arena, *capacity * item_size);
  return count ? memcpy(grown, items, count * item_size) : grown;
}

char *arena_format_list(Arena *arena, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
  va_end(again);
  char *text = arena_allocate(arena, size);
  vsnprintf(text, size, format, arguments);
  return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = arena_format_list(arena, format, arguments);
  va_end(arguments);
  return text;
}

void arena_release(Arena *arena) {
  while (arena->chunks) {
    struct ArenaChunk *previous = arena->chunks->previous;
    free(arena->chunks);
    arena->chunks = previous;
  }
  *arena = (Arena){0};
}
