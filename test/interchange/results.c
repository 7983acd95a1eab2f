// RUN: %same-results '--passes=loopx-interchange' %s %t \
// RUN:   | FileCheck %S/../Inputs/reorderable.h '-DDONE=interchanged'
#include "reorderable.h"
