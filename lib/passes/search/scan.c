/* The vector code that counts quiet steps.

   Where the extents are proved it uses plain loads. Elsewhere it loads only the aligned block round
   an element that the loop is known to read: one whose step has been reached, with all the tests
   before its load passed. A second stream is rotated into line with the first, and each of its
   blocks is loaded only after the lanes before it have been tested. */
#include "emit/block_load.h"
#include "emit/build.h"
#include "emit/widen.h"
#include "loopx/glue/outline.h"
#include "passes/search/search.h"

#include <limits.h>
#include <stdlib.h>

typedef struct {
  Scalars *scalars;
  Search *search;
  Context *context;
  LLVMBuilderRef builder;
  LLVMValueRef limit;
  LLVMValueRef at;   /* A variable: the steps known to be quiet. */
  LLVMValueRef bits; /* A variable: the events from there on, for `found`. */
  LLVMBasicBlockRef found, done;
  LLVMValueRef *elements;
  unsigned unroll;

  /* With a second stream of unknown extent. */
  int second_order;
  LLVMValueRef rotation;
  LLVMValueRef second_block; /* A variable: the last one loaded, rotated. */
} Scan;

static LLVMValueRef number(const Scan *scan, int64_t value) {
  return constant_i64(scan->context, value);
}

static LLVMValueRef plus(const Scan *scan, LLVMValueRef value, int64_t amount) {
  return LLVMBuildAdd(scan->builder, value, number(scan, amount), "");
}

static LLVMValueRef low_bits(const Scan *scan, LLVMValueRef value, int64_t modulus) {
  if (!integer_bits(LLVMTypeOf(value)))
    value =
        LLVMBuildPtrToInt(scan->builder, value, LLVMInt64TypeInContext(scan->context->llvm), "");
  return LLVMBuildAnd(scan->builder, value, number(scan, modulus - 1), "");
}

/* Goes to the target if the condition holds, and otherwise on in a new block. */
static void leave_if(const Scan *scan, LLVMValueRef condition, Odds odds,
                     LLVMBasicBlockRef target) {
  LLVMBasicBlockRef next = new_block(scan->context, "scan");
  build_branch(scan->context, condition, odds, target, next);
  build_at_end(scan->context, next);
}

static LLVMValueRef count_zeros(const Scan *scan, LLVMValueRef bits) {
  LLVMValueRef zero_is_poison = constant_of(LLVMInt1TypeInContext(scan->context->llvm), false);
  return build_binary_intrinsic(scan->context, "llvm.cttz", bits, zero_is_poison);
}

/* Lanes after the first event may be undefined to Valgrind. It sees that they do not matter to a
   plain test of a register, but not to the instructions that LLVM would fold the test into. Nor
   does it if its translation of a long block ends between the test and the branch, so there the
   test is of the count of zeros, which is wholly defined. */
static void leave_if_any(const Scan *scan, LLVMValueRef bits, Odds odds, LLVMBasicBlockRef target,
                         bool is_segment) {
  enum { LONG_BLOCK = 12 };
  Context *context = scan->context;
  bool is_long =
      is_segment ||
      scan->search->operations.count * (scan->search->is_proved ? scan->unroll : 1) > LONG_BLOCK;
  LLVMValueRef tested = build_opaque(context, is_long ? count_zeros(scan, bits) : bits);
  build_set(context, scan->bits, is_long ? bits : tested);
  leave_if(scan,
           LLVMBuildICmp(scan->builder, LLVMIntNE, tested, number(scan, is_long ? 64 : 0), ""),
           odds, target);
}

/* Strength reduction would otherwise trace each loop's start back through the loops before it, and
   run out of registers. */
static void enter_loop(const Scan *scan, LLVMBasicBlockRef header) {
  Context *context = scan->context;
  build_set(context, scan->at, build_opaque(context, build_get(context, scan->at)));
  LLVMBuildBr(scan->builder, header);
  build_at_end(context, header);
}

/* Whether that many more steps are within the limit. */
static LLVMValueRef has_room(const Scan *scan, LLVMValueRef at, unsigned steps) {
  if (scan->limit && steps == 1)
    return LLVMBuildICmp(scan->builder, LLVMIntULT, at, scan->limit, "");
  return scan->limit
             ? LLVMBuildICmp(scan->builder, LLVMIntULE, plus(scan, at, steps), scan->limit, "")
             : constant_of(LLVMInt1TypeInContext(scan->context->llvm), true);
}

static LLVMValueRef address_at(const Scan *scan, const Stream *stream, LLVMValueRef at) {
  LLVMValueRef start = build_scalar(scan->scalars, access_pointer(stream->load), stream->time);
  return at ? build_advance(scan->context, start, stream->step, at) : start;
}

/* The lowest address of the vector whose first step is `at`. */
static LLVMValueRef vector_address(const Scan *scan, const Stream *stream, LLVMValueRef at) {
  return address_at(scan, stream, stream->step > 0 ? at : plus(scan, at, scan->search->lanes - 1));
}

static LLVMValueRef events_between(const Scan *scan, LLVMValueRef first, int from, int to) {
  return build_events(scan->scalars, first, scan->elements, from, to);
}

static LLVMValueRef bits_of(const Scan *scan, LLVMValueRef mask) {
  return build_mask_bits(scan->context, &scan->search->target, mask);
}

static LLVMValueRef lanes_as_bits(const Scan *scan, LLVMValueRef lanes) {
  unsigned width = bits_per_lane(&scan->search->target, scan->search->lanes);
  return LLVMBuildMul(scan->builder, lanes, number(scan, width), "");
}

static LLVMValueRef build_plain_events(const Scan *scan, LLVMValueRef at) {
  FOR_EACH (stream, scan->search->streams) {
    LLVMTypeRef type = LLVMVectorType(LLVMTypeOf(stream.load), scan->search->lanes);
    LLVMValueRef load = LLVMBuildLoad2(scan->builder, type, vector_address(scan, &stream, at), "");
    LLVMSetAlignment(load, 1);
    load = LLVMBuildFreeze(scan->builder, load, "");
    scan->elements[stream_index] = stream.step < 0 ? build_reverse(scan->context, load) : load;
  }
  return events_between(scan, at, INT_MIN, INT_MAX);
}

/* Several vectors at a time, then single ones, of which the last overlaps the one before. */
static void build_plain_scan(const Scan *scan) {
  Context *context = scan->context;
  unsigned lanes = scan->search->lanes, stride = lanes * scan->unroll;
  LLVMBasicBlockRef many = new_block(context, "scan.many"), one = new_block(context, "scan.one");
  build_branch(context, has_room(scan, number(scan, 0), stride), ODDS_UNKNOWN, many, one);

  build_at_end(context, many);
  LLVMValueRef at = build_get(context, scan->at), events = build_plain_events(scan, at);
  for (unsigned offset = lanes; offset < stride; offset += lanes)
    events =
        LLVMBuildOr(scan->builder, events, build_plain_events(scan, plus(scan, at, offset)), "");
  leave_if_any(scan, bits_of(scan, events), ODDS_UNLIKELY, one, false);
  at = plus(scan, at, stride);
  build_set(context, scan->at, at);
  mark_finished(build_branch(context, has_room(scan, at, stride), ODDS_LIKELY, many, one));

  build_at_end(context, one);
  at =
      build_lesser(context, build_get(context, scan->at), plus(scan, scan->limit, -(int64_t)lanes));
  build_set(context, scan->at, at);
  leave_if_any(scan, bits_of(scan, build_plain_events(scan, at)), ODDS_UNKNOWN, scan->found, false);
  at = plus(scan, at, lanes);
  build_set(context, scan->at, at);
  mark_finished(build_branch(context, has_room(scan, at, 1), ODDS_UNKNOWN, one, scan->done));
}

static LLVMTypeRef block_type(const Scan *scan, const Stream *stream) {
  return LLVMVectorType(
      LLVMIntTypeInContext(scan->context->llvm, 8 * (unsigned)llabs(stream->step)),
      scan->search->lanes);
}

/* The lane of its block that holds the step's element, counted in the order of the steps. */
static LLVMValueRef lane_at(const Scan *scan, const Stream *stream, LLVMValueRef at) {
  int64_t size = llabs(stream->step), lanes = scan->search->lanes;
  LLVMValueRef offset = low_bits(scan, address_at(scan, stream, at), size * lanes);
  LLVMValueRef lane = LLVMBuildUDiv(scan->builder, offset, number(scan, size), "");
  return stream->step > 0 ? lane : LLVMBuildXor(scan->builder, lane, number(scan, lanes - 1), "");
}

/* A field of a small structure is cut out of the lane that holds the structure. */
static bool is_field(const Scan *scan, const Stream *stream) {
  return llabs(stream->step) !=
         (int64_t)LLVMStoreSizeOfType(scan->context->layout, LLVMTypeOf(stream->load));
}

static LLVMValueRef field_offset(const Scan *scan, const Stream *stream) {
  return is_field(scan, stream)
             ? low_bits(scan, address_at(scan, stream, NULL), llabs(stream->step))
             : number(scan, 0);
}

static void set_elements(const Scan *scan, unsigned index, LLVMValueRef block) {
  const Stream *stream = &scan->search->streams.items[index];
  LLVMBuilderRef builder = scan->builder;
  LLVMTypeRef element = LLVMTypeOf(stream->load);
  unsigned lanes = scan->search->lanes;
  if (is_field(scan, stream)) {
    LLVMValueRef shift = LLVMBuildMul(builder, field_offset(scan, stream), number(scan, 8), "");
    shift = LLVMBuildTrunc(builder, shift, LLVMGetElementType(LLVMTypeOf(block)), "");
    LLVMTypeRef field = LLVMIntTypeInContext(
        scan->context->llvm, (unsigned)LLVMSizeOfTypeInBits(scan->context->layout, element));
    block = LLVMBuildLShr(builder, block, build_splat(scan->context, shift, lanes), "");
    block = LLVMBuildTrunc(builder, block, LLVMVectorType(field, lanes), "");
  }
  bool is_pointer = LLVMGetTypeKind(element) == LLVMPointerTypeKind;
  scan->elements[index] = LLVMBuildCast(builder, is_pointer ? LLVMIntToPtr : LLVMBitCast, block,
                                        LLVMVectorType(element, lanes), "");
}

/* Loads the block that begins `offset` bytes below the address, or one further along. */
static void load_block(const Scan *scan, unsigned index, LLVMValueRef address, LLVMValueRef offset,
                       unsigned steps_further) {
  Context *context = scan->context;
  const Stream *stream = &scan->search->streams.items[index];
  address = build_offset(context, address, LLVMBuildNeg(scan->builder, offset, ""));
  LLVMValueRef block = build_block_load(context, &scan->search->target, block_type(scan, stream),
                                        address, (int)(stream->step * steps_further));
  if (stream->step < 0)
    block = build_reverse(context, block);
  if (index) {
    block = build_rotate_lanes(context, &scan->search->target, block, scan->rotation);
    build_set(context, scan->second_block, block);
  }
  set_elements(scan, index, block);
}

static void load_block_round(const Scan *scan, unsigned index, LLVMValueRef at) {
  const Stream *stream = &scan->search->streams.items[index];
  LLVMValueRef address = address_at(scan, stream, at);
  load_block(scan, index, address,
             low_bits(scan, address, llabs(stream->step) * scan->search->lanes), 0);
}

static void load_block_from(const Scan *scan, unsigned index, LLVMValueRef at,
                            unsigned steps_further) {
  const Stream *stream = &scan->search->streams.items[index];
  load_block(scan, index, vector_address(scan, stream, at), field_offset(scan, stream),
             steps_further);
}

/* Tests the steps up to the next end of a block or the limit. Returns the step after them. */
static LLVMValueRef build_segment(const Scan *scan) {
  Context *context = scan->context;
  LLVMBuilderRef builder = scan->builder;
  const Stream *streams = scan->search->streams.items;
  LLVMValueRef at = build_get(context, scan->at), lane = lane_at(scan, &streams[0], at);
  LLVMValueRef first = LLVMBuildSub(builder, at, lane, ""), shift = lanes_as_bits(scan, lane);
  load_block_round(scan, 0, at);
  if (scan->rotation) {
    LLVMValueRef early = events_between(scan, first, INT_MIN, scan->second_order);
    if (early)
      PRECAUTION(leave_if_any(
          scan, low_bits(scan, LLVMBuildLShr(builder, bits_of(scan, early), shift, ""), 2),
          ODDS_UNLIKELY, scan->found, true));
    load_block_round(scan, 1, at);
    lane = build_binary_intrinsic(context, "llvm.umax", lane, lane_at(scan, &streams[1], at));
  }
  LLVMValueRef bits = bits_of(scan, events_between(scan, first, INT_MIN, INT_MAX));
  bits = LLVMBuildLShr(builder, bits, shift, "");
  LLVMValueRef count = LLVMBuildSub(builder, number(scan, scan->search->lanes), lane, "");
  if (scan->limit)
    count = build_lesser(context, count, LLVMBuildSub(builder, scan->limit, at, ""));
  if (scan->limit || scan->rotation) {
    LLVMValueRef unused = LLVMBuildSub(builder, number(scan, 64), lanes_as_bits(scan, count), "");
    PRECAUTION(bits = LLVMBuildAnd(builder, bits,
                                   LLVMBuildLShr(builder, number(scan, -1), unused, ""), ""));
  }
  leave_if_any(scan, bits, ODDS_UNKNOWN, scan->found, true);
  return LLVMBuildAdd(builder, at, count, "");
}

static LLVMValueRef compare_lanes(const Scan *scan, LLVMIntPredicate predicate, LLVMValueRef lane) {
  LLVMTypeRef type = LLVMGetElementType(block_type(scan, &scan->search->streams.items[0]));
  unsigned lanes = scan->search->lanes;
  lane = LLVMBuildTrunc(scan->builder, lane, type, "");
  return LLVMBuildICmp(scan->builder, predicate, build_lane_numbers(type, lanes, 1),
                       build_splat(scan->context, lane, lanes), "");
}

/* Tests the lanes whose second element is in the block loaded last, and then loads the next. */
static LLVMValueRef build_two_halves(const Scan *scan, LLVMValueRef at, LLVMBasicBlockRef retry) {
  LLVMBuilderRef builder = scan->builder;
  LLVMValueRef split =
      low_bits(scan, LLVMBuildNeg(builder, scan->rotation, ""), scan->search->lanes);
  LLVMValueRef before = compare_lanes(scan, LLVMIntSLT, split);
  set_elements(scan, 1, build_get(scan->context, scan->second_block));
  LLVMValueRef early = events_between(scan, at, INT_MIN, scan->second_order);
  LLVMValueRef events = events_between(scan, at, scan->second_order, INT_MAX);
  LLVMValueRef bits = LLVMBuildAnd(builder, bits_of(scan, events), bits_of(scan, before), "");
  if (early) {
    LLVMValueRef through = bits_of(scan, compare_lanes(scan, LLVMIntSLE, split));
    PRECAUTION(bits = LLVMBuildOr(builder, bits,
                                  LLVMBuildAnd(builder, bits_of(scan, early), through, ""), ""));
  }
  PRECAUTION(leave_if_any(scan, bits, ODDS_UNLIKELY, retry, false));
  load_block_from(scan, 1, LLVMBuildAdd(builder, at, split, ""), 0);
  return LLVMBuildAnd(builder, bits_of(scan, events_between(scan, at, INT_MIN, INT_MAX)),
                      LLVMBuildNot(builder, bits_of(scan, before), ""), "");
}

/* Whole blocks of the first stream. Where the bits do not say at once which step is the first
   event, a segment finds it. */
static void build_whole_blocks(const Scan *scan, LLVMBasicBlockRef segment) {
  Context *context = scan->context;
  unsigned lanes = scan->search->lanes;
  LLVMBasicBlockRef top = new_block(context, "scan.blocks");
  enter_loop(scan, top);
  LLVMBasicBlockRef rest = new_block(context, "scan.rest");
  LLVMValueRef start = build_get(context, scan->at), at = start;
  for (unsigned i = 1; i <= scan->unroll; i++) {
    load_block_from(scan, 0, start, (i - 1) * lanes);
    if (scan->rotation) {
      leave_if_any(scan, build_two_halves(scan, at, rest), ODDS_UNLIKELY, rest, false);
    } else if (scan->search->streams.items[0].step < 0) {
      /* Reversed twice, the lanes need no shuffle. */
      LLVMValueRef events = build_reverse(context, events_between(scan, at, INT_MIN, INT_MAX));
      leave_if_any(scan, bits_of(scan, events), ODDS_UNLIKELY, rest, false);
    } else {
      leave_if_any(scan, bits_of(scan, events_between(scan, at, INT_MIN, INT_MAX)), ODDS_UNLIKELY,
                   scan->found, false);
    }
    at = plus(scan, start, (int64_t)i * lanes);
    build_set(context, scan->at, at);
  }
  mark_finished(
      build_branch(context, has_room(scan, at, lanes * scan->unroll), ODDS_LIKELY, top, rest));
  build_at_end(context, rest);
  LLVMValueRef more = has_room(scan, build_get(context, scan->at), 1);
  mark_finished(build_branch(context, more, ODDS_UNKNOWN, segment, scan->done));
}

static void build_aligned_scan(Scan *scan) {
  Context *context = scan->context;
  Search *search = scan->search;
  const Stream *streams = search->streams.items;
  if (search->streams.count > 1) {
    scan->second_order = streams[1].order;
    scan->second_block = build_variable(context, block_type(scan, &streams[1]), NULL);
    scan->rotation = low_bits(scan,
                              LLVMBuildSub(scan->builder, lane_at(scan, &streams[1], NULL),
                                           lane_at(scan, &streams[0], NULL), ""),
                              search->lanes);
  }
  LLVMBasicBlockRef segment = new_block(context, "scan.segment");
  LLVMBasicBlockRef whole = new_block(context, "scan.aligned");
  LLVMBuildBr(scan->builder, segment);
  build_at_end(context, segment);
  LLVMValueRef at = build_segment(scan);
  build_set(context, scan->at, at);
  LLVMValueRef ready = has_room(scan, at, search->lanes * scan->unroll);
  if (scan->rotation)
    ready = LLVMBuildAnd(scan->builder, ready,
                         LLVMBuildIsNull(scan->builder, lane_at(scan, &streams[0], at), ""), "");
  leave_if(scan, ready, ODDS_UNKNOWN, whole);
  mark_finished(build_branch(context, has_room(scan, at, 1), ODDS_UNKNOWN, segment, scan->done));
  build_at_end(context, whole);
  build_whole_blocks(scan, segment);
}

/* Programs do search through misaligned pointers, and such an element may straddle two blocks. */
static LLVMValueRef build_can_start(const Scan *scan) {
  Search *search = scan->search;
  LLVMBuilderRef builder = scan->builder;
  LLVMValueRef can = has_room(scan, number(scan, 0), search->is_proved ? search->lanes : 1);
  FOR_EACH (test, search->tests) {
    if (test.kind != TEST_UNIFORM)
      continue;
    LLVMValueRef value = build_scalar(scan->scalars, test.condition, test.time);
    PRECAUTION(can = LLVMBuildAnd(builder, test.stays_if ? value : LLVMBuildNot(builder, value, ""),
                                  can, ""));
  }
  FOR_EACH (stream, search->streams) {
    int64_t size = (int64_t)LLVMStoreSizeOfType(scan->context->layout, LLVMTypeOf(stream.load));
    if (search->is_proved || size == 1)
      continue;
    LLVMValueRef excess = low_bits(scan, address_at(scan, &stream, NULL), size);
    PRECAUTION(can = LLVMBuildAnd(builder, LLVMBuildIsNull(builder, excess, ""), can, ""));
  }
  return can;
}

/* Unrolling is for the loop's own overhead, which only short tests notice. */
static unsigned choose_unroll(const Search *search) {
  unsigned size = search->operations.count + search->streams.count;
  if (search->is_proved)
    return size <= 3 ? 4 : size <= 8 ? 2 : 1;
  if (search->streams.count > 1 || size > 8)
    return 1;
  return size <= 3 && search->streams.items[0].step > 0 ? 4 : 2;
}

static LLVMValueRef build_scan_here(Scalars *scalars, LLVMValueRef limit) {
  Search *search = scalars->search;
  Context *context = search->context;
  Scan scan = {scalars, search, context, context->builder, .limit = limit};
  LLVMTypeRef i64 = LLVMInt64TypeInContext(context->llvm);
  scan.at = build_variable(context, i64, number(&scan, 0));
  scan.bits = build_variable(context, i64, NULL);
  scan.elements = NEW_ARRAY(context->arena, LLVMValueRef, search->streams.count);
  scan.unroll = choose_unroll(search);
  scan.found = new_block(context, "scan.found");
  scan.done = new_block(context, "scan.done");
  leave_if(&scan, LLVMBuildNot(scan.builder, build_can_start(&scan), ""), ODDS_UNLIKELY, scan.done);
  if (search->is_proved)
    build_plain_scan(&scan);
  else
    build_aligned_scan(&scan);

  build_at_end(context, scan.found);
  LLVMValueRef zeros = count_zeros(&scan, build_get(context, scan.bits));
  LLVMValueRef lane =
      LLVMBuildUDiv(scan.builder, zeros, lanes_as_bits(&scan, number(&scan, 1)), "");
  build_set(context, scan.at, LLVMBuildAdd(scan.builder, build_get(context, scan.at), lane, ""));
  LLVMBuildBr(scan.builder, scan.done);
  build_at_end(context, scan.done);
  return build_get(context, scan.at);
}

/* An aligned scan is several times the size of its loop, and needs many registers. In a function of
   its own it is shared among the loops that test alike, and costs a short search nothing. */
LLVMValueRef build_scan(Scalars *scalars) {
  Search *search = scalars->search;
  Context *context = search->context;
  FOR_EACH (scalar, search->scalars)
    build_scalar(scalars, scalar.value, scalar.time);
  LLVMValueRef limit = build_limit(scalars);
  if (search->is_proved || !LoopxMayAddFunctions(context->original))
    return build_scan_here(scalars, limit);
  LLVMBasicBlockRef caller = LLVMGetInsertBlock(context->builder),
                    entry = new_block(context, "scan");
  build_at_end(context, entry);
  LLVMValueRef count = build_scan_here(scalars, limit);
  LLVMBuildRet(context->builder, count);
  build_at_end(context, caller);
  return LoopxOutlineReader(context->function, context->builder, entry, LLVMTypeOf(count),
                            "loopx.scan", SEARCH_CLEAN_UP);
}
