/* For programs that are compiled with loopx. It needs no library, and suits every compiler. */
#ifndef LOOPX_LOOPX_H
#define LOOPX_LOOPX_H

#define LOOPX_OFF_ANNOTATION "loopx.off"

/* Before a function, turns loopx off for it and for whatever is inlined into it. The function is
   itself kept out of line, since its loops would otherwise be optimised as part of its callers. */
#ifdef __clang__
#define LOOPX_OFF __attribute__((noinline, annotate(LOOPX_OFF_ANNOTATION)))
#else
#define LOOPX_OFF
#endif

#endif
