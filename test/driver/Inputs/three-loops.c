void work(int);

void first(int n) {
  for (int i = 0; i < n; i++)
    work(i);
}

void second(int n) {
  for (int i = 0; i < n; i++)
    work(i);
}

void third(int n) {
  for (int i = 0; i < n; i++)
    work(i);
}
