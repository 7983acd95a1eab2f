/* What a generated file sees of the harness. The file is compiled twice: as the reference, with
   REFERENCE defined and every access traced, and as the subject. It includes no system header,
   to keep compiles cheap. */
#ifndef HARNESS_H
#define HARNESS_H

typedef __SIZE_TYPE__ size_t;

enum { DIMENSIONS = 3 };

/* A letter names an element type: b, h, i and l are signed integers of 1, 2, 4 and 8 bytes, their
   capitals unsigned ones, f and d reals, x an int that is a valid subscript, and r a pointer to a
   row of the array before it. */
typedef struct {
  const char *name;
  void (*call)(void);
  const char *arrays;     /* One letter each. */
  int powers[DIMENSIONS]; /* The work grows as the product of the sizes to these powers. */
  int largest_size;
  int overlap_step; /* Arrays may overlap at multiples of this many elements; never if 0. */
    unsigned seed;
  long fixed_sizes[DIMENSIONS]; /* Those that are constants in the kernel; otherwise 0. */
} Kernel;

/* Arguments. The reference and the subject draw the same ones. */
void *array(int index);
long size(int dimension);
long signed_size(int dimension);
long largest_size(void);
long pick(long least, long greatest);
long long any_integer(void);
long long integer_like_data(char type);
double real_like_data(void);

/* Fills a global variable, lets the kernel use it, and compares it afterwards. */
void share(void *object, size_t bytes, char type);

void keep_integer(long long value);
void keep_real(double value);
void keep_errno(void);
#define keep(value)                                                                                \
  _Generic((value), float: keep_real, double: keep_real, long double: keep_real, default: keep_integer)(value)

/* Ends the call, as a failed check would. What it has done so far is compared. */
_Noreturn void give_up(void);

void spend_fuel(void);
size_t traced_strlen(const char *text);

#ifndef HARNESS
#define NOINLINE __attribute__((noinline))
#define CALLER __attribute__((noinline, optnone)) static

#ifdef __NO_MATH_ERRNO__
#define keep_errno()
#endif

#ifdef REFERENCE
#define KERNELS reference_kernels
#define for(...)                                                                                   \
  for (__VA_ARGS__)                                                                                \
    if (spend_fuel(), 0) {                                                                         \
    } else
#define while(...) while (spend_fuel(), (__VA_ARGS__))
#define __builtin_strlen traced_strlen
#else
#define KERNELS subject_kernels
#endif
#endif

#endif
