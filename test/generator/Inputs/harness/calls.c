/* Chooses the sizes, data and overlaps of a call. */
#include "state.h"

Call call;

static double work_of(const long *sizes) {
  double work = 1;
  for (int i = 0; i < DIMENSIONS; i++)
    for (int power = 0; power < call.kernel->powers[i]; power++)
      work *= (double)(sizes[i] + !sizes[i]);
  return work;
}

static void choose_sizes(uint64_t *stream, long limit) {
  static const long round_sizes[] = {8, 16, 24, 32, 48, 64, 96, 128, 256, 320, 512, 1024, 4096};
  long largest = call.kernel->largest_size;
  const long *fixed = call.kernel->fixed_sizes;
  for (int i = 0; i < DIMENSIONS; i++) {
    long kind = below(stream, 8) + (limit > 1000 ? 3 : 0) + (limit > 10000 ? 4 : 0);
    long chosen = kind < 2    ? below(stream, 5)
                  : kind < 4  ? below(stream, 20)
                  : kind < 7  ? below(stream, 70)
                  : kind < 11 ? ONE_OF(stream, round_sizes) + below(stream, 3) - 1
                              : 301 + below(stream, 300);
    call.sizes[i] = fixed[i] ? fixed[i] : !call.kernel->powers[i] ? 0
                    : chosen > largest      ? largest - below(stream, largest / 2)
                                            : chosen;
  }
  long spared = below(stream, 2 * DIMENSIONS);
  while (work_of(call.sizes) > fmax((double)limit, 4 * work_of(fixed))) {
 long i = below(stream, DIMENSIONS);
 if (fixed[i]) continue;
    if (call.sizes[i] > 4 && (i != spared || !below(stream, 16)))
      call.sizes[i] -= 1 + below(stream, call.sizes[i] / 3);
    else if (call.sizes[i] > 1 && !below(stream, 64))
      call.sizes[i]--;
  }
  call.work = (long)work_of(call.sizes);
}

static bool may_share_memory(int first, int second) {
  char a = call.kernel->arrays[first], b = call.kernel->arrays[second];
  return first != second && call.kernel->overlap_step && a != 'r' && (a | ' ') == (b | ' ');
}

static long choose_distance(uint64_t *stream) {
  long kind = below(stream, 8), sign = below(stream, 2) ? 1 : -1;
  return sign * (kind < 2   ? 0
                 : kind < 5 ? 1 + below(stream, 4)
                 : kind < 7 ? 1 + below(stream, 70)
                            : call.sizes[below(stream, DIMENSIONS)] + below(stream, 3) - 1);
}

/* The range of `guest` then meets that of `host`, or overlaps it by one element. */
static long distance_to_edge(uint64_t *stream, int host, int guest) {
  const Region *fixed = &regions[host], *moved = &regions[guest];
  long width = width_of(call.kernel->arrays[host]), overlap = below(stream, 4) > 0;
  if (below(stream, 2))
    return ((fixed->high - fixed->origin) - (moved->low - moved->origin)) / width - overlap;
  return ((fixed->low - fixed->origin) - (moved->high - moved->origin)) / width + overlap;
}

static void choose_overlap(uint64_t *stream) {
  long kind = below(stream, 10);
  if (call.row_order == INTERLEAVED && strchr(call.kernel->arrays, 'r'))
    for (int guest = 1; guest < call.arrays; guest++)
      for (int host = guest - 1; host >= 0; host--)
        if (may_share_memory(host, guest) && call.kernel->arrays[host + 1] == 'r' &&
            call.kernel->arrays[guest + 1] == 'r')
          call.home[guest] = host;
  for (int tries = 0; kind < 5 && call.arrays && tries < 8; tries++) {
    int host = (int)below(stream, call.arrays), guest = (int)below(stream, call.arrays);
    if (!may_share_memory(host, guest) || call.home[host] != host || call.home[guest] != guest)
      continue;
    bool at_edge = kind == 0 && run_reference() && regions[host].low && regions[guest].low;
    call.distance[guest] =
        at_edge ? distance_to_edge(stream, host, guest) : choose_distance(stream);
    call.distance[guest] -= call.distance[guest] % call.kernel->overlap_step;
    call.home[guest] = host;
    if (below(stream, 5))
      return;
  }
}

void choose_call(uint64_t *stream, long limit) {
  static const Pattern patterns[] = {TIES,   SMALL,  SMALL,  POSITIVE, POSITIVE, FULL,    FULL,
                                     SPIKES, SPIKES, RISING, FALLING,  SPECIAL,  SPECIAL, ZEROS};
  static const long rarities[] = {3, 10, 30, 100, 400};
  call.seed = next(stream);
  choose_sizes(stream, limit);
  call.pattern = limit > 10000 ? SMALL : ONE_OF(stream, patterns);
  call.rarity = ONE_OF(stream, rarities);
  call.row_order = below(stream, 3) ? (RowOrder)below(stream, SAME + 1) : IN_ORDER;
  call.row_length = largest_size() + (below(stream, 3) ? 8 : 0);
  for (int i = 0; i < call.arrays; i++) {
    call.home[i] = i;
    call.distance[i] = 0;
    regions[i].origin =
        regions[i].start + SPAN / 2 + below(stream, 64) * width_of(call.kernel->arrays[i]);
  }
  if (limit <= 50000)
    choose_overlap(stream);
}

void move_to_guard_pages(bool at_end) {
  for (int i = 0; i < call.arrays; i++) {
    Region *region = &regions[i];
    if (region->low)
      region->origin += at_end ? region->start + SPAN - region->high : region->start - region->low;
    else
      region->origin = region->start + SPAN;
  }
}
