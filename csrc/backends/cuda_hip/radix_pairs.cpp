// The vendor's sort of 32-bit keys with 32-bit values, in a file of its own for its compile time.
#include "backends/cuda_hip/radix_sorts.hpp"

#if defined(TRIARCH_DEVICE_HIP)
#include <rocprim/device/device_radix_sort.hpp>
#else
#include <cub/device/device_radix_sort.cuh>
#endif

namespace triarch::impl {

namespace {

struct Pairs {
  std::uint32_t *keys, *values;
};

// As the sort of words in radix.cpp.
void sort_bits(void* temporary, std::size_t& temporary_bytes, Pairs& pairs, Pairs& spare,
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

int bits_of(const Key& key) {
  return bit_width(static_cast<std::uint32_t>(~key.ignored));
}

}  // namespace

bool vendor_can_sort(const PairsJob& job) {
  const Key& key = job.keys.key[0];
#if defined(TRIARCH_DEVICE_HIP)
  // rocPRIM's mask overflows for a range that ends at the key's end.
  if (bits_of(key) == 32) return false;
#endif
  const auto is_plain = [](const Records& array) {
    return array.size == 4 && array.stride == 4 && array.unit_size() == 4;
  };
  return key.kind == Kind::unsigned_integer && !key.descending && is_plain(job.key_array) &&
         is_plain(job.values);
}

void vendor_sort(DeviceExecutor& executor, const PairsJob& job) {
  const auto count = static_cast<std::uint32_t>(job.count);
  const int bits = bits_of(job.keys.key[0]);
  const std::size_t bytes = job.count * sizeof(std::uint32_t);
  const Pairs given{reinterpret_cast<std::uint32_t*>(job.key_array.start),
                    reinterpret_cast<std::uint32_t*>(job.values.start)};
  Pairs pairs = given, spare = given;
  std::size_t temporary_bytes = 0;
  sort_bits(nullptr, temporary_bytes, pairs, spare, count, bits, executor.stream);
  Layout layout;
  layout.add(bytes);
  const std::size_t values_at = layout.add(bytes), temporary_at = layout.add(temporary_bytes);
  Byte* const scratch = executor.scratch(layout.size());
  spare = {reinterpret_cast<std::uint32_t*>(scratch),
           reinterpret_cast<std::uint32_t*>(scratch + values_at)};
  sort_bits(scratch + temporary_at, temporary_bytes, pairs, spare, count, bits, executor.stream);
  if (pairs.keys == given.keys) return;
  executor.enqueue_copy(given.keys, pairs.keys, bytes);
  executor.enqueue_copy(given.values, pairs.values, bytes);
}

}  // namespace triarch::impl
