/* Marks the code that keeps a transformation correct. The marks do nothing here. In the probe build
   (test/probe) each can be disabled, to show that a test then fails. */
#ifndef LOOPX_SUPPORT_LEGALITY_H
#define LOOPX_SUPPORT_LEGALITY_H

/* Conditions under which the transformation is right, and under which it would be wrong. */
#define SAFE(condition) (condition)
#define UNSAFE(condition) (condition)

/* Leaves something for the guard to check, and is false if that cannot be done. */
#define ASSUMED(call) (call)

/* A step that only correctness needs, such as adding a run-time test or dropping a flag. */
#define PRECAUTION(call) call

#endif
