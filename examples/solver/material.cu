#include "solver.h"

__constant__ double conductivities[2];

void set_conductivities(double plate, double insert) {
  const double both[] = {plate, insert};
  check(cudaMemcpyToSymbol(conductivities, both, sizeof both));
}

// The insert is a disc in the middle.
__device__ double conductivity(int x, int y, int side) {
  const int dx = x - side / 2, dy = y - side / 2;
  return conductivities[16 * (dx * dx + dy * dy) < side * side];
}
