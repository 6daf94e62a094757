// The vendor's sort of 64-bit words, in a file of its own for its compile time.
#include "backends/cuda_hip/radix_sorts.hpp"

#if defined(TRIARCH_DEVICE_HIP)
#include <rocprim/device/device_radix_sort.hpp>
#else
#include <cub/device/device_radix_sort.cuh>
#endif

namespace triarch::impl {

void radix_sort(void* temporary, std::size_t& temporary_bytes, EncodedKey*& words,
                EncodedKey*& spare, std::uint32_t count, int low, int high, Stream stream) {
  detail::forget_last_error();
#if defined(TRIARCH_DEVICE_HIP)
  rocprim::double_buffer<EncodedKey> buffers(words, spare);
  check(rocprim::radix_sort_keys(temporary, temporary_bytes, buffers, count, low, high, stream));
  if (buffers.current() != words) std::swap(words, spare);
#else
  cub::DoubleBuffer<EncodedKey> buffers(words, spare);
  check(cub::DeviceRadixSort::SortKeys(temporary, temporary_bytes, buffers, count, low, high,
                                       stream));
  if (buffers.Current() != words) std::swap(words, spare);
#endif
}

}  // namespace triarch::impl
