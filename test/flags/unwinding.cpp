// Loops that throw and loops in coroutines, wherever a pass is legal.
// RUN: env LOOPX_OPTIONS=-loopx-ignore-cost %same-results %s %t -std=c++20 | FileCheck %s
#include <coroutine>
#include <cstdio>

#define KERNEL __attribute__((noinline))

static unsigned hash;

struct Witness {
  const unsigned &value;
  ~Witness() { hash = hash * 31 + value; }
};

KERNEL void check(int item) {
  if (item == 13)
    throw item;
}

// The destructor sees the sum, and the caller the stores, up to the throw and no further.
KERNEL void ring_until_thrown(int *slots, int size, const int *items, int n) {
  unsigned sum = 0;
  Witness witness{sum};
  // CHECK: :[[@LINE+1]]:{{.*}}loopx
  for (int i = 0; i < n; i++) {
    sum += slots[(i + 5) % size] = items[i] / size;
    check(items[i]);
  }
}

struct Task {
  struct promise_type {
    int value = 0;
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int given) { return value = given, std::suspend_always{}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};

// The caller changes the items while it is suspended.
KERNEL Task positions(const int *items, int n, int key) {
  for (int i = 0; i < n; i++) {
    // CHECK: :[[@LINE+1]]:{{.*}}loopx
    while (i < n && items[i] != key)
      i++;
    co_yield i;
  }
}

__attribute__((optnone)) int main() {
  int items[300], slots[40] = {};
  for (int at = 0; at < 300; at += 23) {
    for (int i = 0; i < 300; i++)
      items[i] = i == at ? 13 : 14 + i % 50;
    try {
      ring_until_thrown(slots, 7 + at % 33, items, 290);
    } catch (int) {
      hash++;
    }
    for (int slot : slots)
      hash = hash * 31 + slot;
    Task task = positions(items, 300, 20);
    for (task.handle.resume(); !task.handle.done(); task.handle.resume()) {
      hash = hash * 31 + task.handle.promise().value;
      items[(task.handle.promise().value + 61) % 300] = 20;
    }
    task.handle.destroy();
    std::printf("%u\n", hash);
  }
}
