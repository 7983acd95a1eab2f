#include <loopx/loopx.h>

LOOPX_OFF int answer(void) { return 42; }
