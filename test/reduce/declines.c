// Loops that look like reductions, but that no lanes could compute.
// RUN: %emit-ir --target=x86_64-linux-gnu -gline-tables-only %s \
// RUN:   | %opt -passes=sroa,loopx-vectorize -pass-remarks=loopx -disable-output 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{extreme|reduction|hash|append|narrow}}'

// Another order would round differently.
float ordered_sum(const float *a, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++)
    sum += a[i];
  return sum;
}

// Every running maximum is stored.
void running_maximum(int *restrict out, const int *a, int n) {
  int high = 0;
  for (int i = 0; i < n; i++)
    out[i] = high = a[i] > high ? a[i] : high;
}

// What is kept is not what was compared.
int keeps_another(const int *a, const int *b, int n) {
  int best = 0;
  for (int i = 0; i < n; i++)
    if (a[i] > best)
      best = b[i];
  return best;
}

// The count depends on the order in which records fall.
int count_records(const int *a, int n) {
  int best = 0, records = 0;
  for (int i = 0; i < n; i++)
    if (a[i] > best)
      best = a[i], records++;
  return records;
}

// Exclusive or does not distribute over a product.
unsigned mixes_operations(const unsigned char *s, int n) {
  unsigned h = 1;
  for (int i = 0; i < n; i++)
    h = (h ^ s[i]) * 16777619;
  return h;
}

// The test reads what was stored last.
int unique(int *out, const int *in, int n) {
  int kept = 1;
  for (int i = 0; i < n; i++)
    if (in[i] != out[kept - 1])
      out[kept++] = in[i];
  return kept;
}

// The elements between those stored must stay as they are.
int leaves_gaps(int *restrict out, const int *in, int n) {
  int kept = 0;
  for (int i = 0; i < n; i++)
    if (in[i])
      out[kept] = in[i], kept += 2;
  return kept;
}

// The same with no gaps is taken, which shows that the others were looked at.
// CHECK: declines.c:[[@LINE+3]]:{{.*}} vectorised a conditional append
int leaves_none(int *restrict out, const int *in, int n) {
  int kept = 0;
  for (int i = 0; i < n; i++)
    if (in[i])
      out[kept++] = in[i];
  return kept;
}
