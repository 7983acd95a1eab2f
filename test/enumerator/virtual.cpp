// Virtual calls are inlined for each visible class. Whether the loop ends, breaks, or is unwound
// by the body or by the enumerator, dispose runs once and sees the state reached by then.
// RUN: %same-results --passes=loopx-enumerator %s %t | FileCheck %s --check-prefixes=CHECK,NAMED
// RUN: %same-results %s %t | FileCheck %s
#include "case.h"

struct Enumerator {
  virtual ~Enumerator() = default;
  virtual bool move_next() = 0;
  virtual long current() const = 0;
  virtual void dispose() = 0;
};

struct Range : Enumerator {
  long value = 1, last, fail_at;
  bool started = false;
  Range(long last, long fail_at) : last(last), fail_at(fail_at) {}
  bool move_next() override {
    if (started)
      value++;
    started = true;
    if (value == fail_at)
      throw value;
    return value <= last;
  }
  long current() const override { return value; }
  void dispose() override { printf("disposed at %ld, %d\n", value, started); }
};

struct Squares : Range {
  using Range::Range;
  long current() const override { return value * value; }
};

struct Finally {
  Enumerator &e;
  ~Finally() { e.dispose(); }
};

KERNEL long sum(Enumerator &e, long limit) {
  Finally finally{e};
  long result = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} inlined 2 implementations
  while (e.move_next()) {
    result += e.current();
    if (result == limit)
      break;
    if (result > limit)
      throw -result;
  }
  return result;
}

// The object is loaded anew for each call, and the body may put another in its place.
struct Owner {
  Enumerator *e, *spare;
  KERNEL long sum() {
    long result = 0;
    // NAMED-DAG: :[[@LINE+1]]:{{.*}} inlined 2 implementations
    while (e->move_next())
      if ((result += e->current()) == 6)
        e = spare;
    return result;
  }
};

int main() {
  const long sizes[] = {0, 1, 2, 3, 10, 14, 1000};
  for (long last : sizes) {
    Range range(last, -1);
    Squares squares(last, -1);
    printf("%ld\n", Owner{&range, &squares}.sum());
  }
  for (long last : sizes)
    for (long fail_at : sizes)
      for (long limit : sizes) {
        Range range(last, fail_at);
        Squares squares(last, fail_at);
        for (int square = 0; square < 2; square++)
          try {
            printf("%ld\n", sum(square ? squares : range, limit));
          } catch (long thrown) {
            printf("caught %ld\n", thrown);
          }
      }
}
