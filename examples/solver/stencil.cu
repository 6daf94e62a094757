#include "solver.h"

__global__ void heat_loss_kernel(const double* temperature, double* loss, int side) {
  const int cell = blockIdx.x * blockDim.x + threadIdx.x;
  if (cell >= side * side) return;
  const int x = cell % side, y = cell / side;
  const double own = conductivity(x, y, side);
  double sum = 0;
  for (int face = 0; face < 4; ++face) {
    const int u = x + (face == 0) - (face == 1), v = y + (face == 2) - (face == 3);
    const bool inside = u >= 0 && u < side && v >= 0 && v < side;
    const double other = conductivity(u, v, side);
    const double step = temperature[cell] - (inside ? temperature[v * side + u] : 0);
    sum += 2 * own * other / (own + other) * step;
  }
  loss[cell] = sum;
}

void heat_loss(const double* temperature, double* loss, int side) {
  heat_loss_kernel<<<blocks_for(side * side), block_size>>>(temperature, loss, side);
  check(cudaGetLastError());
}
