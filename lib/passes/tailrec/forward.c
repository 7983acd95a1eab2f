/* The function returns `base * factor + sum`, where each call that is skipped has composed its own
   step into the two. Wrapping arithmetic is a ring, so the result is exact without wrap flags. */
#include "emit/body.h"
#include "emit/build.h"
#include "emit/widen.h"
#include "loopx/glue/edit.h"
#include "passes/tailrec/recursion.h"

static bool is_associative(LLVMValueRef step) {
  LLVMOpcode opcode = opcode_of(step);
  unsigned regroups = LLVMFastMathAllowReassoc | LLVMFastMathNoSignedZeros;
  if (opcode == LLVMFAdd || opcode == LLVMFMul)
    return is_floating(LLVMTypeOf(step)) &&
           SAFE((LLVMGetFastMathFlags(step) & regroups) == regroups);
  return integer_bits(LLVMTypeOf(step)) && integer_bits(LLVMTypeOf(step)) <= 64 &&
         (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor ||
          is_intrinsic(step, "llvm.smin") || is_intrinsic(step, "llvm.smax") ||
          is_intrinsic(step, "llvm.umin") || is_intrinsic(step, "llvm.umax"));
}

static LLVMValueRef identity_of(LLVMValueRef operation) {
  LLVMTypeRef type = LLVMTypeOf(operation);
  if (is_floating(type))
    return LLVMConstReal(type, opcode_of(operation) == LLVMFMul);
  int64_t least = INT64_MIN >> (64 - integer_bits(type));
  if (is_intrinsic(operation, "llvm.smin") || is_intrinsic(operation, "llvm.smax"))
    return constant_of(type, is_intrinsic(operation, "llvm.smin") ? ~least : least);
  return constant_of(
      type, opcode_of(operation) == LLVMAnd || is_intrinsic(operation, "llvm.umin") ? -1 : 0);
}

/* A bit for each operand that is computed from the call's result. */
static unsigned dependent_operands(const Return *way, const Map *dependent, LLVMValueRef step) {
  unsigned bits = 0;
  for (int i = 0; i < LLVMGetNumOperands(step); i++)
    if (map_get(dependent, resolve(way, LLVMGetOperand(step, i))))
      bits |= 1U << MIN(i, 2);
  return bits;
}

static bool is_affine(LLVMValueRef step, unsigned operands) {
  LLVMOpcode opcode = opcode_of(step);
  return integer_bits(LLVMTypeOf(step)) &&
         (opcode == LLVMAdd || opcode == LLVMSub || (opcode == LLVMMul && SAFE(operands != 3)) ||
          (opcode == LLVMShl && SAFE(operands == 1)) ||
          (opcode == LLVMOr && SAFE(LLVMGetIsDisjoint(step))));
}

/* Adds the call if its steps agree in kind with those of the calls so far. */
static void try_call(Context *context, const Return *way, bool reads_only, Descent *descent) {
  Descent with = *descent;
  Map dependent = {0};
  map_put(context->arena, &dependent, way->call, way->call);
  FOR_EACH (step, way->steps) {
    unsigned operands = dependent_operands(way, &dependent, step);
    if (!operands) {
      /* Another recursive call may become a jump itself. */
      if (UNSAFE(is_recursive_call(context, step)) ||
          (!reads_only && (UNSAFE(LoopxMayReadMemory(step)) ||
                           UNSAFE(!LoopxIsSafeToSpeculate(context->function, step, NULL)))))
        return;
      continue;
    }
    if (SAFE(!with.operation) && is_affine(step, operands)) {
      with.has_factor |= operands != 1 && (opcode_of(step) == LLVMSub || operands == 3);
      with.has_factor |= opcode_of(step) == LLVMMul || opcode_of(step) == LLVMShl;
    } else if (is_associative(step) && SAFE(operands != 3) && SAFE(!with.has_steps)) {
      with.operation = step;
    } else if (!with.operation || !is_associative(step) || UNSAFE(operands == 3) ||
               UNSAFE(opcode_of(step) != opcode_of(with.operation)) ||
               UNSAFE(intrinsic_of(step) != intrinsic_of(with.operation))) {
      return;
    }
    with.has_steps = true;
    map_put(context->arena, &dependent, step, step);
  }
  if (way->result && UNSAFE(!map_get(&dependent, way->result)))
    return;
  *descent = with;
  LIST_PUSH(context->arena, descent->calls, *way);
}

Descent find_descent(Context *context, ValueList calls) {
  Descent descent = {0};
  bool reads_only = only_reads(context);
  Return way;
  FOR_EACH (call, calls)
    if (follow_to_return(context, call, &way))
      try_call(context, &way, reads_only, &descent);
  return descent;
}

/* r * factor + sum; or r op sum. */
typedef struct {
  LLVMValueRef factor, sum;
} Step;

static Step no_step(const Descent *descent, LLVMTypeRef type) {
  return descent->operation
             ? (Step){identity_of(descent->operation), identity_of(descent->operation)}
             : (Step){constant_of(type, 1), constant_of(type, 0)};
}

static LLVMValueRef build_applied(Context *context, const Descent *descent, Step step,
                                  LLVMValueRef value) {
  if (descent->operation)
    return build_like(context, descent->operation, (LLVMValueRef[]){step.sum, value}, false);
  return LLVMBuildAdd(context->builder, LLVMBuildMul(context->builder, value, step.factor, ""),
                      step.sum, "");
}

static Step build_step(Context *context, const Descent *descent, LLVMValueRef model,
                       const Step *dependent[2], LLVMValueRef operands[2]) {
  LLVMBuilderRef builder = context->builder;
  LLVMOpcode opcode = opcode_of(model) == LLVMOr ? LLVMAdd : opcode_of(model);
  unsigned side = !dependent[0];
  Step step = *dependent[side];
  if (descent->operation)
    return (Step){step.factor, build_applied(context, descent, step, operands[!side])};
  if (opcode == LLVMMul || opcode == LLVMShl)
    return (Step){LLVMBuildBinOp(builder, opcode, step.factor, operands[!side], ""),
                  LLVMBuildBinOp(builder, opcode, step.sum, operands[!side], "")};
  LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(model));
  Step left = dependent[0] ? *dependent[0] : (Step){zero, operands[0]};
  Step right = dependent[1] ? *dependent[1] : (Step){zero, operands[1]};
  return (Step){LLVMBuildBinOp(builder, opcode, left.factor, right.factor, ""),
                LLVMBuildBinOp(builder, opcode, left.sum, right.sum, "")};
}

/* Builds, in front of the call, the step that follows it. */
static Step build_pending_step(Context *context, const Descent *descent, const Return *way) {
  Map copies = {0}, steps = {0};
  Step first = no_step(descent, LLVMTypeOf(way->call));
  map_put(context->arena, &steps, way->call, &first);
  FOR_EACH (model, way->steps) {
    unsigned count = LLVMGetNumOperands(model);
    LLVMValueRef *operands = NEW_ARRAY(context->arena, LLVMValueRef, MAX(count, 2));
    const Step *dependent[2] = {0};
    for (unsigned i = 0; i < count; i++) {
      LLVMValueRef operand = resolve(way, LLVMGetOperand(model, i));
      operands[i] = copy_of(&copies, operand);
      if (i < 2)
        dependent[i] = map_get(&steps, operand);
    }
    if (dependent[0] || dependent[1]) {
      Step step = build_step(context, descent, model, dependent, operands);
      map_put(context->arena, &steps, model, arena_copy(context->arena, &step, sizeof step));
    } else {
      map_put(context->arena, &copies, model, build_copy(context, model, operands));
    }
  }
  return *(Step *)map_get(&steps, way->result);
}

void emit_descent(Context *context, const Descent *descent) {
  ValueList extra = {0}, phis = {0}, returns = returns_of(context);
  if (descent->has_steps) {
    Step none = no_step(descent, LLVMTypeOf(descent->calls.items[0].call));
    LIST_PUSH(context->arena, extra, none.factor);
    LIST_PUSH(context->arena, extra, none.sum);
  }
  LLVMBasicBlockRef header = make_header(context, extra, &phis);
  Step pending =
      extra.count ? (Step){phis.items[phis.count - 2], phis.items[phis.count - 1]} : (Step){0};
  FOR_EACH (found, descent->calls) {
    Return way; /* Again, since phis have taken the place of the arguments. */
    follow_to_return(context, found.call, &way);
    ValueList values = call_arguments(context, way.call);
    build_before(context, way.call);
    if (descent->has_steps) {
      Step step = build_pending_step(context, descent, &way);
      LIST_PUSH(context->arena, values,
                descent->operation
                    ? pending.factor
                    : LLVMBuildMul(context->builder, pending.factor, step.factor, ""));
      LIST_PUSH(context->arena, values, build_applied(context, descent, pending, step.sum));
    }
    jump_instead(context, way.call, header, values);
  }
  for (unsigned i = 0; descent->has_steps && i < returns.count; i++) {
    build_before(context, returns.items[i]);
    LLVMSetOperand(returns.items[i], 0,
                   build_applied(context, descent, pending, LLVMGetOperand(returns.items[i], 0)));
  }
}
