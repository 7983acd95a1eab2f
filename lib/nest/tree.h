/* A loop nest as a tree of loops and single stores. The tree is the schedule: every transformation
   is an edit of it, judged by dependence.h and lowered by lower.h. Scalars are arrays too. */
#ifndef LOOPX_NEST_TREE_H
#define LOOPX_NEST_TREE_H

#include "analysis/ir.h"
#include "analysis/polynomial.h"
#include "analysis/target.h"

enum { MAX_RANK = 8, MAX_ARRAYS = 64, MAX_STACK_BYTES = 32 << 10 };

typedef struct Expr Expr;
typedef struct Node Node;
typedef struct Array Array;
typedef LIST(Expr *) ExprList;
typedef LIST(Node *) NodeList;
typedef LIST(Array *) ArrayList;

typedef enum {
  ARRAY_TEMPORARY, /* Ours, on the stack or in registers. */
  ARRAY_FLAT,      /* At `base`. */
  ARRAY_ROWS,      /* The first subscript is the byte offset of a row pointer from `base`. */
  ARRAY_OPAQUE,    /* Each access has its own pointer, and may touch any element. */
  ARRAY_ERRNO,
} ArrayKind;

/* The offsets from the least of `lows` up to, but not including, the greatest of `highs`. */
typedef struct {
  PolyList lows, highs;
} Extent;

struct Array {
  ArrayKind kind;
  unsigned rank;
  Poly strides[MAX_RANK]; /* In bytes. */

  /* Temporaries. */
  LLVMTypeRef type;
  unsigned elements;
  bool has_lanes;    /* Its densest subscript is that of a vector loop. */
  bool is_staged;    /* A copy of part of another array. */
  bool is_unaligned; /* Accessed at any element, so not worth aligning the stack for. */
  bool free_lanes;   /* A lane that a vector loop leaves out is never read. */

  /* The program's memory. */
  Expr *base;
  unsigned number;
  bool written;
  bool may_hold_hoisted; /* Rows whose stores might reach a hoisted load or row length. */
  bool by_bytes;         /* The last subscript counts bytes, so accesses may overlap in part. */
  bool unshaped;         /* Subscripts do not tell accesses apart. */
  const Array *twin;     /* Arrays with one twin are either disjoint or the very same. */
  uint64_t may_overlap;  /* By number: arrays that no guard can tell from this one. */
  Extent extent;         /* From the base or row pointer. Empty if unknown. */
  Extent table;          /* The row pointers that are certainly loaded. */
  int64_t table_stride;
};

typedef enum {
  EXPR_VALUE,       /* `value`, from outside the nest. */
  EXPR_HOISTED,     /* The instruction `value`, which the guard runs once. */
  EXPR_POLY,        /* `poly`; for a pointer, its offset from the operand. */
  EXPR_ACCESS,      /* An element of `array`; if that is opaque, at the operand. */
  EXPR_INSTRUCTION, /* What the instruction `value` does, on these operands. */
  EXPR_OPERATION,   /* `opcode`, with `detail` as its predicate or intrinsic. */
  EXPR_LANES,       /* The LaneOperation `detail`. Its loop must be left as it was built. */
} ExprKind;

/* What a vector loop computes from all lanes together. */
typedef enum {
  LANES_REDUCE, /* The intrinsic llvm.vector.reduce.* whose number is the second operand. */
  LANES_PICK,   /* The lane that the second operand numbers. */
  /* The number that has these digits, lane 0 first, in the constant base that is the second
     operand. The base is at most one more than a lane can hold. */
  LANES_DIGITS,
  LANES_SHIFT, /* The first operand's last lane, and then all but the last of the second's. */
  LANES_PACK,  /* The lanes where the second operand holds, moved to the front. It is stored whole,
                  to a temporary, at the element that the target's operand numbers. */
  LANES_LEADING, /* Of a temporary, as many elements as the second operand says, to be stored. */
} LaneOperation;

/* Expressions are shared, and immutable once the nest is lifted. */
struct Expr {
  ExprKind kind;
  bool invariant;
  bool may_trap;   /* Itself or in an operand: it reads the program's memory, divides or calls. */
  bool drop_flags; /* Its operands are no longer the program's, so nsw and the like may fail. */
  LLVMTypeRef type;
  LLVMValueRef value;
  LLVMOpcode opcode;
  unsigned detail;
  Poly poly;
  bool is_square_root; /* A call of the C library's sqrt. */
  Array *array;        /* Also set, to errno, for a call that may write it. */
  Poly *subscripts;
  unsigned alignment;
  ExprList operands;
};

typedef enum {
  LOOP_SEQUENTIAL,
  LOOP_UNROLLED, /* These two have an extent. */
  LOOP_VECTOR,   /* `lanes` iterations at a time, statement by statement. It holds no loop. */
} LoopMode;

/* A loop, if it has an iterator; a statement, if it has a target; or else the root. */
struct Node {
  Node *parent;
  PolyList constraints; /* Each `>= 0`. Those on a loop's own iterator are its bounds. */
  /* A further condition, on data, or null. A loop's reads only scalars that the loop does not
     write, so edits may test it again after some of the iterations. */
  Expr *predicate;
  LLVMMetadataRef location;

  Expr *target, *value;
  bool tracked; /* The planner follows this statement through its edits. */

  Iterator iterator;
  NodeList body;
  ArrayList locals; /* Temporaries that begin anew in each iteration. */
  LoopxLoopRef source;
  LoopMode mode;
  unsigned lanes;
  unsigned extent;     /* If not 0, the iterator is at least 0 and less than this. */
  unsigned most_trips; /* If not 0, a limit on a leftover loop that its bounds do not show. */
  int64_t step;
  bool resumes;   /* Starts where the previous loop on this iterator stopped. */
  bool is_uneven; /* Resumes, and conditions inside it may have been dropped for its few iterations.
                   */
  bool chained;   /* Resumes or is resumed, so it must stay one loop, at this depth. */
  double trips;   /* A guess, where the bounds would mislead; or 0. */
  bool planned;   /* Needs no further planning. */
  bool finished;  /* LLVM is to leave it as it is. */
};

typedef struct {
  Expr *value; /* An integer, read as signed unless `is_unsigned`. */
  bool is_unsigned;
  int64_t least, greatest;

} SymbolInfo;

/* What the guard does first, in program order: each step is safe once those before it hold. */
typedef struct {
  Expr *condition, *hoisted; /* With neither, it checks the assumptions that it can by now. */
} GuardStep;

typedef struct {
  Array *a, *b;
} ArrayPair;

/* In each entry of a table, the end lies `length` after the pointer `distance` bytes before it. */
typedef struct {
  const Array *ends;
  int64_t distance;
  Expr *length;
  LLVMBasicBlockRef block; /* Where the nest is sure to use the first one. */
  unsigned due; /* If not 0, the check belongs to that step of the guard, counted from 1. */
  Poly size;    /* Of the table in bytes, if the program's own `end - begin` tells. */
} RowLength;

/* A value of the original code that is used after the nest. */
typedef struct {
  LLVMValueRef instruction;
  Expr *value;
} LiveOut;

typedef struct {
  Context *context;
  Arena *arena;
  Algebra algebra;
  Target target;
  struct isl_ctx *isl;
  unsigned queries; /* Of isl, so far. */

  Node *root;
  Iterator iterators;
  LIST(SymbolInfo) symbols;
  ArrayList arrays;
  bool errno_order_matters;
  bool reloads; /* The original loads again what a store might have changed. */
  /* It does so in an innermost loop, which LLVM then does not vectorise. */
  bool reloads_innermost;

  LIST(LoopxLoopRef) loops; /* The outermost loops, in program order. */
  BlockList blocks;         /* All of the original code, up to the last loop's exit. */
  LLVMBasicBlockRef exit;
  LIST(LiveOut) live_outs;
  ValueList declared; /* Variables of the loops' own, which the guard makes last throughout. */

  /* All that the guard checks. The polynomials have no iterators. */
  PolyList worthwhile;  /* Each `>= 0`: the trips are long enough to pay. */
  double unseen_cycles; /* Of the original, beyond what the cost model sees. */
  LIST(GuardStep) steps;
  PolyList assumptions; /* Each `>= 0`. */
  PolyList magnitudes;  /* Each can be computed without wrapping. */
  LIST(RowLength) row_lengths;
  LIST(ArrayPair) disjoint;

  /* By symbol: it is subtracted from a trip count, as a radius or a start is, so is likely small.
   */
  bool is_margin[MAX_SYMBOLS + 1];
  PolyList deepest_trips; /* Their product is about the nest's work. */

} Nest;

/* Polynomial arithmetic in a nest's algebra. */
#define POLY(operation, nest, ...) poly_##operation(&(nest)->algebra, __VA_ARGS__)

Iterator new_iterator(Nest *nest);
LLVMTypeRef index_type(const Nest *nest);
unsigned size_of(const Nest *nest, LLVMTypeRef type);

Expr *expr_value(Nest *nest, LLVMValueRef value);
Expr *expr_poly(Nest *nest, LLVMTypeRef type, Expr *base, Poly poly);
Expr *expr_instruction(Nest *nest, LLVMValueRef model, ExprList operands);

/* Operands that are not needed are null. */
Expr *expr_operation(Nest *nest, LLVMOpcode opcode, unsigned detail, LLVMTypeRef type, Expr *a,
                     Expr *b, Expr *c);
Expr *expr_lanes(Nest *nest, LaneOperation operation, Expr *a, Expr *b);
Expr *expr_integer(Nest *nest, LLVMTypeRef type, int64_t value);
Expr *expr_compare(Nest *nest, LLVMIntPredicate predicate, Expr *a, Expr *b);
Expr *expr_select(Nest *nest, Expr *condition, Expr *a, Expr *b);
Expr *expr_not(Nest *nest, Expr *condition);

/* These look at `b` only where `a` does not settle it. Null stands for true. */
Expr *expr_and(Nest *nest, Expr *a, Expr *b);
Expr *expr_or(Nest *nest, Expr *a, Expr *b);

/* An integer division whose divisor might be 0 or -1. */
bool division_may_trap(const Expr *expr);

/* How many strided vectors are transposed together, or 0 if they cannot be. */
unsigned transpose_depth(const Nest *nest, LLVMTypeRef type, unsigned lanes);

/* A copy to change, with its own operand list and subscripts. Call expr_finish afterwards. */
Expr *expr_copy(Nest *nest, const Expr *expr);
Expr *expr_finish(Expr *expr);

/* A new scalar, local to `scope`. */
Expr *new_temporary(Nest *nest, Node *scope, LLVMTypeRef type);

/* A new temporary array, indexed by the iterators of loops that have extents. */
Expr *new_temporary_over(Nest *nest, Node *scope, LLVMTypeRef type, NodeList loops);

bool is_temporary(const Expr *expr);
bool same_access(const Expr *a, const Expr *b);
bool access_uses(const Expr *access, Iterator iterator);
bool expr_uses(Nest *nest, const Expr *expr, Iterator iterator);

/* In bytes from the base or row pointer. */
Poly access_offset(Nest *nest, const Expr *access);

/* The bytes by which the access moves in one iteration, if that is a constant. */
bool access_stride(Nest *nest, const Expr *access, Iterator iterator, int64_t *stride);

Node *new_statement(Nest *nest, Expr *target, Expr *value, LLVMMetadataRef location);

/* A loop like this one with an empty body, or a statement like this one, in no tree yet. */
Node *copy_header(Nest *nest, const Node *node);
Node *copy_tree(Nest *nest, const Node *node);

unsigned index_in(NodeList nodes, const Node *node);
unsigned child_index_of(const Node *node);
void insert_node(Nest *nest, Node *parent, unsigned position, Node *node);
void append_node(Nest *nest, Node *parent, Node *node);
void insert_before(Nest *nest, Node *next, Node *node);
void insert_after(Nest *nest, Node *previous, Node *node);
void remove_node(Node *node);
void add_constraint(Nest *nest, Node *node, Poly constraint);

bool is_loop(const Node *node);
bool is_under(const Node *node, const Node *ancestor); /* Or the same. */
bool has_sequential_loop(const Node *node);            /* Strictly inside it. */
bool has_loop(const Node *node);

/* Whether the loop always runs over all of its extent. */
bool is_whole(const Node *loop);

Node *outermost_loop(const Nest *nest);
Node *deepest_loop(Nest *nest, Node *node); /* In a tree as it was lifted. */

/* At or under the node, outer ones first. */
NodeList nodes_under(Nest *nest, Node *node);

/* The loop or root, at or above the node, to which a temporary is local. */
Node *scope_of(const Node *node, const Array *temporary);

/* The bound on the loop's iterator from below (sign 1) or above (-1), if it has just one. */
bool single_bound(Nest *nest, const Node *loop, int sign, Poly *bound);

/* Each distinct subexpression that is not invariant, once, operands first. */
typedef struct {
  ExprList exprs;
  Map seen;
} ExprSet;

void collect_exprs(Nest *nest, Expr *expr, ExprSet *set);

/* Those that the node itself evaluates, without its target. */
void collect_node_exprs(Nest *nest, const Node *node, ExprSet *set);

typedef struct {
  Node *node;
  Expr *access;
  bool writes;
} Reference;

typedef LIST(Reference) ReferenceList;

/* In program order; within a statement, the reads come first. */
ReferenceList references_under(Nest *nest, Node *node);
bool uses_array(ReferenceList references, const Array *array);

/* Rebuilds expressions from the leaves up. `change` sees each with its new operands, and returns it
   or a replacement. */
typedef struct Rewriter {
  Nest *nest;
  Expr *(*change)(const struct Rewriter *rewriter, Expr *expr);
  void *data;
  Map done;
} Rewriter;

Expr *rewrite_expr(Rewriter *rewriter, Expr *expr);
void rewrite_tree(Rewriter *rewriter, Node *node);

/* Both act on the node and all under it. */
void replace_access(Nest *nest, Node *node, const Expr *access, Expr *replacement);
void substitute_iterator(Nest *nest, Node *node, Iterator iterator, Poly value);

Expr *expr_replace(Nest *nest, Expr *expr, const Expr *access, Expr *replacement);
Expr *expr_substitute(Nest *nest, Expr *expr, Iterator iterator, Poly value);

#endif
