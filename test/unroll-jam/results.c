// RUN: %same-results '--passes=loopx-unroll-jam<factor=3>' %s %t \
// RUN:   | FileCheck %S/../Inputs/reorderable.h '-DDONE=jammed 3 iterations'
#include "reorderable.h"
