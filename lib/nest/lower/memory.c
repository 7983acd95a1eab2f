/* Lowers loads and stores. Copies of an unrolled body share what they load, and a strided vector
   access that is contiguous along an unrolled loop is transposed in registers. */
#include "emit/vector.h"
#include "nest/dependence.h"
#include "nest/lower/lowering.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

enum { MAX_KNOWN_SEARCH = 256, MAX_SHUFFLED_STRIDE = 4, MAX_LANES_LOADED_APART = 2 };
enum { LINE_BYTES = 64, LEAST_PREFETCHED_STRIDE = 2048, PREFETCH_ROWS = 16 };

static LLVMMetadataRef new_distinct_node(LLVMContextRef llvm, LLVMMetadataRef domain) {
  LLVMMetadataRef operands[] = {LLVMTemporaryMDNode(llvm, NULL, 0), domain};
  LLVMMetadataRef node = LLVMMDNodeInContext2(llvm, operands, domain ? 2 : 1);
  LLVMMetadataReplaceAllUsesWith(operands[0], node);
  return node;
}

static LLVMValueRef scope_list(Lowering *lowering, LLVMMetadataRef *scopes, unsigned count) {
  LLVMContextRef llvm = lowering->context->llvm;
  return LLVMMetadataAsValue(llvm, LLVMMDNodeInContext2(llvm, scopes, count));
}

void declare_scopes(Lowering *lowering) {
  LLVMMetadataRef domain = new_distinct_node(lowering->context->llvm, NULL);
  LLVMValueRef declare = LLVMGetIntrinsicDeclaration(
      lowering->context->module, intrinsic_named("llvm.experimental.noalias.scope.decl"), NULL, 0);
  for (unsigned i = 0; i <= lowering->nest->arrays.count; i++) {
    lowering->scopes[i] = new_distinct_node(lowering->context->llvm, domain);
    LLVMValueRef list = scope_list(lowering, &lowering->scopes[i], 1);
    LLVMBuildCall2(lowering->builder, LLVMGlobalGetValueType(declare), declare, &list, 1, "");
  }
}

static unsigned metadata_kind(const Lowering *lowering, const char *name) {
  return LLVMGetMDKindIDInContext(lowering->context->llvm, name, (unsigned)strlen(name));
}

/* One access of the tree, as it is being lowered. */
typedef struct {
  Lowering *lowering;
  const Expr *access;
  LLVMValueRef stored, pointers;
  LLVMTypeRef type; /* Of what one lane loads or stores. */
  LLVMValueRef *pieces;
} Access;

static void annotate(void *data, LLVMValueRef instruction) {
  const Access *each = data;
  Lowering *lowering = each->lowering;
  const Array *array = each->access->array;
  if (array->kind == ARRAY_TEMPORARY)
    return;
  lowering->last_access = instruction;
  for (unsigned i = 0; !each->stored && i < lowering->known.count; i++)
    if (may_share_memory(lowering->nest, lowering->known.items[i].array, array))
      PRECAUTION(lowering->known.items[i].unread_store = NULL);
  LLVMSetMetadata(instruction, metadata_kind(lowering, "alias.scope"),
                  scope_list(lowering, &lowering->scopes[array->number], 1));
  if (!each->stored)
    return;
  Nest *nest = lowering->nest;
  LLVMMetadataRef others[MAX_ARRAYS + 1] = {lowering->scopes[nest->arrays.count]};
  unsigned count = 1;
  FOR_EACH (other, nest->arrays)
    if (SAFE(!may_share_memory(nest, array, other)))
      others[count++] = lowering->scopes[other->number];
  LLVMSetMetadata(instruction, metadata_kind(lowering, "noalias"),
                  scope_list(lowering, others, count));
}

static Iterator vector_iterator(const Lowering *lowering) {
  return lowering->vector ? lowering->vector->loop->iterator : 0;
}

static bool varies_by_lane(const Lowering *lowering, const Expr *access) {
  return lowering->vector && access_uses(access, vector_iterator(lowering));
}

static Known describe(Lowering *lowering, const Expr *access) {
  Known known = {.array = access->array, .type = access->type};
  known.offset = bind_positions(lowering, access_offset(lowering->nest, access));
  if (access->array->kind == ARRAY_ROWS)
    known.row = bind_positions(lowering, access->subscripts[0]);
  if (varies_by_lane(lowering, access)) {
    known.vector = vector_iterator(lowering);
    known.mask = lowering->mask;
  }
  return known;
}

static Known *recall(const Lowering *lowering, const Known *wanted) {
  unsigned count = lowering->known.count;
  for (unsigned i = count; i-- > (count > MAX_KNOWN_SEARCH ? count - MAX_KNOWN_SEARCH : 0);) {
    Known *known = &lowering->known.items[i];
    if (!known->stale && known->array == wanted->array && known->type == wanted->type &&
        known->vector == wanted->vector && SAFE(!known->mask || known->mask == wanted->mask) &&
        (!known->vector || lane_count(LLVMTypeOf(known->value)) == lowering->vector->loop->lanes) &&
        poly_equal(known->offset, wanted->offset) && poly_equal(known->row, wanted->row))
      return known;
  }
  return NULL;
}

static LLVMValueRef remember(Lowering *lowering, Known known, LLVMValueRef value) {
  known.value = value;
  if (known.array->kind != ARRAY_OPAQUE)
    LIST_PUSH(lowering->nest->arena, lowering->known, known);
  return value;
}

/* Whether two places in one array are certainly apart. */
static bool are_apart(Lowering *lowering, const Known *a, const Known *b) {
  Nest *nest = lowering->nest;
  int64_t distance, size = MAX(size_of(nest, a->type), size_of(nest, b->type));
  if (UNSAFE(a->array != b->array) || a->array->unshaped || a->vector != b->vector ||
      !poly_equal(a->row, b->row) || !poly_distance(a->offset, b->offset, &distance))
    return false;
  if (!a->vector)
    return SAFE(llabs(distance) >= size);
  Poly stride = POLY(coefficient, nest, a->offset, a->vector);
  int64_t lanes = MAX(lane_count(LLVMTypeOf(a->value)), lowering->vector->loop->lanes);
  return poly_is_constant(stride) && !poly_uses(a->row, a->vector) &&
         SAFE(llabs(distance) >= llabs(poly_factor(stride, 0)) * (lanes - 1) + size);
}

static void forget_overwritten(Lowering *lowering, const Known *stored) {
  for (unsigned i = 0; i < lowering->known.count; i++) {
    Known *known = &lowering->known.items[i];
    known->stale = known->stale ||
                   (known->type && may_share_memory(lowering->nest, known->array, stored->array) &&
                    !are_apart(lowering, known, stored));
  }
}

static LLVMValueRef lower_row(Lowering *lowering, const Array *array, Poly row, bool share) {
  Known known = {.array = array, .row = bind_positions(lowering, row)};
  const Known *earlier = recall(lowering, &known);
  if (earlier)
    return earlier->value;
  LLVMValueRef pointer = build_offset(lowering->context, lower_expr(lowering, array->base),
                                      lower_index(lowering, row));
  pointer = LLVMBuildLoad2(lowering->builder, LLVMTypeOf(pointer), pointer, "row");
  LLVMSetAlignment(pointer, 1);
  LLVMSetMetadata(pointer, metadata_kind(lowering, "alias.scope"),
                  scope_list(lowering, &lowering->scopes[lowering->nest->arrays.count], 1));
  return share ? remember(lowering, known, pointer) : pointer;
}

static LLVMValueRef lane_address(Lowering *lowering, const Expr *access, unsigned lane) {
  Nest *nest = lowering->nest;
  const Array *array = access->array;
  Poly offset = access_offset(nest, access),
       row = array->kind == ARRAY_ROWS ? access->subscripts[0] : (Poly){0};
  if (lowering->vector) {
    offset = POLY(substitute, nest, offset, vector_iterator(lowering),
                  POLY(constant, nest, lowering->vector->position + lane));
    row = POLY(substitute, nest, row, vector_iterator(lowering),
               POLY(constant, nest, lowering->vector->position + lane));
  }
  LLVMValueRef base = array->kind == ARRAY_TEMPORARY ? map_get(&lowering->slots, array)
                      : array->kind == ARRAY_ROWS
                          ? lower_row(lowering, array, row, SAFE(!lowering->mask))
                          : lower_expr(lowering, array->base);
  offset = bind_positions(lowering, offset);
  Poly varying = POLY(plus, nest, offset, -poly_factor(offset, 0));
  if (varying.count)
    base = build_offset(lowering->context, base, lower_index(lowering, varying));
  return build_offset(lowering->context, base,
                      constant_i64(lowering->context, poly_factor(offset, 0)));
}

static LLVMValueRef access_lane(void *data, unsigned lane) {
  Access *each = data;
  Lowering *lowering = each->lowering;
  LLVMValueRef pointer = each->pointers ? build_lane(lowering->context, each->pointers, lane)
                                        : lane_address(lowering, each->access, lane);
  LLVMValueRef instruction =
      !each->stored
          ? LLVMBuildLoad2(lowering->builder, each->type, pointer, "")
          : LLVMBuildStore(lowering->builder,
                           each->pieces ? each->pieces[lane]
                                        : build_lane(lowering->context, each->stored, lane),
                           pointer);
  LLVMSetAlignment(instruction, each->access->alignment);
  annotate(each, instruction);
  return instruction;
}

/* A truth value takes a byte in an array. */
static LLVMTypeRef memory_type(const Lowering *lowering, const Expr *access) {
  return integer_bits(access->type) == 1 && access->array->rank
             ? LLVMInt8TypeInContext(lowering->context->llvm)
             : access->type;
}

static Access begin_access(Lowering *lowering, const Expr *access, LLVMValueRef stored) {
  Access each = {lowering, access, stored, NULL, memory_type(lowering, access), NULL};
  if (access->array->kind == ARRAY_OPAQUE)
    each.pointers = lower_expr(lowering, access->operands.items[0]);
  else if (access->array->base)
    lower_expr(lowering, access->array->base); /* Before any branch on a lane. */
  return each;
}

static bool is_run(Lowering *lowering, Access *each, LLVMValueRef mask, Run *run) {
  int64_t stride, size = size_of(lowering->nest, each->type);
  if (!access_stride(lowering->nest, each->access, vector_iterator(lowering), &stride) ||
      llabs(stride) != size)
    return false;
  unsigned masked_bytes = lowering->nest->target.masked_bytes;
  /* More may hold for the lanes that a mask leaves in, but not for the first. */
  unsigned alignment = each->access->alignment;
  PRECAUTION(alignment = MIN(alignment, (unsigned)size));
  *run = (Run){each->type,
               lowering->vector->loop->lanes,
               lane_address(lowering, each->access, 0),
               alignment,
               stride < 0,
               mask,
               masked_bytes && size >= masked_bytes,
               annotate,
               each};
  return true;
}

/* The unrolled loop along which a strided access is contiguous, if every copy of the statement
 * runs. */
static Frame *transposing_loop(Lowering *lowering, const Expr *access, unsigned *depth,
                               int64_t *direction) {
  Nest *nest = lowering->nest;
  int64_t size = size_of(nest, access->type), stride;
  *depth = transpose_depth(nest, access->type, lowering->vector->loop->lanes);
  if (!*depth || is_temporary(access) ||
      UNSAFE(lowering->statement->predicate || lowering->statement->constraints.count))
    return NULL;
  for (Frame *frame = lowering->vector; frame && !frame->counter; frame = frame->outer) {
    if (UNSAFE(!is_whole(frame->loop) || frame->loop->predicate))
      return NULL;
    if (frame != lowering->vector && frame->loop->extent % *depth == 0 &&
        access_stride(nest, access, frame->loop->iterator, &stride) && llabs(stride) == size) {
      *direction = stride / size;
      return frame;
    }
  }
  return NULL;
}

static LLVMValueRef load_transposed(Lowering *lowering, Access *each) {
  unsigned depth, lanes = lowering->vector->loop->lanes;
  int64_t direction;
  Frame *along = transposing_loop(lowering, each->access, &depth, &direction);
  if (!along || along->position % depth)
    return NULL;
  int64_t position = along->position;
  LLVMValueRef *vectors = NEW_ARRAY(lowering->nest->arena, LLVMValueRef, lanes);
  each->type = LLVMVectorType(each->type, depth);
  along->position += direction < 0 ? depth - 1 : 0;
  for (unsigned lane = 0; lane < lanes; lane++)
    vectors[lane] = access_lane(each, lane);
  build_transpose(lowering->context, vectors, lanes, depth);
  for (unsigned i = 0; i < depth; i++, along->position += direction)
    remember(lowering, describe(lowering, each->access), vectors[i]);
  along->position = position;
  return vectors[direction < 0 ? depth - 1 : 0];
}

/* The gaps lie between elements that are read, so they are readable. */
static LLVMValueRef load_with_gaps(Lowering *lowering, Access *each) {
  unsigned lanes = lowering->vector->loop->lanes;
  int64_t stride, size = size_of(lowering->nest, each->type);
  if (!access_stride(lowering->nest, each->access, vector_iterator(lowering), &stride) ||
      stride <= 0 || stride % size || stride / size > MAX_SHUFFLED_STRIDE ||
      is_temporary(each->access))
    return NULL;
  each->type = LLVMVectorType(each->type, (lanes - 1) * (unsigned)(stride / size) + 1);
  LLVMValueRef wide = access_lane(each, 0);
  PRECAUTION(LLVMSetMetadata(wide, metadata_kind(lowering, "alias.scope"), NULL));
  return build_lanes(lowering->context, wide, 0, (int)(stride / size), lanes);
}

/* The hardware does not prefetch across rows, so a vector that walks down a column asks for the
   lines that it will need some rows on. */
static void prefetch_down_column(Lowering *lowering, const Access *each, const Run *run) {
  Nest *nest = lowering->nest;
  const Frame *frame = lowering->frame;
  while (frame && !frame->counter) {
    if (frame != lowering->vector && frame->position &&
        !access_uses(each->access, frame->loop->iterator))
      return;
    frame = frame->outer;
  }
  const Node *vector = lowering->vector->loop;
  int64_t stride, size = size_of(nest, each->type), first = lowering->vector->position * size;
  if (!frame || each->access->array->kind != ARRAY_FLAT || has_sequential_loop(frame->loop) ||
      run->reversed ||
      (access_stride(nest, each->access, frame->loop->iterator, &stride) &&
       llabs(stride) < LEAST_PREFETCHED_STRIDE))
    return;
  Poly ahead =
      POLY(scale, nest,
           POLY(coefficient, nest, access_offset(nest, each->access), frame->loop->iterator),
           MAX(frame->loop->step, PREFETCH_ROWS));
  if (first % LINE_BYTES == 0)
    build_prefetch(lowering->context,
                   build_offset(lowering->context, run->pointer, lower_index(lowering, ahead)));
  if (lowering->vector->position + vector->lanes == vector->extent) {
    ahead = POLY(plus, nest, ahead, vector->lanes * size - 1);
    build_prefetch(lowering->context,
                   build_offset(lowering->context, run->pointer, lower_index(lowering, ahead)));
  }
}

/* The vector that the loop body has just stored the lane's element from, and its lane there. */
static LLVMValueRef stored_lane(Lowering *lowering, const Known *wanted, unsigned lane) {
  int64_t size = size_of(lowering->nest, wanted->type), distance;
  unsigned count = lowering->known.count;
  for (unsigned i = count; i-- > (count > MAX_KNOWN_SEARCH ? count - MAX_KNOWN_SEARCH : 0);) {
    const Known *known = &lowering->known.items[i];
    if (known->stale || !known->was_stored || UNSAFE(known->mask) ||
        known->array != wanted->array || known->type != wanted->type ||
        known->vector != wanted->vector || !poly_equal(known->row, wanted->row) ||
        !poly_distance(wanted->offset, known->offset, &distance) || distance % size)
      continue;
    int64_t at = distance / size + lane;
    if (at >= 0 && at < lane_count(LLVMTypeOf(known->value)))
      return build_lane(lowering->context, known->value, (unsigned)at);
  }
  return NULL;
}

static LLVMValueRef piece_or_load(void *data, unsigned lane) {
  Access *each = data;
  return each->pieces[lane] ? each->pieces[lane] : access_lane(each, lane);
}

/* A load that straddles recent stores would wait for them to reach the cache. */
static LLVMValueRef load_from_stores(Lowering *lowering, Access *each) {
  unsigned lanes = lowering->vector->loop->lanes, found = 0;
  Known wanted = describe(lowering, each->access);
  if (!each->access->array->written || is_temporary(each->access))
    return NULL;
  LLVMValueRef *pieces = NEW_ARRAY(lowering->nest->arena, LLVMValueRef, lanes);
  for (unsigned lane = 0; lane < lanes && lane <= found + MAX_LANES_LOADED_APART; lane++)
    found += (pieces[lane] = stored_lane(lowering, &wanted, lane)) != NULL;
  if (!found || found + MAX_LANES_LOADED_APART < lanes)
    return NULL;
  each->pieces = pieces;
  return build_each_lane(lowering->context, each->type, lanes, NULL, piece_or_load, each);
}

static LLVMValueRef load_vector(Lowering *lowering, Access *each, LLVMValueRef mask) {
  Run run;
  if (is_run(lowering, each, mask, &run)) {
    LLVMValueRef assembled =
        UNSAFE(mask) || UNSAFE(run.reversed) ? NULL : load_from_stores(lowering, each);
    if (assembled)
      return assembled;
    prefetch_down_column(lowering, each, &run);
    return build_run_load(lowering->context, &run);
  }
  LLVMValueRef value = UNSAFE(mask) ? NULL : load_with_gaps(lowering, each);
  value = value || mask ? value : load_transposed(lowering, each);
  return value ? value
               : build_each_lane(lowering->context, each->type, lowering->vector->loop->lanes, mask,
                                 access_lane, each);
}

static LLVMValueRef convert(Lowering *lowering, LLVMValueRef value, LLVMTypeRef element) {
  unsigned lanes = lane_count(LLVMTypeOf(value));
  LLVMTypeRef type = lanes ? LLVMVectorType(element, lanes) : element;
  return type == LLVMTypeOf(value) ? value
                                   : LLVMBuildIntCast2(lowering->builder, value, type, true, "");
}

LLVMValueRef lower_load(Lowering *lowering, const Expr *access) {
  if (is_temporary(access) && access->array->rank == 0)
    return build_get(lowering->context, map_get(&lowering->slots, access->array));
  Known known = describe(lowering, access);
  const Known *earlier = is_temporary(access) ? NULL : recall(lowering, &known);
  if (earlier)
    return earlier->value;
  Access each = begin_access(lowering, access, NULL);
  bool is_vector =
      each.pointers ? lane_count(LLVMTypeOf(each.pointers)) : varies_by_lane(lowering, access);
  if (is_temporary(access))
    return convert(lowering, is_vector ? load_vector(lowering, &each, NULL) : access_lane(&each, 0),
                   access->type);
  return remember(lowering, known,
                  is_vector ? load_vector(lowering, &each, lowering->mask) : access_lane(&each, 0));
}

/* Nothing may look at the array while the store waits. */
static bool can_wait(Lowering *lowering, const Expr *access, const Frame *along) {
  ReferenceList references = references_under(lowering->nest, (Node *)along->loop);
  FOR_EACH (other, references)
    if ((other.node != lowering->statement || !other.writes) &&
        UNSAFE(may_share_memory(lowering->nest, other.access->array, access->array)))
      return false;
  Reference store = {(Node *)lowering->statement, (Expr *)access, true};
  Pairs later = pairs_apart(lowering->nest, along->loop, 1);
  return lowering->vector->outer == along &&
         SAFE(!references_conflict(lowering->nest, store, store, &later));
}

static bool store_transposed(Lowering *lowering, Access *each) {
  unsigned depth, lanes = lowering->vector->loop->lanes, at = 0;
  int64_t direction;
  Frame *along = transposing_loop(lowering, each->access, &depth, &direction);
  if (!along)
    return false;
  while (at < lowering->waiting.count &&
         (lowering->waiting.items[at].access != each->access ||
          lowering->waiting.items[at].lane_zero != lowering->vector->position))
    at++;
  if (at == lowering->waiting.count) {
    if (along->position % depth || !can_wait(lowering, each->access, along))
      return false;
    LIST_PUSH(lowering->nest->arena, lowering->waiting,
              (Waiting){each->access, lowering->vector->position, {0}});
  }
  unsigned turn = (unsigned)(along->position % depth);
  lowering->waiting.items[at].values[direction < 0 ? depth - 1 - turn : turn] = each->stored;
  if (turn + 1 < depth)
    return true;
  each->pieces = NEW_ARRAY(lowering->nest->arena, LLVMValueRef, lanes);
  memcpy(each->pieces, lowering->waiting.items[at].values, depth * sizeof *each->pieces);
  LIST_REMOVE(lowering->waiting, at);
  build_untranspose(lowering->context, each->pieces, lanes, depth);
  along->position -= direction < 0 ? 0 : turn;
  build_each_lane(lowering->context, NULL, lanes, NULL, access_lane, each);
  along->position += direction < 0 ? 0 : turn;
  return true;
}

static void store_vector(Lowering *lowering, Access *each, LLVMValueRef mask) {
  unsigned lanes = lowering->vector->loop->lanes;
  each->stored = build_splat(lowering->context, each->stored, lanes);
  Run run;
  if (is_run(lowering, each, mask, &run)) {
    prefetch_down_column(lowering, each, &run);
    build_run_store(lowering->context, &run, each->stored);
  } else if (SAFE(!mask) && !varies_by_lane(lowering, each->access)) {
    access_lane(each, lanes - 1);
  } else if (mask || !store_transposed(lowering, each)) {
    build_each_lane(lowering->context, NULL, lanes, mask, access_lane, each);
  }
}

/* A temporary is ours to write in full, so a mask becomes a select. */
static void store_temporary(Lowering *lowering, const Expr *access, LLVMValueRef value) {
  LLVMValueRef slot = map_get(&lowering->slots, access->array);
  LLVMValueRef mask = lowering->mask;
  bool per_lane = lowering->vector &&
                  (varies_by_lane(lowering, access) || lane_count(LLVMGetAllocatedType(slot)));
  if (per_lane) {
    value = build_splat(lowering->context, value, lowering->vector->loop->lanes);
    if (mask && !(SAFE(mask == lowering->loop_mask) &&
                  SAFE(access->array->free_lanes || !access->array->rank)))
      value = LLVMBuildSelect(lowering->builder, mask, value, lower_load(lowering, access), "");
    mask = NULL;
  }
  Access each =
      begin_access(lowering, access, convert(lowering, value, memory_type(lowering, access)));
  if (per_lane && access->array->rank == 0)
    build_set(lowering->context, slot, value);
  else if (lowering->vector)
    store_vector(lowering, &each, mask);
  else
    access_lane(&each, 0);
}

void lower_store(Lowering *lowering, const Expr *access, LLVMValueRef value) {
  if (is_temporary(access)) {
    store_temporary(lowering, access, value);
    return;
  }
  Access each = begin_access(lowering, access, value);
  if (lowering->vector)
    store_vector(lowering, &each, lowering->mask);
  else
    access_lane(&each, 0);
  Known known = describe(lowering, access);
  int64_t stride = 0, size = size_of(lowering->nest, access->type);
  if (lowering->vector &&
      !access_stride(lowering->nest, access, vector_iterator(lowering), &stride))
    stride = 0;
  /* Jammed rows that add to one element need to store only the last sum. */
  if (!lowering->mask && (!lowering->vector || llabs(stride) == size)) {
    const Known *earlier = recall(lowering, &known);
    if (earlier && earlier->unread_store &&
        SAFE(LLVMGetInstructionParent(earlier->unread_store) ==
             LLVMGetInsertBlock(lowering->builder)))
      LLVMInstructionEraseFromParent(earlier->unread_store);
    known.unread_store = lowering->last_access;
  }
  known.was_stored = true;
  forget_overwritten(lowering, &known);
  /* Lanes of another stride might overlap each other. */
  if (!lowering->vector || SAFE(llabs(stride) >= size))
    remember(lowering, known, each.stored);
}
