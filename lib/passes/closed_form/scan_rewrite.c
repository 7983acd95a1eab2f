/* Turns a solved scan into a count of zeros and its rules. */
#include "emit/body.h"
#include "emit/build.h"
#include "emit/integer.h"
#include "loopx/glue/edit.h"
#include "passes/closed_form/scan.h"

typedef struct {
  Context *context;
  const Scan *scan;
  LLVMValueRef word, which; /* The frozen word, and the number of its case. */
} Emitter;

static LLVMValueRef build_case_number(Context *context, Cases cases, LLVMValueRef word) {
  LLVMBuilderRef builder = context->builder;
  LLVMTypeRef type = LLVMTypeOf(word);
  unsigned width = integer_bits(type);
  if (cases.direction == SCAN_NOTHING)
    return LLVMConstNull(type);
  if (cases.direction == SCAN_CEILING)
    word = LLVMBuildSub(builder, word, constant_of(type, 1), "");
  if (cases.seeks_clear)
    word = LLVMBuildNot(builder, word, "");
  /* The bits before the first are shifted out, and ones shifted in to end the scan. */
  bool up = cases.direction == SCAN_UP;
  unsigned skipped = up ? cases.first : width - 1 - cases.first;
  uint64_t stop = up ? ~low_bits(width - skipped) : low_bits(skipped);
  word = LLVMBuildBinOp(builder, up ? LLVMLShr : LLVMShl, word, constant_of(type, skipped), "");
  word = LLVMBuildOr(builder, word, constant_of(type, (int64_t)stop), "");
  return build_bit_count(context, up ? "llvm.cttz" : "llvm.ctlz", word);
}

static LLVMValueRef build_count(const Emitter *emitter, Bits count, LLVMTypeRef type) {
  LLVMBuilderRef builder = emitter->context->builder;
  LLVMValueRef mask = constant_of(LLVMTypeOf(emitter->word), (int64_t)count.counted);
  LLVMValueRef ones = build_bit_count(emitter->context, "llvm.ctpop",
                                      LLVMBuildAnd(builder, emitter->word, mask, ""));
  ones = LLVMBuildIntCast2(builder, ones, type, false, "");
  return LLVMBuildBinOp(builder, count.is_parity ? LLVMAnd : LLVMMul, ones,
                        constant_of(type, (int64_t)count.weight), "");
}

static LLVMValueRef build_rule(const Emitter *emitter, const Piece *piece, const Rule *rule) {
  Context *context = emitter->context;
  LLVMBuilderRef builder = context->builder;
  LLVMTypeRef type = LLVMIntTypeInContext(context->llvm, rule->origin.width);
  LLVMTypeRef index = LLVMTypeOf(emitter->which);
  LLVMValueRef origin = constant_of(type, (int64_t)rule->origin.constant);
  LLVMValueRef t = LLVMBuildAdd(builder, emitter->which,
                                constant_of(index, (int64_t)rule->phase - piece->begin), "");
  if (rule->stride > 1) {
    LLVMTypeRef byte = LLVMInt8TypeInContext(context->llvm);
    t = LLVMBuildUDiv(builder, LLVMBuildTrunc(builder, t, byte, ""),
                      constant_of(byte, rule->stride), "");
  }
  t = LLVMBuildIntCast2(builder, t, type, false, "");
  if (rule->kind == RULE_SHIFT_CONSTANT || rule->kind == RULE_SHIFT_WORD) {
    LLVMValueRef amount = LLVMBuildMul(builder, t, constant_of(type, rule->stride), "");
    amount = LLVMBuildAdd(builder, amount, constant_of(type, rule->offset), "");
    if (rule->kind == RULE_SHIFT_WORD)
      origin = LLVMBuildIntCast2(builder, emitter->word, type, rule->extend == LLVMSExt, "");
    return LLVMBuildBinOp(builder, rule->shift, origin, amount, "");
  }
  LLVMValueRef term = rule->kind == RULE_COUNT
                          ? build_count(emitter, rule->origin, type)
                          : LLVMBuildMul(builder, t, constant_of(type, (int64_t)rule->slope), "");
  LLVMValueRef sum =
      LLVMBuildBinOp(builder, rule->origin.is_parity ? LLVMXor : LLVMAdd, term, origin, "");
  return rule->origin.base ? LLVMBuildAdd(builder, rule->origin.base, sum, "") : sum;
}

static LLVMValueRef build_is_before(const Emitter *emitter, unsigned end) {
  return LLVMBuildICmp(emitter->context->builder, LLVMIntULT, emitter->which,
                       constant_of(LLVMTypeOf(emitter->which), end), "");
}

/* One result of the pieces from `first` to `last`. */
static LLVMValueRef build_result(const Emitter *emitter, const Piece *first, const Piece *last,
                                 unsigned result) {
  LLVMValueRef value = build_rule(emitter, first, &first->rules.items[result]);
  if (first == last)
    return value;
  LLVMValueRef later = build_result(emitter, first + 1, last, result);
  return LLVMBuildSelect(emitter->context->builder, build_is_before(emitter, first->end), value,
                         later, "");
}

/* Pieces side by side that have one target share one edge to it. */
static void build_edges(const Emitter *emitter, LLVMBasicBlockRef original) {
  Context *context = emitter->context;
  const Piece *first = emitter->scan->pieces.items, *end = first + emitter->scan->pieces.count;
  while (first < end) {
    const Piece *last = first;
    while (last + 1 < end && last[1].target == first->target)
      last++;
    LLVMBasicBlockRef rest = NULL;
    if (last + 1 < end) {
      LLVMBasicBlockRef here = new_block(context, "scanned");
      rest = new_block(context, "scan");
      LLVMBuildCondBr(context->builder, build_is_before(emitter, last->end), here, rest);
      build_at_end(context, here);
    }
    unsigned result = 0;
    if (first->target)
      FOR_EACH_PHI (phi, first->target)
        add_incoming(phi, build_result(emitter, first, last, result++),
                     LLVMGetInsertBlock(context->builder));
    LLVMBuildBr(context->builder, first->target ? first->target : original);
    if (rest)
      build_at_end(context, rest);
    first = last + 1;
  }
}

void rewrite_scan(Context *context, const Scan *scan) {
  const Region *region = &scan->region;
  LLVMBasicBlockRef original = NULL;
  if (region->root) {
    build_before(context, region->root);
  } else {
    original = LoopxSplitBlockBefore(LLVMGetBasicBlockTerminator(region->start));
    open_block(context, region->start);
  }
  Emitter emitter = {context, scan, scan->word, NULL};
  PRECAUTION(emitter.word = LLVMBuildFreeze(context->builder, scan->word, ""));
  emitter.which = build_case_number(context, scan->cases, emitter.word);
  const Piece *first = scan->pieces.items;
  if (region->root)
    replace_instruction(region->root,
                        build_result(&emitter, first, first + scan->pieces.count - 1, 0));
  else
    build_edges(&emitter, original);
}
