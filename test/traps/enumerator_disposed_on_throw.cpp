// RUN: %trap %s --passes 'enumerator'
/* The body or the enumerator throws midway, and dispose must see the state reached by then. */
#include "../Inputs/case.h"

struct Enumerator {
  virtual bool move_next() = 0;
  virtual long current() const = 0;
  virtual void dispose() = 0;
};
struct Range final : Enumerator {
  long value = 0, last, fail_at;
  Range(long last, long fail_at) : last(last), fail_at(fail_at) {}
  bool move_next() override {
    if (++value == fail_at)
      throw value;
    return value <= last;
  }
  long current() const override { return value; }
  void dispose() override { mix(&value, sizeof value); }
};
struct Finally {
  Enumerator &e;
  ~Finally() { e.dispose(); }
};

KERNEL void sum(Enumerator &e, long limit, long &result) {
  Finally finally{e};
  while (e.move_next()) {
    long i = e.current();
    if (i % 3 == 0 || i % 5 == 0)
      result += i;
    if (result > limit)
      throw -i;
  }
}

int main() {
  static const long sizes[] = {0, 1, 2, 14, 15, 16, 1000, 5000};
  for (long last : sizes)
    for (long fail_at : sizes)
      for (long limit : sizes) {
        Range range(hide(last), hide(fail_at));
        long result = 0;
        try {
          sum(range, limit * limit, result);
        } catch (long thrown) {
          mix(&thrown, sizeof thrown);
        }
        mix(&result, sizeof result);
      }
  return finish();
}
