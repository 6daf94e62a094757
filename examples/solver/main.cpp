// Finds temperatures that are known beforehand from the heat that they lose, and compares.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

#include "solver.h"

namespace {

constexpr int side = 24, cells = side * side;

double* on_device(const std::vector<double>& values) {
  double* copy = nullptr;
  check(cudaMalloc(&copy, cells * sizeof(double)));
  check(cudaMemcpy(copy, values.data(), cells * sizeof(double), cudaMemcpyHostToDevice));
  return copy;
}

// `residual` starts as the heat that is put into each cell.
void solve(double* temperature, double* residual) {
  const std::vector<double> zeros(cells);
  double *direction = on_device(zeros), *loss = on_device(zeros);
  double error = dot(residual, residual, cells), growth = 0;
  for (int step = 0; step < cells && error > 1e-20; ++step) {
    combine(1, residual, growth, direction, cells);
    heat_loss(direction, loss, side);
    const double length = error / dot(direction, loss, cells), before = error;
    combine(length, direction, 1, temperature, cells);
    combine(-length, loss, 1, residual, cells);
    error = dot(residual, residual, cells);
    growth = error / before;
  }
  check(cudaFree(direction));
  check(cudaFree(loss));
}

}  // namespace

int main() try {
  std::vector<double> known(cells), found(cells);
  for (int i = 0; i < cells; ++i) known[i] = std::sin(0.3 * (i % side)) + 0.1 * (i / side);

  set_conductivities(1, 5);
  double *exact = on_device(known), *heat = on_device(found), *temperature = on_device(found);
  heat_loss(exact, heat, side);
  solve(temperature, heat);
  check(cudaMemcpy(found.data(), temperature, cells * sizeof(double), cudaMemcpyDeviceToHost));

  cudaStream_t stream;
  check(cudaStreamCreate(&stream));
  const double middle = median(temperature, cells, stream);
  check(cudaStreamDestroy(stream));
  for (double* array : {exact, heat, temperature}) check(cudaFree(array));

  const auto near = [](double a, double b) { return std::abs(a - b) < 1e-8; };
  bool right = std::equal(known.begin(), known.end(), found.begin(), near);
  std::sort(known.begin(), known.end());
  right = right && near(middle, known[cells / 2]);
  std::printf("%d cells are %s, and their median is %.4f\n", cells, right ? "right" : "WRONG",
              middle);
  return !right;
} catch (const std::exception& error) {
  std::fprintf(stderr, "solver: %s\n", error.what());
  return 1;
}
