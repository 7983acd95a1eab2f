/* Lifts control flow. Each block runs under a condition, kept as the paths that lead to it:
   the part that is linear in the counters becomes constraints, and the rest a predicate. */
#include "analysis/pragma.h"
#include "emit/build.h"
#include "loopx/glue/facts.h"
#include "nest/dependence.h"
#include "nest/lift/lifter.h"

enum { MAX_PATHS = 16, MAX_CASES = 8, MAX_KNOWN_EXTENT = 1 << 16 };
#define FAR_FROM_WRAPPING (INT64_C(1) << 50)

/* One outcome of a test. */
typedef struct Literal {
  struct Literal *opposite;
  Expr *condition;
  bool is_linear, follows_store;
  PolyList constraints, first_trip;
  Map conjunctions; /* By the predicate before it, so that equal predicates are one expression. */
} Literal;

typedef LIST(Literal *) Path;
typedef LIST(Path) Paths;

typedef struct {
  LLVMBasicBlockRef from, to;
  Paths paths;
} Edge;

/* The body of one loop, or the code round the outermost ones. */
typedef struct {
  Lifter *lifter;
  LoopxLoopRef loop;
  const Counting *counting;
  Place place;
  LIST(Edge) edges;
} Body;

static bool lift_loop(Lifter *lifter, const Place *place, LoopxLoopRef loop, Counting *counting);

/* Two paths that differ only in one test's outcome are one path without that test. */
static void add_path(Arena *arena, Paths *paths, Path path) {
  FOR_EACH (other, *paths) {
    unsigned differences = other.count == path.count ? 0 : 2, at = 0;
    for (unsigned i = 0; differences < 2 && i < path.count; i++)
      if (other.items[i] != path.items[i]) {
        differences += other.items[i] == path.items[i]->opposite ? 1 : 2;
        at = i;
      }
    if (differences == 1) {
      path = LIST_COPY(arena, path);
      LIST_REMOVE(path, at);
      LIST_REMOVE(*paths, other_index);
      add_path(arena, paths, path);
    }
    if (differences < 2)
      return;
  }
  LIST_PUSH(arena, *paths, path);
}

static Paths extend_paths(Arena *arena, Paths paths, Literal *literal) {
  Paths longer = {0};
  FOR_EACH (path, paths) {
    Path copy = LIST_COPY(arena, path);
    LIST_PUSH(arena, copy, literal);
    LIST_PUSH(arena, longer, copy);
  }
  return longer;
}

static bool is_on_all_paths(Paths paths, const Literal *literal) {
  FOR_EACH (path, paths) {
    bool found = false;
    FOR_EACH (each, path)
      found |= each == literal;
    if (!found)
      return false;
  }
  return true;
}

static Expr *conjoin(Nest *nest, Expr *before, Literal *literal) {
  Expr *both = before ? map_get(&literal->conjunctions, before) : literal->condition;
  if (!both) {
    both = expr_and(nest, before, literal->condition);
    map_put(nest->arena, &literal->conjunctions, before, both);
  }
  return both;
}

static Place place_of(const Body *body, Paths paths) {
  Nest *nest = body->lifter->nest;
  Place place = body->place;
  place.first_trip = LIST_COPY(nest->arena, place.first_trip);
  FOR_EACH (path, paths) {
    Expr *predicate = NULL;
    FOR_EACH (literal, path) {
      if (!literal->is_linear || !is_on_all_paths(paths, literal)) {
        predicate = conjoin(nest, predicate, literal);
      } else if (path_index == 0) {
        FOR_EACH (constraint, literal->constraints)
          add_constraint(nest, &place.node, constraint);
        FOR_EACH (constraint, literal->first_trip)
          LIST_PUSH(nest->arena, place.first_trip, constraint);
        place.uncertain |= UNSAFE(literal->follows_store);
      }
    }
    place.node.predicate = path_index ? expr_or(nest, place.node.predicate, predicate) : predicate;
  }
  place.uncertain |= UNSAFE(place.node.predicate != NULL);
  return place;
}

static void add_at_first_trip(Nest *nest, PolyList *list, PolyList constraints, NeedList needs) {
  FOR_EACH (constraint, constraints)
    LIST_PUSH(nest->arena, *list, POLY(coefficient, nest, constraint, 0));
  FOR_EACH (each, needs) {
    Poly first = POLY(coefficient, nest, each.poly, 0);
    LIST_PUSH(nest->arena, *list,
              POLY(plus, nest, first, each.only_no_wrap ? FAR_FROM_WRAPPING : 0));
    if (each.only_no_wrap)
      LIST_PUSH(nest->arena, *list,
                POLY(plus, nest, POLY(scale, nest, first, -1), FAR_FROM_WRAPPING));
  }
}

/* Returns the literal for the condition being true. `test` is its value in the IR, or null. */
static Literal *new_literals(Lifter *lifter, const Place *place, Expr *condition,
                             LLVMValueRef test) {
  Literal *pair = NEW_ARRAY(lifter->arena, Literal, 2);
  for (unsigned truth = 0; truth < 2; truth++) {
    Literal *literal = &pair[truth];
    literal->opposite = &pair[!truth];
    literal->condition = truth ? condition : expr_not(lifter->nest, condition);
    Reading reading = {.where = &place->node};
    begin_evaluation(lifter);
    literal->is_linear = test && !condition->invariant &&
                         evaluate_condition(lifter, test, truth, &reading) &&
                         ASSUMED(commit_needs(lifter, lifter->needs, &place->node));
    literal->constraints = reading.constraints;
    literal->follows_store = test && map_get(&lifter->after_store, test);
    if (literal->is_linear)
      add_at_first_trip(lifter->nest, &literal->first_trip, literal->constraints, lifter->needs);
  }
  return &pair[1];
}

static void add_edge(Body *body, LLVMBasicBlockRef from, LLVMBasicBlockRef to, Paths paths) {
  LIST_PUSH(body->lifter->arena, body->edges, (Edge){from, to, paths});
}

static bool lift_switch(Body *body, const Place *place, LLVMValueRef branch, Paths paths) {
  Lifter *lifter = body->lifter;
  LLVMBasicBlockRef block = LLVMGetInstructionParent(branch);
  LLVMValueRef selector = LLVMGetOperand(branch, 0);
  unsigned count = LLVMGetNumSuccessors(branch);
  bool supported = body->loop && count <= MAX_CASES + 1 && is_liftable_type(LLVMTypeOf(selector));
  for (unsigned i = 1; supported && i <= count; i++) {
    LLVMBasicBlockRef successor = LLVMGetSuccessor(branch, i % count);
    supported = SAFE(LoopxLoopContainsBlock(body->loop, successor));
    if (i == count) {
      add_edge(body, block, successor, paths);
      break;
    }
    Expr *equal = expr_compare(lifter->nest, LLVMIntEQ, expr_of(lifter, selector),
                               expr_value(lifter->nest, LoopxGetCaseValue(branch, i)));
    Literal *literal = new_literals(lifter, place, equal, NULL);
    add_edge(body, block, successor, extend_paths(lifter->arena, paths, literal));
    paths = extend_paths(lifter->arena, paths, literal->opposite);
  }
  return supported || refuse(lifter, NULL, "it has a large switch");
}

typedef struct {
  LLVMValueRef condition;
  bool truth;
} Check;

static bool evaluate_check(Lifter *lifter, const void *subject, Affine *unused) {
  (void)unused;
  const Check *check = subject;
  Reading reading = {.where = &lifter->choices->node, .must_hold = true};
  bool linear = evaluate_condition(lifter, check->condition, check->truth, &reading);
  FOR_EACH (constraint, reading.constraints)
    need(lifter, constraint);
  return linear;
}

/* A failed assertion or bounds check: the guard makes sure that there is none. */
static bool assume_no_failure(Lifter *lifter, const Place *place, LLVMValueRef branch, bool truth) {
  LLVMValueRef condition = LLVMGetCondition(branch);
  begin_evaluation(lifter);
  CaseList cases = find_cases(lifter, &place->node, evaluate_check, &(Check){condition, truth});
  bool passes = cases.count && commit_needs(lifter, lifter->needs, &place->node);
  /* LLVM's form of a check can have a case that always fails, so assume that another applies. */
  for (unsigned i = 0; !passes && i < cases.count; i++) {
    lifter->needs = cases.items[i].needs;
    FOR_EACH (constraint, cases.items[i].constraints)
      need(lifter, constraint);
    passes = commit_needs(lifter, lifter->needs, &place->node);
  }
  if (!passes)
    return refuse(lifter, "check before the loop, or build with NDEBUG",
                  "it has a check that depends on the data, and throws or ends the program");
  FOR_EACH (each, lifter->needs)
    LIST_PUSH(lifter->arena, lifter->limits, (Limit){each.poly, LLVMGetInstructionParent(branch)});
  lifter->checks_passed++;
  lifter->assumed_for_checks = lifter->nest->assumptions.count;
  lifter->may_not_reach |= UNSAFE(map_get(&lifter->after_store, condition) != NULL);
  return true;
}

static bool lift_branch(Body *body, const Place *place, LLVMBasicBlockRef block, Paths paths) {
  Lifter *lifter = body->lifter;
  Nest *nest = lifter->nest;
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  if (opcode_of(branch) == LLVMSwitch)
    return lift_switch(body, place, branch, paths);
  if (opcode_of(branch) != LLVMBr)
    return refuse(lifter, NULL, "it has a call that may throw");
  LLVMBasicBlockRef taken = LLVMGetSuccessor(branch, 0);
  if (LLVMIsConditional(branch) && taken != LLVMGetSuccessor(branch, 1)) {
    LLVMValueRef test = LLVMGetCondition(branch);
    LLVMBasicBlockRef if_true = taken, if_false = LLVMGetSuccessor(branch, 1);
    if (map_get(&lifter->assumed, branch)) {
      taken = map_get(&lifter->assumed, branch);
      lifter->checks_passed += ends_program(taken == if_true ? if_false : if_true);
      Expr *condition = expr_of(lifter, test);
      PRECAUTION(
          schedule_condition(lifter, taken == if_true ? condition : expr_not(nest, condition)));
      lifter->may_not_reach |= UNSAFE(map_get(&lifter->after_store, test) != NULL);
    } else if (!body->loop) {
      return refuse(lifter, NULL, "the next loop runs only under a condition");
    } else if (!LoopxLoopContainsBlock(body->loop, if_true) ||
               !LoopxLoopContainsBlock(body->loop, if_false)) {
      taken = LoopxLoopContainsBlock(body->loop, if_true) ? if_true : if_false;
      if (block != body->counting->exiting &&
          !ASSUMED(assume_no_failure(lifter, place, branch, taken == if_true)))
        return false;
    } else {
      Literal *literal = new_literals(lifter, place, expr_of(lifter, test), test);
      add_edge(body, block, if_false, extend_paths(nest->arena, paths, literal->opposite));
      paths = extend_paths(nest->arena, paths, literal);
    }
  }
  add_edge(body, block, taken, paths);
  return true;
}

/* Where only data decides between the edges it is a select, and otherwise an assignment on each. */
static void lift_join(Body *body, const Place *place, LLVMValueRef phi) {
  Lifter *lifter = body->lifter;
  LLVMBasicBlockRef block = LLVMGetInstructionParent(phi);
  Expr *result = NULL, *variable = NULL;
  FOR_EACH (edge, body->edges)
    if (edge.to == block && !variable &&
        place_of(body, edge.paths).node.constraints.count != place->node.constraints.count)
      variable = new_temporary(lifter->nest, place->node.parent, LLVMTypeOf(phi));
  /* The edge that is not linear gives the default, so that it can vanish where another always wins.
   */
  const Edge *first = NULL;
  FOR_EACH (edge, body->edges)
    if (variable && !first && edge.to == block &&
        place_of(body, edge.paths).node.predicate != place->node.predicate) {
      first = &body->edges.items[edge_index];
      add_statement(lifter, place, variable, expr_of(lifter, incoming_from(phi, edge.from)), phi);
    }
  FOR_EACH (edge, body->edges) {
    if (edge.to != block || first == &body->edges.items[edge_index])
      continue;
    Place on_edge = place_of(body, edge.paths);
    Expr *value = expr_of(lifter, incoming_from(phi, edge.from));
    Expr *condition = on_edge.node.predicate;
    FOR_EACH (constraint, on_edge.node.constraints) {
      Nest *nest = lifter->nest;
      if (!variable && !is_implied(nest, &place->node, constraint))
        condition = expr_and(nest,
                             expr_compare(nest, LLVMIntSGE,
                                          expr_poly(nest, index_type(nest), NULL, constraint),
                                          expr_value(nest, constant_of(index_type(nest), 0))),
                             condition);
    }
    if (variable)
      add_statement(lifter, &on_edge, variable, value, phi);
    result = result && condition ? expr_select(lifter->nest, condition, value, result) : value;
  }
  map_put(lifter->arena, &lifter->exprs, phi, variable ? variable : result);
}

static bool is_settled(Lifter *lifter, LLVMValueRef phi) {
  return expr_of(lifter, phi) || lift_as_affine(lifter, phi, NULL);
}

static bool phis_are_liftable(Lifter *lifter, LLVMBasicBlockRef block) {
  FOR_EACH_PHI (phi, block)
    if (!is_liftable_type(LLVMTypeOf(phi)))
      return refuse(lifter, NULL, "it works on a type that loopx does not handle");
  return true;
}

static bool lift_block(Body *body, LLVMBasicBlockRef block, Paths paths) {
  Lifter *lifter = body->lifter;
  Place place = place_of(body, paths);
  if (!phis_are_liftable(lifter, block))
    return false;
  for (LLVMValueRef instruction = LLVMGetFirstInstruction(block);
       instruction != LLVMGetBasicBlockTerminator(block);
       instruction = LLVMGetNextInstruction(instruction)) {
    if (!LLVMIsAPHINode(instruction)) {
      if (!lift_instruction(lifter, &place, instruction))
        return false;
      continue;
    }
    if (!is_settled(lifter, instruction))
      lift_join(body, &place, instruction);
    /* What a loop leaves is as it was read only if the loop's assumptions hold. That its rows are
       equally long is one, which may make a value invariant. */
    bool is_header = body->loop && LoopxGetLoopHeader(body->loop) == block;
    if (is_header ? map_get(&lifter->after_store,
                            incoming_from(instruction, LoopxGetLoopPreheader(body->loop))) != NULL
                  : lifter->writers_passed > 0 ||
                        UNSAFE(lifter->has_left_loop &&
                               (lifter->equal_rows || !invariant_of(lifter, instruction))))
      map_put(lifter->arena, &lifter->after_store, instruction, instruction);
  }
  return lift_branch(body, &place, block, paths);
}

static bool has_check(LLVMBasicBlockRef block) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
    if (ends_program(LLVMGetSuccessor(branch, i)))
      return true;
  return false;
}

static bool lift_body(Body *body, BlockList blocks) {
  Lifter *lifter = body->lifter;
  FOR_EACH (block, blocks) {
    /* Like a failed check, code that is assumed not to run might end the nest. */
    lifter->checks_passed += map_get(&lifter->dead_blocks, block) &&
                             (UNSAFE(has_effects(block)) || UNSAFE(has_check(block)));
    LoopxLoopRef loop = loop_in_region(lifter, block);
    bool is_inner_header = loop && loop != body->loop && LoopxGetLoopHeader(loop) == block &&
                           iterator_of(lifter, loop) == body->place.node.parent->iterator + 1;
    if (loop != body->loop && !is_inner_header)
      continue;
    Paths paths = {0};
    if (block_index == 0)
      LIST_PUSH(lifter->arena, paths, (Path){0});
    FOR_EACH (edge, body->edges)
      if (edge.to == block)
        FOR_EACH (path, edge.paths)
          add_path(lifter->arena, &paths, path);
    if (paths.count == 0)
      continue;
    if (paths.count > MAX_PATHS)
      return refuse(lifter, NULL, "its conditions are too tangled");
    if (is_inner_header) {
      Place place = place_of(body, paths);
      Counting counting;
      if (!lift_loop(lifter, &place, loop, &counting))
        return false;
      add_edge(body, counting.exiting, counting.exit, paths);
      continue;
    }
    if (!lift_block(body, block, paths))
      return false;
    if (loop && block_index == 0 && body->counting->top_tested) {
      add_at_first_trip(lifter->nest, &body->place.first_trip, body->counting->bounds,
                        body->counting->in_each_trip);
      add_at_first_trip(lifter->nest, &body->place.first_trip, (PolyList){0},
                        body->counting->at_entry);
      body->place.uncertain |=
          UNSAFE(map_get(&lifter->after_store,
                         LLVMGetCondition(LLVMGetBasicBlockTerminator(block))) != NULL);
    }
  }
  return true;
}

static NeedList needs_at(Nest *nest, NeedList needs, Iterator iterator, Poly value) {
  NeedList moved = {0};
  FOR_EACH (each, needs)
    LIST_PUSH(nest->arena, moved, need_at(nest, each, iterator, value));
  return moved;
}

static bool add_bounds(Lifter *lifter, const Place *place, Node *node, const Counting *counting) {
  Nest *nest = lifter->nest;
  Poly counter = POLY(iterator, nest, node->iterator);
  if (!commit_needs(lifter, counting->at_entry, &place->node))
    return false;
  add_constraint(nest, node, counter);
  FOR_EACH (bound, counting->bounds) {
    add_constraint(nest, node, bound);
    LIST_PUSH(nest->arena, lifter->limits, (Limit){bound, LoopxGetLoopHeader(node->source)});
    PRECAUTION(assume_no_wrap(nest, &place->node, POLY(add, nest, bound, counter)));
  }
  NeedList needs = counting->in_each_trip;
  if (!counting->top_tested)
    return ASSUMED(commit_needs(lifter, needs, node));
  return ASSUMED(commit_needs(lifter, needs_at(nest, needs, node->iterator, (Poly){0}),
                              &place->node)) &&
         ASSUMED(commit_needs(
             lifter, needs_at(nest, needs, node->iterator, POLY(plus, nest, counter, 1)), node));
}

/* In `for (j = i + 1; ...)`, makes the iterator follow j rather than j - i. */
static void follow_counter(Lifter *lifter, LoopxLoopRef loop, Node *node) {
  Nest *nest = lifter->nest;
  Poly counter = POLY(iterator, nest, node->iterator), start = {0}, limit;
  FOR_EACH_PHI (phi, LoopxGetLoopHeader(loop)) {
    Affine value;
    begin_evaluation(lifter);
    if (!integer_bits(LLVMTypeOf(phi)) || !evaluate(lifter, phi, &value) ||
        !poly_is_affine(value.poly))
      continue;
    int64_t step = poly_factor(value.poly, node->iterator);
    if (step != 1 && step != -1)
      continue;
    start = POLY(subtract, nest, value.poly, POLY(coefficient, nest, value.poly, 0));
    start = POLY(subtract, nest, POLY(scale, nest, start, step), counter);
    /* A counter that runs on through the rows is no column number. */
    if (poly_content(start) <= 1)
      break;
    start = (Poly){0};
  }
  if (start.count) {
    assume_no_wrap(nest, node->parent, start);
    substitute_iterator(nest, node, node->iterator, POLY(subtract, nest, counter, start));
  } else if (single_bound(nest, node, GREATEST, &limit) && poly_is_constant(limit) &&
             poly_factor(limit, 0) >= 0 && poly_factor(limit, 0) < MAX_KNOWN_EXTENT) {
    node->extent = (unsigned)poly_factor(limit, 0) + 1;
  }
}

static bool lift_exit_values(Lifter *lifter, const Place *outside, const Place *inside,
                             LoopxLoopRef loop, const Counting *counting, const Map *carriers) {
  if (!phis_are_liftable(lifter, counting->exit))
    return false;
  FOR_EACH_PHI (phi, counting->exit) {
    if (is_settled(lifter, phi))
      continue;
    LLVMValueRef value = incoming_from(phi, counting->exiting);
    Expr *carrier = NULL;
    FOR_EACH_PHI (carried, LoopxGetLoopHeader(loop))
      if (!carrier &&
          value ==
              (counting->top_tested ? carried : incoming_from(carried, LoopxGetLoopLatch(loop))))
        carrier = map_get(carriers, carried);
    if (!carrier && !defined_in_loop(loop, value))
      carrier = expr_of(lifter, value);
    if (!carrier && counting->top_tested && lift_as_affine(lifter, phi, &outside->node))
      continue;
    if (UNSAFE(!carrier && counting->top_tested))
      return refuse(lifter, NULL, "a value from its exit test is used after it");
    if (!carrier) {
      carrier = new_temporary(lifter->nest, outside->node.parent, LLVMTypeOf(phi));
      add_statement(lifter, inside, carrier, expr_of(lifter, value), phi);
    }
    snapshot(lifter, outside, carrier, phi);
  }
  return true;
}

static bool lift_loop(Lifter *lifter, const Place *place, LoopxLoopRef loop, Counting *counting) {
  Nest *nest = lifter->nest;
  if (iterator_of(lifter, loop) > MAX_NEST_DEPTH)
    return refuse(
        lifter, NULL,
        arena_format(nest->arena, "the nest is past the limit of %d loops deep", MAX_NEST_DEPTH));
  if (!LoopxIsLoopSimplified(loop))
    return refuse(lifter, NULL, "its control flow is irregular");
  if (is_done(loop))
    return refuse(lifter, NULL, "a loop in it has been optimised on its own");
  if (!find_main_exit(lifter, loop, counting))
    return refuse(lifter, NULL,
                  counting->top_tested ? "a loop is left from its middle" : "it has an early exit");
  begin_evaluation(lifter);
  Node *node = copy_header(nest, &place->node);
  node->iterator = counting->iterator;
  node->step = 1;
  node->source = loop;
  node->location = LoopxGetLoopLocation(loop);
  if (!count_loop(lifter, loop, counting) || !add_bounds(lifter, place, node, counting))
    return refuse(lifter, NULL,
                  counting->iterator == 1
                      ? "its trip count is not known when it starts"
                      : "the trip count of a loop in it is not linear in the outer counters");
  LLVMBasicBlockRef header = LoopxGetLoopHeader(loop);
  if (!phis_are_liftable(lifter, header))
    return false;
  Body body = {lifter, loop, counting, *place, {0}};
  body.place.node = (Node){.parent = node};
  body.place.first_trip = LIST_COPY(nest->arena, place->first_trip);
  Map carriers = {0};
  FOR_EACH_PHI (phi, header) {
    if (is_settled(lifter, phi) ||
        (!counting->top_tested && lift_as_load(lifter, &body.place, loop, phi)))
      continue;
    Expr *carrier = new_temporary(nest, place->node.parent, LLVMTypeOf(phi));
    map_put(nest->arena, &carriers, phi, carrier);
    add_statement(lifter, place, carrier,
                  expr_of(lifter, incoming_from(phi, LoopxGetLoopPreheader(loop))), phi);
    snapshot(lifter, &body.place, carrier, phi);
  }
  append_node(nest, place->node.parent, node);
  unsigned checks = lifter->checks_passed;
  if (!lift_body(&body, loop_blocks(lifter->context, loop)))
    return false;
  if (lifter->checks_passed > checks)
    pass_checks_of_loop(lifter);
  lifter->has_left_loop = true;
  LLVMBasicBlockRef latch = LoopxGetLoopLatch(loop);
  FOR_EACH_PHI (phi, header) {
    LLVMValueRef value = incoming_from(phi, latch);
    Expr *next = expr_of(lifter, value);
    if (!next)
      return refuse(lifter, NULL, "it never repeats");
    if (map_get(&carriers, phi))
      add_statement(lifter, &body.place, map_get(&carriers, phi), next,
                    LLVMIsAInstruction(value) ? value : phi);
  }
  if (!lift_exit_values(lifter, place, &body.place, loop, counting, &carriers))
    return false;
  follow_counter(lifter, loop, node);
  return true;
}

static void keep_if_used_later(Lifter *lifter, const Place *place, LLVMValueRef instruction) {
  Nest *nest = lifter->nest;
  for (LLVMUseRef use = LLVMGetFirstUse(instruction); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (is_in_region(lifter, user) && !LLVMIsAPHINode(user))
      continue;
    Expr *kept = new_temporary(nest, nest->root, LLVMTypeOf(instruction));
    add_statement(lifter, place, kept, expr_of(lifter, instruction), instruction);
    LIST_PUSH(nest->arena, nest->live_outs, (LiveOut){instruction, kept});
    return;
  }
}

bool lift_control(Lifter *lifter) {
  Nest *nest = lifter->nest;
  Body body = {.lifter = lifter, .place.node.parent = nest->root};
  if (!lift_body(&body, nest->blocks))
    return false;
  FOR_EACH (block, nest->blocks)
    if (!loop_in_region(lifter, block))
      FOR_EACH_INSTRUCTION (instruction, block)
        keep_if_used_later(lifter, &body.place, instruction);
  FOR_EACH_PHI (phi, nest->exit)
    keep_if_used_later(lifter, &body.place, phi);
  return true;
}
