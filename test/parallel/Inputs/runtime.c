/* A stand-in for an OpenMP library. Its "threads" run one after another, the last first, so a
   dependence between their ranges changes the results every time. Like libomp, it changes
   errno. */
#include <errno.h>

int team_size = 3, forks;
static int level, thread;

int omp_get_max_threads(void) {
  errno = ENOENT;
  return team_size;
}

int omp_get_num_threads(void) { return level ? team_size : 1; }
int omp_get_thread_num(void) { return thread; }
int omp_get_level(void) { return level; }

void GOMP_parallel(void (*worker)(void *), void *data, unsigned threads, unsigned flags) {
  errno = EAGAIN;
  forks++;
  level++;
  for (thread = team_size - 1; thread >= 0; thread--)
    worker(data);
  thread = 0;
  level--;
}
