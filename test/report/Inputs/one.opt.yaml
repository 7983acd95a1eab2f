--- !Passed
Pass:            loopx-nest
Name:            Transformed
DebugLoc:        { File: a.c, Line: 2, Column: 3 }
Function:        f
Args:
  - Text:            vectorised
...
