#include "harness.h"
#include <stdlib.h>

void run(void) { abort(); }
