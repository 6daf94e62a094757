// The vendor's sort of 32-bit keys with 32-bit values, in a file of its own for its compile time.
#include "backends/cuda_hip/sorts.hpp"

#if defined(TRIARCH_DEVICE_HIP)
#include <rocprim/device/device_radix_sort.hpp>
#else
#include <cub/device/device_radix_sort.cuh>
#endif

namespace triarch::impl {

void radix_sort(void* temporary, std::size_t& temporary_bytes, Pairs& pairs, Pairs& spare,
                std::uint32_t count, int high, Stream stream) {
  detail::forget_last_error();
#if defined(TRIARCH_DEVICE_HIP)
  rocprim::double_buffer<std::uint32_t> keys(pairs.keys, spare.keys);
  rocprim::double_buffer<std::uint32_t> values(pairs.values, spare.values);
  check(
      rocprim::radix_sort_pairs(temporary, temporary_bytes, keys, values, count, 0, high, stream));
  if (keys.current() != pairs.keys) std::swap(pairs, spare);
#else
  cub::DoubleBuffer<std::uint32_t> keys(pairs.keys, spare.keys), values(pairs.values, spare.values);
  check(cub::DeviceRadixSort::SortPairs(temporary, temporary_bytes, keys, values, count, 0, high,
                                        stream));
  if (keys.Current() != pairs.keys) std::swap(pairs, spare);
#endif
}

}  // namespace triarch::impl
