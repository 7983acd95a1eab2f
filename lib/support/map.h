/* A hash table from pointers to pointers. It cannot be iterated, so output never depends on
   addresses. A zeroed map is empty. */
#ifndef LOOPX_SUPPORT_MAP_H
#define LOOPX_SUPPORT_MAP_H

#include "support/arena.h"

typedef struct {
  struct MapEntry *entries;
  unsigned count, capacity;
} Map;

/* Null if the key is absent. */
void *map_get(const Map *map, const void *key);
void map_put(Arena *arena, Map *map, const void *key, const void *value);

#endif
