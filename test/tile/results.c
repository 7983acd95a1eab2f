// RUN: %same-results '--passes=loopx-tile<size=4>' %s %t \
// RUN:   | FileCheck %S/../Inputs/reorderable.h '-DDONE=tiled the nest by 4'
#include "reorderable.h"
