/* The contents of arrays, and the arguments and results that kernels ask for and hand over. */
#include "state.h"

Object objects[MAX_OBJECTS];

uint64_t scramble(uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
  x = (x ^ x >> 27) * 0x94d049bb133111ebu;
  return x ^ x >> 31;
}

uint64_t next(uint64_t *stream) { return scramble(*stream += 0x9e3779b97f4a7c15u); }
long below(uint64_t *stream, long limit) {
  return (long)((next(stream) >> 32) * limit >> 32);
}

long width_of(char type) {
  return strchr("bB", type) ? 1 : strchr("hH", type) ? 2 : strchr("iIfx", type) ? 4 : 8;
}

static int64_t extreme_integer(uint64_t *stream) {
  static const int bits[] = {0, 7, 8, 15, 16, 31, 32, 63};
  return (int64_t)((1ull << ONE_OF(stream, bits)) + below(stream, 7) - 4);
}

static int64_t integer_at(uint64_t *stream, long index, char type) {
  bool is_signed = type >= 'a';
  switch (call.pattern) {
  case TIES:
    return below(stream, 4) - is_signed;
  case SMALL:
    return below(stream, 41) - 20 * is_signed;
  case POSITIVE:
    return below(stream, 120) + 1;
  case FULL:
    return (int64_t)next(stream) >> (type == 'i' ? 44 : type == 'l' ? 36 : 0);
  case SPIKES:
    return below(stream, call.rarity) ? 3 : below(stream, 8) - is_signed;
  case RISING:
    return index / 2 + below(stream, 2);
  case FALLING:
    return 100 - index / 2;
  case SPECIAL:
    return below(stream, call.rarity) ? below(stream, 5) : extreme_integer(stream);
  case ZEROS:
    return below(stream, call.rarity) ? 0
                                      : (int64_t)(1ull << below(stream, 8 * width_of(type) - 1));
  }
  return 0;
}

static double real_at(uint64_t *stream, long index) {
  static const double special[] = {NAN, NAN, INFINITY, -INFINITY, 0.0, -0.0, 1e30, -1e30, -1, 800};
  double fraction = (double)below(stream, 1 << 30) / 1e9;
  switch (call.pattern) {
  case SMALL:
  case FULL:
    return 2 * fraction - 1;
  case POSITIVE:
    return fraction + 0.01;
  case SPECIAL:
    return below(stream, call.rarity) ? fraction : ONE_OF(stream, special);
  case ZEROS:
    return !below(stream, call.rarity) ? (call.seed & 1 ? 1 : -1) : below(stream, 2) ? 0.0 : -0.0;
  default:
    return (double)integer_at(stream, index, 'i');
  }
}

static char *row_at(int table, long index) {
  long length = call.row_length, offset = index * length;
  long chosen = (long)(call.seed >> 8 & 0xffff) % (call.sizes[0] + 1);
  if (call.row_order == REVERSED)
    offset = -offset;
  if (call.row_order == SHUFFLED)
    offset = (index ^ (long)(call.seed >> 4 & 15)) * length;
  if (call.row_order == INTERLEAVED)
    offset = (3 * index + table / 2 % 3) * length;
  if (call.row_order == ONE_ALIASED && index == chosen)
    offset = (long)(call.seed >> 24 & 0xff) % (chosen + 2) * length + (long)(call.seed >> 32 & 3);
  if (call.row_order == SLIDING)
    offset = index * (call.seed & 1 ? 1 : length / 2);
  if (call.row_order == SAME)
    offset = 0;
  return (char *)array(table - 1) + offset * width_of(call.kernel->arrays[table - 1]);
}

/* An element depends on its index alone, so an array keeps its contents when it is moved. */
static void fill(const char *origin, char *from, const char *to, char type, int identity) {
  long width = width_of(type), subscripts = call.sizes[0] + !call.sizes[0];
  for (long index = (from - origin) / width; from < to; from += width, index++) {
    uint64_t stream =
        call.seed + (uint64_t)index * 0x632be59bd9b4e019u + ((uint64_t)identity << 40);
    if (type == 'r')
      *(char **)from = row_at(identity, index);
    else if (type == 'x')
      *(int *)from = (int)below(&stream, call.pattern == TIES ? 3 : subscripts);
    else if (type == 'f')
      *(float *)from = (float)real_at(&stream, index);
    else if (type == 'd')
      *(double *)from = real_at(&stream, index);
    else if (width == 1)
      *from = (char)integer_at(&stream, index, type);
    else if (width == 2)
      *(int16_t *)from = (int16_t)integer_at(&stream, index, type);
    else if (width == 4)
      *(int32_t *)from = (int32_t)integer_at(&stream, index, type);
    else
      *(int64_t *)from = integer_at(&stream, index, type);
  }
}

void fill_region(int index, char *from, const char *to) {
  fill(regions[index].origin, from, to, call.kernel->arrays[index], index);
}

/* What kernels call */

static long long note(long long value) {
  if (run.draw_count < MAX_DRAWS)
    run.draws[run.draw_count++] = value;
  return value;
}

void *array(int index) {
  return regions[call.home[index]].origin +
         call.distance[index] * width_of(call.kernel->arrays[index]);
}

long size(int dimension) { return call.sizes[dimension]; }

long signed_size(int dimension) {
  return call.sizes[dimension] ? call.sizes[dimension] : -3 * pick(0, 1);
}

long largest_size(void) {
  long largest = 0;
  for (int i = 0; i < DIMENSIONS; i++)
    largest = call.sizes[i] > largest ? call.sizes[i] : largest;
  return largest;
}

long pick(long least, long greatest) {
  return note(least + below(&run.stream, greatest - least + 1));
}

long long any_integer(void) {
  uint64_t *stream = &run.stream;
  long kind = below(stream, 8);
  return note(kind < 2   ? below(stream, 20) + 1
              : kind < 3 ? below(stream, 41) - 20
              : kind < 5 ? below(stream, 3000)
              : kind < 7 ? extreme_integer(stream)
                         : (int64_t)next(stream) >> below(stream, 64));
}

long long integer_like_data(char type) {
  long index = below(&run.stream, call.sizes[0] + 1);
  return note(call.pattern == SPIKES ? below(&run.stream, 8)
                                     : integer_at(&run.stream, index, type));
}

double real_like_data(void) {
  long index = below(&run.stream, call.sizes[0] + 1);
  return call.pattern == SPIKES ? (double)below(&run.stream, 8) : real_at(&run.stream, index);
}

void share(void *object, size_t bytes, char type) {
  Object *shared = &objects[run.object_count++];
  *shared = (Object){object, shared->expected, bytes, type};
  fill(object, object, shared->address + bytes, type, MAX_ARRAYS + run.object_count);
}

void keep_integer(long long value) {
  uint64_t *slot = &run.values[run.value_count % MAX_VALUES];
  *slot = (uint64_t)value + (run.value_count++ < MAX_VALUES ? 0 : scramble(*slot));
}

void keep_real(double value) {
  long long bits = -1;
  if (!isnan(value))
    memcpy(&bits, &value, sizeof bits);
  keep_integer(bits);
}

void keep_errno(void) { keep_integer(errno); }
