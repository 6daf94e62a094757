// scatter_add's own kernels at 64 lanes, where SYCL's device offers that. They then take the path
// that they take on AMD's Instinct cards.
#include "algorithms/scatter/kernels.hpp"
#include "assembly.hpp"
#include "backends/sycl/executor.hpp"
#include "grid.hpp"

namespace {

using namespace triarch::impl;

template <int Lanes>
struct ExecutorWithLanes : Loops<ExecutorWithLanes<Lanes>> {
  static constexpr unsigned large_block = 256;
  std::size_t local_limit() const { return 32 << 10; }
  std::size_t processors() const { return 2; }
  bool is_coarse_grained(const void*) const { return false; }

  template <unsigned Block, class Kernel>
  void launch(std::size_t groups, std::size_t local_bytes, const Kernel& kernel) {
    triarch::detail::queue().submit([&](sycl::handler& handler) {
      const InGroups<Block, Kernel> wrapped{0, {local_bytes / 16 + 1, handler}, kernel};
      handler.parallel_for(sycl::nd_range<1>(groups * Block, Block),
                           [=](sycl::nd_item<1> item)
                               [[sycl::reqd_sub_group_size(Lanes)]] { wrapped.run(item); });
    });
  }
};

void every_method() {
  for (const std::size_t width : {1, 3, 5, 9}) {
    for_patterns<double, int>(70001, width, [&](const Assembly<double, int>& data) {
      const Shared<int> rows(data.index);
      const Shared<double> values(data.values);
      Shared<double> out(data.start);
      ExecutorWithLanes<64> executor;
      const Index index{rows.data(), rows.size(), data.rows, false, true};
      const Contributions<double> in{index, values.data(), 0, 0, nullptr, 0, nullptr};
      scatter(executor, out.data(), in, width);
      expect(out.read() == data.expected, __FILE__, __LINE__, data.name());
    });
  }
  std::puts("scattered at 64 lanes");
}

}  // namespace

int main() {
  if (!offers_lanes(64)) return std::puts("skipped: the device has no sub-groups of 64"), 77;
  return run_cases({CASE(every_method)});
}
