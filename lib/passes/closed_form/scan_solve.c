/* Runs a region case by case, and fits rules to what comes out. */
#include "passes/closed_form/scan.h"

enum {
  MAX_CASES = 65,
  MAX_BLOCKS_RUN = 600,
  MAX_DEPTH = 300,
  MAX_DERIVED = 1500, /* In one run, since many chains may share one expression. */
  MAX_RESULTS = 4,
  MAX_PIECES = 4,
  MAX_STRIDE = 16,
  MAX_STEPS_TO_WORD = 8,
  LEAST_CASES = 6, /* Of the longest piece, or bits that are counted. */
};

typedef struct {
  Bits bits;
  unsigned run;
} Slot;

typedef struct {
  Word word;
  bool ends;
  LLVMBasicBlockRef target;
  unsigned count;
  Bits results[MAX_RESULTS];
} Outcome;

typedef struct {
  Context *context;
  Scan *scan;
  unsigned width, run, depth, derived;
  int first_tested; /* The first single bit that a run tested, or -1. */
  Word word;
  Map slots, inside;
  Outcome *outcomes;
} Machine;

static LLVMValueRef without_constants(LLVMValueRef value) {
  for (unsigned depth = 0; depth < MAX_STEPS_TO_WORD; depth++) {
    LLVMOpcode opcode = opcode_of(value);
    bool is_cast = opcode == LLVMTrunc || opcode == LLVMZExt || opcode == LLVMSExt;
    bool has_constant = (opcode == LLVMAnd || opcode == LLVMXor || opcode == LLVMShl ||
                         opcode == LLVMLShr || opcode == LLVMAShr || opcode == LLVMICmp) &&
                        LLVMIsAConstantInt(LLVMGetOperand(value, 1));
    if (!is_cast && !has_constant)
      break;
    value = LLVMGetOperand(value, 0);
  }
  return value;
}

LLVMValueRef word_behind(LLVMValueRef value) {
  value = without_constants(value);
  LLVMOpcode opcode = opcode_of(value);
  if ((opcode != LLVMAnd && opcode != LLVMOr) || integer_bits(LLVMTypeOf(value)) != 1)
    return value;
  LLVMValueRef word = without_constants(LLVMGetOperand(value, 0));
  return word == without_constants(LLVMGetOperand(value, 1)) ? word : value;
}

static unsigned width_of(LLVMValueRef value) {
  unsigned width = integer_bits(LLVMTypeOf(value));
  return width <= 64 ? width : 0;
}

static Slot *slot_of(Machine *machine, LLVMValueRef value) {
  Slot *slot = map_get(&machine->slots, value);
  if (!slot) {
    slot = NEW(machine->context->arena, Slot);
    map_put(machine->context->arena, &machine->slots, value, slot);
  }
  return slot;
}

static void assign(Machine *machine, LLVMValueRef value, Bits bits) {
  if (machine->first_tested < 0 && bits.width == 1 && bits.copied)
    machine->first_tested = -bits.shift;
  *slot_of(machine, value) = (Slot){bits, machine->run};
}

static Bits evaluate(Machine *machine, LLVMValueRef instruction);

/* What was computed before the region is worked out on demand, or else is an opaque base. */
static Bits read(Machine *machine, LLVMValueRef value) {
  unsigned width = width_of(value);
  if (!width)
    return vague_bits(0);
  if (LLVMIsAConstantInt(value))
    return known_bits(width, LLVMConstIntGetZExtValue(value));
  Slot *slot = slot_of(machine, value);
  if (slot->run == machine->run)
    return slot->bits;
  bool is_derived = machine->scan->region.root ? LLVMIsAInstruction(value) != NULL
                                               : word_behind(value) == machine->scan->word;
  Bits bits = vague_bits(width);
  if (is_derived && machine->depth < MAX_DEPTH && machine->derived++ < MAX_DERIVED) {
    machine->depth++;
    bits = evaluate(machine, value);
    machine->depth--;
  }
  if (bits.vague == low_bits(width))
    bits = (Bits){.width = width, .base = value};
  assign(machine, value, bits);
  return bits;
}

static Bits evaluate(Machine *machine, LLVMValueRef instruction) {
  LLVMOpcode opcode = opcode_of(instruction);
  bool is_cast = opcode == LLVMTrunc || opcode == LLVMZExt || opcode == LLVMSExt;
  unsigned width = width_of(instruction);
  if (!width || !(is_cast || opcode == LLVMICmp || opcode == LLVMSelect || opcode == LLVMFreeze ||
                  LLVMIsABinaryOperator(instruction)))
    return vague_bits(width);
  Bits a = read(machine, LLVMGetOperand(instruction, 0));
  if (opcode == LLVMFreeze)
    return UNSAFE(a.base) ? vague_bits(width) : a;
  if (is_cast)
    return cast_bits(&machine->word, opcode, a, width);
  if (opcode == LLVMSelect && is_known(a))
    return read(machine, LLVMGetOperand(instruction, a.constant ? 1 : 2));
  Bits b = read(machine, LLVMGetOperand(instruction, 1));
  if (opcode == LLVMSelect)
    return select_bits(a, b, read(machine, LLVMGetOperand(instruction, 2)));
  if (opcode == LLVMICmp)
    return compare_bits(&machine->word, LLVMGetICmpPredicate(instruction), a, b);
  return combine_bits(&machine->word, opcode, a, b);
}

static void run_block(Machine *machine, LLVMBasicBlockRef block) {
  FOR_EACH_INSTRUCTION (instruction, block)
    if (!LLVMIsAPHINode(instruction) && width_of(instruction))
      assign(machine, instruction, evaluate(machine, instruction));
}

/* Control reaches `to` from one of two blocks, by a condition that may be unknown. */
typedef struct {
  LLVMBasicBlockRef to, from[2];
  Bits condition;
} Edge;

/* The block after an arm of an `if`: one that has no phis and no branch of its own. */
static LLVMBasicBlockRef after_arm(Machine *machine, LLVMBasicBlockRef arm) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(arm);
  return map_get(&machine->inside, arm) && LLVMGetNumSuccessors(branch) == 1 &&
                 !UNSAFE(LLVMIsAPHINode(LLVMGetFirstInstruction(arm)))
             ? LLVMGetSuccessor(branch, 0)
             : NULL;
}

static bool follow_branch(Machine *machine, LLVMBasicBlockRef block, Edge *edge) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  if (UNSAFE(opcode_of(branch) != LLVMBr))
    return false;
  Bits condition =
      LLVMIsConditional(branch) ? read(machine, LLVMGetCondition(branch)) : known_bits(1, 1);
  *edge = (Edge){.from = {block, block}, .condition = condition};
  if (is_known(condition)) {
    edge->to = LLVMGetSuccessor(branch, !condition.constant);
    return true;
  }
  LLVMBasicBlockRef arms[] = {LLVMGetSuccessor(branch, 0), LLVMGetSuccessor(branch, 1)};
  LLVMBasicBlockRef first = after_arm(machine, arms[0]), second = after_arm(machine, arms[1]);
  if (first && (first == arms[1] || first == second))
    edge->to = first;
  else if (second == arms[0])
    edge->to = second;
  for (unsigned i = 0; edge->to && i < 2; i++)
    if (arms[i] != edge->to) {
      run_block(machine, arms[i]);
      edge->from[i] = arms[i];
    }
  return edge->to;
}

/* All are read before any is set. False if there are too many. */
static bool read_phis(Machine *machine, const Edge *edge, Outcome *outcome) {
  outcome->count = 0;
  FOR_EACH_PHI (phi, edge->to) {
    if (outcome->count == MAX_RESULTS)
      return false;
    Bits if_true = read(machine, incoming_from(phi, edge->from[0]));
    outcome->results[outcome->count++] =
        edge->from[0] == edge->from[1]
            ? if_true
            : select_bits(edge->condition, if_true,
                          read(machine, incoming_from(phi, edge->from[1])));
  }
  return true;
}

static bool run_region(Machine *machine, Outcome *outcome) {
  const Region *region = &machine->scan->region;
  if (region->root) {
    outcome->results[outcome->count++] = evaluate(machine, region->root);
    return true;
  }
  LLVMBasicBlockRef block = region->start;
  for (unsigned i = 0; i < MAX_BLOCKS_RUN; i++) {
    Edge edge;
    if (!follow_branch(machine, block, &edge) || !read_phis(machine, &edge, outcome))
      return false;
    block = outcome->target = edge.to;
    if (!map_get(&machine->inside, block))
      return true;
    unsigned index = 0;
    FOR_EACH_PHI (phi, block)
      assign(machine, phi, outcome->results[index++]);
    run_block(machine, block);
  }
  return false;
}

static unsigned count_cases(Cases cases, unsigned width) {
  if (cases.direction == SCAN_NOTHING)
    return 1;
  return 1 + (cases.direction == SCAN_UP ? width - cases.first : cases.first + 1);
}

static Word word_in_case(Cases cases, unsigned width, unsigned k) {
  uint64_t all = low_bits(width), passed = 0, hit = 0;
  if (cases.direction == SCAN_UP) {
    passed = low_bits(cases.first + k) & ~low_bits(cases.first);
    hit = low_bits(cases.first + k + 1) & ~low_bits(cases.first + k) & all;
  } else if (cases.direction != SCAN_NOTHING) {
    unsigned left = cases.first + 1 - k;
    passed = low_bits(cases.first + 1) & ~low_bits(left);
    hit = left ? sign_bit(left) : 0;
  }
  Word word = {.bits = known_bits(width, cases.seeks_clear ? passed : hit)};
  word.bits.copied = all & ~passed & ~hit;
  word.least = word.bits.constant;
  word.greatest = word.least | word.bits.copied;
  if (cases.direction != SCAN_CEILING)
    return word;
  /* Case 0 holds the greatest words, and also 0. */
  word.least = k ? word.least + 1 : 0;
  word.greatest = k ? word.greatest + 1 : all;
  uint64_t differ = word.least ^ word.greatest;
  word.bits.copied = differ ? low_bits(64 - (unsigned)__builtin_clzll(differ)) : 0;
  word.bits.constant = word.least & ~word.bits.copied;
  return word;
}

static bool run_case(Machine *machine, unsigned k) {
  Outcome *outcome = &machine->outcomes[k];
  machine->run++;
  machine->derived = 0;
  machine->word = word_in_case(machine->scan->cases, machine->width, k);
  *outcome = (Outcome){.word = machine->word};
  assign(machine, machine->scan->word, machine->word.bits);
  outcome->ends = run_region(machine, outcome);
  for (unsigned i = 0; i < outcome->count; i++)
    outcome->ends &= !outcome->results[i].vague &&
                     !(as_sum(outcome->results[i]).counted & ~low_bits(machine->width));
  return outcome->ends;
}

static Bits apply_count(Bits count, const Word *word) {
  uint64_t ones = (uint64_t)__builtin_popcountll(count.counted & word->bits.constant);
  uint64_t constant =
      count.is_parity ? count.constant ^ (ones & 1) : count.constant + ones * count.weight;
  count.constant = constant & low_bits(count.width);
  count.counted &= word->bits.copied;
  count.weight = count.counted ? count.weight : 0;
  count.is_parity &= count.counted != 0;
  return count;
}

static Bits apply_rule(const Rule *rule, const Word *word, unsigned since_first) {
  unsigned width = rule->origin.width;
  uint64_t t = (since_first + rule->phase) / rule->stride, amount = rule->offset + t * rule->stride;
  if (rule->kind == RULE_COUNT)
    return apply_count(rule->origin, word);
  if (rule->kind == RULE_STEP)
    return combine_bits(word, LLVMAdd, rule->origin, known_bits(width, t * rule->slope));
  Bits shifted = rule->kind == RULE_SHIFT_WORD ? cast_bits(word, rule->extend, word->bits, width)
                                               : rule->origin;
  return amount < width ? combine_bits(word, rule->shift, shifted, known_bits(width, amount))
                        : vague_bits(width);
}

/* The search for the rule that gives one result in the most cases from `begin` on. */
typedef struct {
  const Outcome *outcomes;
  unsigned result, begin, end, reach;
  Rule best;
} Fit;

static void try_rule(Fit *fit, Rule rule) {
  unsigned k = fit->begin;
  while (k < fit->end && SAFE(same_bits(apply_rule(&rule, &fit->outcomes[k].word, k - fit->begin),
                                        fit->outcomes[k].results[fit->result])))
    k++;
  if (k > fit->reach) {
    fit->reach = k;
    fit->best = rule;
  }
}

/* The case that counts the most bits shows which, but for the one that it knows to be set. */
static void try_counts(Fit *fit) {
  const Outcome *widest = &fit->outcomes[fit->begin];
  for (unsigned k = fit->begin; k < fit->end; k++)
    if (fit->outcomes[k].results[fit->result].counted > widest->results[fit->result].counted)
      widest = &fit->outcomes[k];
  Bits count = widest->results[fit->result];
  if (!count.counted)
    return;
  try_rule(fit, (Rule){.kind = RULE_COUNT, .origin = count, .stride = 1});
  uint64_t ones = (uint64_t)__builtin_popcountll(widest->word.bits.constant);
  count.counted |= widest->word.bits.constant;
  count.constant =
      count.is_parity ? count.constant ^ (ones & 1) : count.constant - ones * count.weight;
  count.constant &= low_bits(count.width);
  try_rule(fit, (Rule){.kind = RULE_COUNT, .origin = count, .stride = 1});
}

static void try_staircase(Fit *fit, unsigned stride, unsigned phase) {
  static const LLVMOpcode shifts[] = {LLVMLShr, LLVMShl, LLVMAShr};
  Bits origin = fit->outcomes[fit->begin].results[fit->result];
  Rule rule = {.kind = RULE_STEP, .origin = origin, .stride = stride, .phase = phase};
  unsigned next = fit->begin + stride - phase;
  if (next < fit->end)
    rule.slope = fit->outcomes[next].results[fit->result].constant - origin.constant;
  if (!origin.copied && !origin.counted)
    try_rule(fit, rule);
  for (unsigned i = 0; i < COUNT_OF(shifts) && !is_sum(origin); i++) {
    rule.shift = shifts[i];
    rule.kind = RULE_SHIFT_CONSTANT;
    rule.offset = 0;
    if (is_known(origin))
      try_rule(fit, rule);
    rule.kind = RULE_SHIFT_WORD;
    rule.offset = (unsigned)(origin.shift < 0 ? -origin.shift : origin.shift);
    rule.extend = rule.shift == LLVMAShr ? LLVMSExt : LLVMZExt;
    try_rule(fit, rule);
  }
}

static Piece fit_piece(Machine *machine, unsigned begin, unsigned count) {
  const Outcome *outcomes = machine->outcomes, *first = &outcomes[begin];
  Piece piece = {.begin = begin, .end = begin + 1, .is_solved = first->ends};
  while (piece.end < count && outcomes[piece.end].ends == first->ends &&
         (!first->ends || SAFE(outcomes[piece.end].target == first->target)))
    piece.end++;
  for (unsigned i = 0; piece.is_solved && i < first->count; i++) {
    Fit fit = {outcomes, i, begin, piece.end, begin, {0}};
    try_counts(&fit);
    for (unsigned stride = 1; stride <= MAX_STRIDE; stride++)
      for (unsigned phase = 0; phase < stride && fit.reach < fit.end; phase++)
        try_staircase(&fit, stride, phase);
    piece.is_solved = fit.reach > begin;
    piece.end = MAX(fit.reach, begin + 1);
    LIST_PUSH(machine->context->arena, piece.rules, fit.best);
  }
  piece.target = piece.is_solved ? first->target : NULL;
  return piece;
}

/* Whether the piece does the work of many trips, and is not one answer for all of them. */
static bool is_worthwhile(const Piece *piece) {
  FOR_EACH (rule, piece->rules) {
    unsigned steps = (piece->end - piece->begin) / rule.stride;
    if (rule.kind == RULE_COUNT)
      steps = (unsigned)__builtin_popcountll(rule.origin.counted);
    bool varies = rule.kind != RULE_STEP || rule.slope;
    if (varies && steps >= (rule.stride > 1 ? LEAST_CASES / 2 : LEAST_CASES))
      return true;
  }
  return false;
}

static bool try_cases(Machine *machine, Cases cases) {
  Scan *scan = machine->scan;
  scan->cases = cases;
  scan->pieces.count = 0;
  unsigned count = count_cases(cases, machine->width);
  if (!run_case(machine, count / 2))
    return false;
  for (unsigned k = 0; k < count; k++)
    run_case(machine, k);
  bool worthwhile = false;
  for (unsigned begin = 0; begin < count;) {
    Piece piece = fit_piece(machine, begin, count);
    if (scan->pieces.count == MAX_PIECES || UNSAFE(scan->region.root && !piece.is_solved))
      return false;
    LIST_PUSH(machine->context->arena, scan->pieces, piece);
    worthwhile |= piece.is_solved && is_worthwhile(&piece);
    begin = piece.end;
  }
  return worthwhile;
}

static bool try_both_values(Machine *machine, Direction direction, unsigned first) {
  return try_cases(machine, (Cases){direction, false, first}) ||
         try_cases(machine, (Cases){direction, true, first});
}

/* A lifetime or an alias scope that begins in the region may go on after it. */
static bool begins_scope(const Region *region) {
  FOR_EACH (block, region->blocks)
    FOR_EACH_INSTRUCTION (instruction, block)
      if (is_intrinsic(instruction, "llvm.lifetime.start") ||
          is_intrinsic(instruction, "llvm.experimental.noalias.scope.decl"))
        return true;
  return false;
}

bool solve_scan(Context *context, const Region *region, LLVMValueRef word, Scan *scan) {
  *scan = (Scan){.region = *region, .word = word};
  Machine machine = {.context = context, .scan = scan, .width = width_of(word), .first_tested = -1};
  if (machine.width < 8 || LLVMIsConstant(word) || UNSAFE(begins_scope(region)))
    return false;
  machine.outcomes = NEW_ARRAY(context->arena, Outcome, MAX_CASES);
  FOR_EACH (block, region->blocks)
    map_put(context->arena, &machine.inside, block, block);
  if (try_cases(&machine, (Cases){.direction = SCAN_NOTHING}))
    return true;
  unsigned top = machine.width - 1, first = (unsigned)machine.first_tested;
  return (first > 0 && first < top &&
          (try_both_values(&machine, SCAN_UP, first) ||
           try_both_values(&machine, SCAN_DOWN, first))) ||
         try_both_values(&machine, SCAN_UP, 0) || try_both_values(&machine, SCAN_DOWN, top) ||
         try_cases(&machine, (Cases){SCAN_CEILING, false, top});
}
