/* The last build, which is loopx's, gives another checksum than the first. */
#include "harness.h"
#include <string.h>

extern char *program_invocation_name;

void run(void) { mix(program_invocation_name, strlen(program_invocation_name)); }
