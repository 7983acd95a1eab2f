double get(const double *matrix, int n, int row, int column) { return matrix[row * n + column]; }
