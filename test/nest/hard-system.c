// Eight counters in a thin box at a slant. isl gives up on it, which has to be soon, and to leave
// all 14 conditions in place beside the tests of the 7 loops that are swapped or inside those.
// RUN: %emit-ir %s | (ulimit -t 30; %opt -passes=sroa,loopx-interchange -S) | FileCheck %s
// CHECK-COUNT-21: = icmp
// CHECK: loopx.done
#define FOR(x) for (long x = 0; x < 100; x++)
#define SUM(a, b, c, d, e, f, g, h) (a * p + b * q + c * r + d * s + e * t + f * u + g * v + h * w)
#define NEAR(sum, ...) if (SUM(__VA_ARGS__) >= sum - 50) if (SUM(__VA_ARGS__) <= sum + 50)

void thin_box(char cells[][100][100][100][100][100][100][100]) {
  FOR(p) FOR(q) FOR(r) FOR(s) FOR(t) FOR(u) FOR(v) FOR(w)
    NEAR(122648, 4729, 5475, 2440, -3120, -6924, 5987, -9071, 2774)
    NEAR(-134804, 4181, 9905, -9930, 4595, -1272, -2503, 9371, -6650)
    NEAR(-808262, 402, -8997, -9268, -9166, 7742, -9698, 2492, -2902)
    NEAR(295472, 3832, -9048, 7290, -2735, 4349, 6247, 8117, -2362)
    NEAR(242285, 1328, -2434, -2830, 5061, -504, -9295, 3638, 8234)
    NEAR(264277, -6723, -3908, -287, -6038, 902, 6411, 3832, 6637)
    NEAR(655404, -3779, -59, -688, 9254, 6364, 6558, 2890, 9301)
      cells[p][q][r][s][t][u][v][w] = 1;
}
