#include "support/map.h"

#include <stdint.h>

struct MapEntry {
  const void *key, *value;
};

static struct MapEntry *find(const Map *map, const void *key) {
  unsigned index = (unsigned)((uintptr_t)key * UINT64_C(0x9E3779B97F4A7C15) >> 32);
  for (;; index++) {
    struct MapEntry *entry = &map->entries[index & (map->capacity - 1)];
    if (!entry->key || entry->key == key)
      return entry;
  }
}

void *map_get(const Map *map, const void *key) {
  return map->count ? (void *)find(map, key)->value : NULL;
}

void map_put(Arena *arena, Map *map, const void *key, const void *value) {
  if (2 * map->count >= map->capacity) {
    Map old = *map;
    map->capacity = MAX(2 * old.capacity, 16);
    map->entries = NEW_ARRAY(arena, struct MapEntry, map->capacity);
    for (unsigned i = 0; i < old.capacity; i++)
      if (old.entries[i].key)
        *find(map, old.entries[i].key) = old.entries[i];
  }
  struct MapEntry *entry = find(map, key);
  map->count += !entry->key;
  *entry = (struct MapEntry){key, value};
}
