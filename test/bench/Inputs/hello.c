#include <stdio.h>
#include <unistd.h>

int main(int count, char **arguments) {
#if defined UNSTEADY
  printf("%d\n", getpid());
#elif defined OWN_NAME
  puts(arguments[0]);
#else
  puts("hello");
#endif
}
