// Plain loops as kernels, for CUDA, HIP and SYCL.
//
// A kernel here is an object that takes a Thread, which has `group`, `id` within it, `local`
// memory, barrier(), and for a whole wave wave_barrier(), wave_ballot(vote) and
// wave_broadcast(word). A backend's DeviceExecutor starts one with launch<Block>(groups,
// local_bytes, kernel), within its large_block and local_limit().
#pragma once

#include "support/basics.hpp"

namespace triarch::impl {

template <unsigned Block, class F>
struct EachItem {
  std::size_t count;
  F f;

  template <class Thread>
  TRIARCH_ON_DEVICE void operator()(const Thread& thread) const {
    const std::size_t i = thread.group * Block + thread.id;
    if (i < count) f(i);
  }
};

// Neighbouring lanes take neighbouring components, so that their accesses coalesce.
template <class F>
struct ByComponent {
  std::size_t width;
  F f;

  TRIARCH_ON_DEVICE void operator()(std::size_t i) const {
    const std::size_t row = width == 1 ? i
                            : i >> 32  ? i / width
                                       : static_cast<unsigned>(i) / static_cast<unsigned>(width);
    f(row, i - row * width);
  }
};

template <class Executor>
class Loops {
 public:
  template <unsigned Block = 256, class F>
  void for_each(std::size_t n, const F& f) {
    static_cast<Executor*>(this)->template launch<Block>(blocks_for(n, Block), 0,
                                                         EachItem<Block, F>{n, f});
  }

  template <class F>
  void for_each_component(std::size_t rows, std::size_t width, const F& f) {
    for_each(rows * width, ByComponent<F>{width, f});
  }
};

}  // namespace triarch::impl
