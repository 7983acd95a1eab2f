// Nests that one flat loop would compute wrongly. Each differs in one way from the first.
// RUN: %emit-ir --target=x86_64-linux-gnu -gline-tables-only %s \
// RUN:   | %opt -passes='sroa,simplifycfg,loop-mssa(loop-rotate,licm),loopx-specialize<budget=0>' \
// RUN:     -pass-remarks=loopx -disable-output 2>&1 | FileCheck %s --implicit-check-not=remark

#define PARAMETERS short *to, const short *from, long rows, long n
#define ROWS for (long row = 0; row < rows; row++)
#define COLUMNS for (long at = 0; at < n; at++)
#define AT row *n + at

// CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} flattened
void plain(PARAMETERS) { ROWS COLUMNS to[AT] = from[AT]; }

void stores_column(PARAMETERS) { ROWS COLUMNS to[AT] = at; }

void stores_row(PARAMETERS) { ROWS COLUMNS to[AT] = row; }

void skips_rows(PARAMETERS) { ROWS if (row & 1) COLUMNS to[AT] = from[AT]; }

void rows_grow(PARAMETERS) {
  ROWS {
    long at = 0;
    do
      to[AT] = from[AT];
    while (++at != n + row);
  }
}

void reads_device(PARAMETERS) { ROWS COLUMNS to[AT] = from[AT], (void)*(volatile short *)from; }

void stores_between_rows(PARAMETERS) {
  ROWS {
    COLUMNS to[AT] = from[AT];
    to[row] = 0;
  }
}

void leaves_early(PARAMETERS) {
  ROWS COLUMNS {
    if (!from[AT])
      break;
    to[AT] = from[AT];
  }
}

short result_used(PARAMETERS) {
  short last = 0;
  ROWS COLUMNS to[AT] = last = from[AT];
  return last;
}

// The array is live only within an iteration.
void declares_array(PARAMETERS) {
  ROWS COLUMNS {
    short table[2];
    table[0] = from[AT], table[1] = 7;
    to[AT] = table[from[AT] & 1];
  }
}
