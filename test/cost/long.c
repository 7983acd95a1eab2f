// A loop that is known to be long is worth its code, though it is one of many in its function.
// RUN: %clang -O3 --target=x86_64-linux-gnu -Rpass=loopx -c %s -o %t.o 2>&1 | FileCheck %s

float a[30000];
void step(int, int);

float many_loops(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        step(j, k);
  float greatest = a[0];
  for (int repeat = 0; repeat < 100; repeat++) {
    // CHECK: :[[@LINE+1]]:{{.*}} vectorised an extreme
    for (int i = 0; i < 30000; i++)
      if (a[i] > greatest)
        greatest = a[i];
    step(repeat, 0);
  }
  return greatest;
}
