// The wave interface and scalar atomics of <triarch/wave.hpp> on SYCL, where a wave is a sub-group.
#pragma once

#include <sycl/sycl.hpp>

#include <cstdint>

namespace triarch::detail {
inline namespace on_sycl {

class wave_lanes {
 public:
  using mask = std::uint64_t;
  static constexpr bool has_match = false;

  static unsigned size() { return group().get_max_local_range()[0]; }
  static unsigned lane() { return group().get_local_linear_id(); }
  static unsigned lowest(mask lanes) { return static_cast<unsigned>(sycl::ctz(lanes)); }
  static unsigned count(mask lanes) { return static_cast<unsigned>(sycl::popcount(lanes)); }

  mask active() const { return ballot(true); }
  // Uses SPIR-V's non-uniform ballot, in which lanes that have diverged do not vote.
  mask ballot(bool vote) const {
    mask votes = 0;
    sycl::ext::oneapi::group_ballot(group(), vote).extract_bits(votes);
    return votes;
  }
  std::uint32_t shuffle(std::uint32_t word, unsigned from) const {
    return sycl::select_from_group(group(), word, from);
  }
  std::uint32_t broadcast(std::uint32_t word, unsigned from) const { return shuffle(word, from); }

 private:
#if __LIBSYCL_MAJOR_VERSION >= 8
  static sycl::sub_group group() { return sycl::ext::oneapi::this_work_item::get_sub_group(); }
#else  // icpx 2024
  static sycl::sub_group group() { return sycl::ext::oneapi::experimental::this_sub_group(); }
#endif
};

template <class T>
using relaxed_atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;

template <class T>
T atomic_fetch_add(T* target, T value) {
  return relaxed_atomic<T>(*target).fetch_add(value);
}

template <class T>
T atomic_swap(T* target, T value) {
  return relaxed_atomic<T>(*target).exchange(value);
}

// Returns the value that the target held before the call.
inline std::uint32_t atomic_compare_swap(std::uint32_t* target, std::uint32_t expected,
                                         std::uint32_t value) {
  relaxed_atomic<std::uint32_t>(*target).compare_exchange_strong(expected, value);
  return expected;
}

inline std::uint32_t atomic_read(std::uint32_t* source) {
  return relaxed_atomic<std::uint32_t>(*source).load();
}

}  // namespace on_sycl
}  // namespace triarch::detail
