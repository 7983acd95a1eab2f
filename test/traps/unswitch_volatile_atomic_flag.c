// RUN: %trap %s --passes 'unswitch'
/* No store in the loop touches the tested flag, but a signal handler sets it. Testing the volatile
   or atomic flag once before the loop never ends. */
#include "Inputs/trap.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>

static volatile sig_atomic_t stop_volatile;
static atomic_int stop_atomic;
static void on_alarm(int sig) {
  stop_volatile = sig;
  atomic_store(&stop_atomic, sig);
}

__attribute__((noinline)) void refresh_volatile(uint32_t *restrict out, const uint32_t *restrict in,
                                                int n) {
  for (int i = 0;; i = i + 1 < n ? i + 1 : 0) {
    out[i] = in[i] * 5;
    if (stop_volatile)
      if (i == n - 1)
        return;
  }
}

__attribute__((noinline)) void refresh_atomic(uint32_t *restrict out, const uint32_t *restrict in,
                                              int n) {
  for (;;) {
    for (int i = 0; i < n; i++)
      out[i] = in[i] * 7;
    if (atomic_load_explicit(&stop_atomic, memory_order_relaxed))
      return;
  }
}

static void arm(int delayed) {
  stop_volatile = !delayed;
  atomic_store(&stop_atomic, !delayed);
  struct itimerval soon = {{0, 0}, {0, 1000}};
  if (delayed && setitimer(ITIMER_REAL, &soon, 0))
    exit(2);
}

static uint32_t out[4100], in[4100];

int main(void) {
  signal(SIGALRM, on_alarm);
  fill(in, 4100);
  SWEEP(int, n, SIZES) {
    SWEEP(int, delayed, 0, 1) {
      if (n > 0)
        arm(delayed), refresh_volatile(HIDE(out), HIDE(in), n);
      mix_bytes(out, sizeof out);
      arm(delayed);
      refresh_atomic(HIDE(out), HIDE(in), n);
      mix_bytes(out, sizeof out);
    }
    report("stop", n);
  }
  return 0;
}
