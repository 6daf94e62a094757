// Launches a test's kernel in blocks of a given shape, and on SYCL with a given number of lanes.
#pragma once

#include "harness.hpp"

#include <triarch/device.hpp>

struct Block {
  unsigned x, y;
  unsigned size() const { return x * y; }
};

#if defined(TRIARCH_DEVICE_CUDA) || defined(TRIARCH_DEVICE_HIP)
template <class F>
__global__ void in_blocks(F f) {
  f((blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
}
#endif

// Calls f(i) for each thread of the blocks, numbered in the order of their lanes, and waits.
template <int Lanes, class F>
void run_blocks(unsigned blocks, Block block, F f) {
#if defined(TRIARCH_DEVICE_CUDA) || defined(TRIARCH_DEVICE_HIP)
  in_blocks<<<blocks, dim3(block.x, block.y)>>>(f);
#elif defined(TRIARCH_DEVICE_SYCL)
  triarch::detail::queue().parallel_for(
      sycl::nd_range<2>({blocks * block.y, block.x}, {block.y, block.x}),
      [=](sycl::nd_item<2> item) [[sycl::reqd_sub_group_size(Lanes)]] {
        f(static_cast<unsigned>(item.get_global_linear_id()));
      });
#else
  triarch::for_each(blocks * block.size(), [=](std::size_t i) { f(static_cast<unsigned>(i)); });
#endif
  triarch::synchronize();
}

#if defined(TRIARCH_DEVICE_SYCL)
inline bool offers_lanes(std::size_t lanes) {
  const auto offered =
      triarch::detail::queue().get_device().get_info<sycl::info::device::sub_group_sizes>();
  return std::count(offered.begin(), offered.end(), lanes) > 0;
}
#endif

// Calls f with each number of lanes that can be asked for here; 0 is the hardware's own.
template <class F>
void for_wave_sizes(const F& f) {
#if defined(TRIARCH_DEVICE_SYCL)
  EXPECT(offers_lanes(16) || offers_lanes(32) || offers_lanes(64));
  const auto run = [&](auto lanes) {
    if (offers_lanes(lanes())) f(lanes);
  };
  run(std::integral_constant<int, 16>());
  run(std::integral_constant<int, 32>());
  run(std::integral_constant<int, 64>());
#else
  f(std::integral_constant<int, 0>());
#endif
}

template <class T>
class Shared : public triarch::device_buffer<T> {
 public:
  explicit Shared(const std::vector<T>& values) : triarch::device_buffer<T>(values.size()) {
    triarch::copy(values.data(), values.data() + values.size(), this->data());
  }
  std::vector<T> read() const {
    std::vector<T> values(this->size());
    triarch::copy(this->data(), this->data() + this->size(), values.data());
    return values;
  }
};
