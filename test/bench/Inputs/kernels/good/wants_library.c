// needs: absent/library.h
#include <absent/library.h>
