// Uses each released name of <triarch/kernels.hpp>.
#include <triarch/kernels.hpp>

bool device_headers_work();

struct Item {
  int material;
  float E;
};

int main() {
  const triarch::context cpu(TRIARCH_BACKEND_CPU, -1, nullptr);
  Item items[] = {{1, 1}, {0, 2}, {1, 3}};
  triarch::sort_records(cpu, items, items + 3, triarch::ascending(&Item::material),
                        triarch::descending(&Item::E).range(0, 9));
  int cells[] = {2, 0, 1}, order[3];
  double values[] = {10, 20, 30}, sums[3] = {}, e, q;
  triarch::argsort(order, 3, triarch::descending(+cells));
  triarch::scatter_add(sums, 3, cells, values, 3, TRIARCH_UNCHECKED);
  triarch::ScatterPlan(3, cells, 3).add(sums, values);
  triarch::sort_pairs(cells, values, 3, 2);
  const double zero = 0, *const z = &zero;
  triarch::lulesh_energy({&e, &q, values, z, z, z, z, z, z, z, z, z, z, z, z}, 1, {1, 0, 0, 0});
  try {
    triarch::check(triarch_scratch_bytes(nullptr));
  } catch (const triarch::error& error) {
    return !(error.status() == TRIARCH_ERROR_INVALID_ARGUMENT && items[1].E == 3 && order[2] == 1 &&
             sums[0] == 40 && e == 20 && device_headers_work());
  }
  return 1;
}
