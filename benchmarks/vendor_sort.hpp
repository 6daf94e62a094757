// The vendor's own comparison sort, called as an application would call it. It waits.
#pragma once

#include <triarch/sort.hpp>

namespace vendor {

// A comparison sort asks for one block a call.
struct KeptScratch {
  using value_type = char;
  triarch::device_buffer<char> memory;

  char* allocate(std::ptrdiff_t bytes) {
    const auto size = static_cast<std::size_t>(bytes);
    if (size > memory.size()) memory = triarch::device_buffer<char>(size);
    return memory.data();
  }
  void deallocate(char*, std::size_t) {}
};

inline KeptScratch& kept_scratch() {
  static auto& kept = *new KeptScratch;
  return kept;
}

template <class T, class Compare>
void sort_by(T* first, T* last, Compare compare, [[maybe_unused]] bool keep_scratch) {
#if defined(TRIARCH_DEVICE_CUDA) || defined(TRIARCH_DEVICE_HIP)
  if (keep_scratch) {
    thrust::sort(thrust::device(kept_scratch()), first, last, compare);
  } else {
    thrust::sort(thrust::device, first, last, compare);
  }
#elif defined(TRIARCH_DEVICE_SYCL)
  const auto policy = oneapi::dpl::execution::make_device_policy(triarch::detail::queue());
  oneapi::dpl::sort(policy, first, last, compare);
#else
  triarch::sort(first, last, compare);
#endif
}

}  // namespace vendor
