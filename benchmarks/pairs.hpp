// The peer of sort_pairs: CUB's or rocPRIM's radix sort, in scratch that the caller keeps, and
// triarch::sort_by_key elsewhere. Several files instantiate it, so that they compile in parallel.
#pragma once

#include "peers.hpp"

#if defined(TRIARCH_DEVICE_HIP)
#include <rocprim/device/device_radix_sort.hpp>
#elif defined(TRIARCH_DEVICE_CUDA)
#include <cub/device/device_radix_sort.cuh>
#else
#include <triarch/sort.hpp>
#endif

// With no scratch, a call only sets scratch_bytes.
struct Pairs {
  void *keys, *values, *spare_keys, *spare_values, *scratch;
  std::size_t scratch_bytes, count, bits;
};

#if defined(TRIARCH_DEVICE_CUDA) || defined(TRIARCH_DEVICE_HIP)

// Queues the passes, and returns whether they end in the spare arrays.
template <class Key, class Value>
bool radix_sort(Pairs& job) {
#if defined(TRIARCH_DEVICE_HIP)
  using rocprim::double_buffer;
  double_buffer<Key> keys(static_cast<Key*>(job.keys), static_cast<Key*>(job.spare_keys));
  double_buffer<Value> values(static_cast<Value*>(job.values),
                              static_cast<Value*>(job.spare_values));
  const auto status =
      rocprim::radix_sort_pairs(job.scratch, job.scratch_bytes, keys, values,
                                static_cast<unsigned>(job.count), 0, static_cast<int>(job.bits));
  const void* const sorted = keys.current();
#else
  using cub::DoubleBuffer;
  DoubleBuffer<Key> keys(static_cast<Key*>(job.keys), static_cast<Key*>(job.spare_keys));
  DoubleBuffer<Value> values(static_cast<Value*>(job.values),
                             static_cast<Value*>(job.spare_values));
  const auto status = cub::DeviceRadixSort::SortPairs(job.scratch, job.scratch_bytes, keys, values,
                                                      static_cast<unsigned>(job.count), 0,
                                                      static_cast<int>(job.bits));
  const void* const sorted = keys.Current();
#endif
  triarch::detail::require(status, "radix-sort");
  return sorted != job.keys;
}

struct CopyBack {
  Pairs job;
  std::size_t key_chunks;

  TRIARCH_HOST_DEVICE void operator()(std::size_t i) const {
    const bool is_key = i < key_chunks;
    const std::size_t at = is_key ? i : i - key_chunks;
    static_cast<Chunk*>(is_key ? job.keys : job.values)[at] =
        static_cast<const Chunk*>(is_key ? job.spare_keys : job.spare_values)[at];
  }
};

// After an odd number of passes, one kernel or the runtime's two copies bring the result home.
template <class Key, class Value>
void sort_pairs(Pairs& job, bool runtime_copies) {
  using triarch::detail::require;
  const std::size_t key_bytes = job.count * sizeof(Key), value_bytes = job.count * sizeof(Value);
  const bool in_spare = radix_sort<Key, Value>(job) && job.scratch;
  if (in_spare && runtime_copies) {
    constexpr auto within = TRIARCH_GPU(MemcpyDeviceToDevice);
    require(TRIARCH_GPU(MemcpyAsync)(job.keys, job.spare_keys, key_bytes, within), "copy");
    require(TRIARCH_GPU(MemcpyAsync)(job.values, job.spare_values, value_bytes, within), "copy");
  } else if (in_spare) {
    const std::size_t key_chunks = chunks_in(key_bytes);
    triarch::for_each(key_chunks + chunks_in(value_bytes), CopyBack{job, key_chunks});
  }
  require(TRIARCH_GPU(StreamSynchronize)(nullptr), "wait for the sort");
}

#else

template <class Key, class Value>
void sort_pairs(Pairs& job, bool) {
  auto* const keys = static_cast<Key*>(job.keys);
  if (job.scratch) triarch::sort_by_key(keys, keys + job.count, static_cast<Value*>(job.values));
}

#endif

#define PAIRS_PEER(name, Key, Value)                                                 \
  extern "C" const char* peer_pairs_##name(Pairs* job, std::size_t runtime_copies) { \
    return error_of([&] { sort_pairs<Key, Value>(*job, runtime_copies != 0); });     \
  }
