// The peer of sort_pairs and sort_keys: CUB's or rocPRIM's radix sort, in scratch that the caller
// keeps, and triarch::sort_by_key elsewhere. Several files instantiate it, so that they compile in
// parallel.
#pragma once

#include "peers.hpp"

#include <type_traits>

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
  std::size_t scratch_bytes, count, bits, descending;
};

struct NoValue {};

#if defined(TRIARCH_DEVICE_CUDA) || defined(TRIARCH_DEVICE_HIP)

// Queues the passes, and returns whether they end in the spare arrays.
template <class Key, class Value>
bool radix_sort(Pairs& job) {
#if defined(TRIARCH_DEVICE_HIP)
  rocprim::double_buffer<Key> keys(static_cast<Key*>(job.keys), static_cast<Key*>(job.spare_keys));
  rocprim::double_buffer<Value> values(static_cast<Value*>(job.values),
                                       static_cast<Value*>(job.spare_values));
#define SORT_KEYS(...)                                         \
  (job.descending ? rocprim::radix_sort_keys_desc(__VA_ARGS__) \
                  : rocprim::radix_sort_keys(__VA_ARGS__))
#define SORT_PAIRS rocprim::radix_sort_pairs
#define CURRENT current
#else
  cub::DoubleBuffer<Key> keys(static_cast<Key*>(job.keys), static_cast<Key*>(job.spare_keys));
  cub::DoubleBuffer<Value> values(static_cast<Value*>(job.values),
                                  static_cast<Value*>(job.spare_values));
#define SORT_KEYS(...)                                                    \
  (job.descending ? cub::DeviceRadixSort::SortKeysDescending(__VA_ARGS__) \
                  : cub::DeviceRadixSort::SortKeys(__VA_ARGS__))
#define SORT_PAIRS cub::DeviceRadixSort::SortPairs
#define CURRENT Current
#endif
  using triarch::detail::require;
  const auto count = static_cast<unsigned>(job.count);
  const auto bits = static_cast<int>(job.bits);
  if constexpr (std::is_same_v<Value, NoValue>) {
    require(SORT_KEYS(job.scratch, job.scratch_bytes, keys, count, 0, bits), "radix-sort");
  } else {
    require(SORT_PAIRS(job.scratch, job.scratch_bytes, keys, values, count, 0, bits), "radix-sort");
  }
  return keys.CURRENT() != job.keys;
}

inline void enqueue_copy(void* to, const void* from, std::size_t bytes) {
  if (!bytes) return;
  triarch::detail::require(
      TRIARCH_GPU(MemcpyAsync)(to, from, bytes, TRIARCH_GPU(MemcpyDeviceToDevice)), "copy");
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
  const std::size_t key_bytes = job.count * sizeof(Key);
  const std::size_t value_bytes = std::is_same_v<Value, NoValue> ? 0 : job.count * sizeof(Value);
  const bool in_spare = radix_sort<Key, Value>(job) && job.scratch;
  if (in_spare && runtime_copies) {
    enqueue_copy(job.keys, job.spare_keys, key_bytes);
    enqueue_copy(job.values, job.spare_values, value_bytes);
  } else if (in_spare) {
    const std::size_t key_chunks = chunks_in(key_bytes);
    triarch::for_each(key_chunks + chunks_in(value_bytes), CopyBack{job, key_chunks});
  }
  triarch::detail::require(TRIARCH_GPU(StreamSynchronize)(nullptr), "wait for the sort");
}

#else

template <class Key, class Value>
bool radix_sort(Pairs& job) {
  auto* const keys = static_cast<Key*>(job.keys);
  if (!job.scratch) return false;
  if constexpr (!std::is_same_v<Value, NoValue>) {
    triarch::sort_by_key(keys, keys + job.count, static_cast<Value*>(job.values));
  } else if (job.descending) {
    triarch::sort(keys, keys + job.count, std::greater<Key>());
  } else {
    triarch::sort(keys, keys + job.count);
  }
  return false;
}

inline void enqueue_copy(void* to, const void* from, std::size_t bytes) {
  const auto* const first = static_cast<const char*>(from);
  triarch::copy(first, first + bytes, static_cast<char*>(to));
}

template <class Key, class Value>
void sort_pairs(Pairs& job, bool) {
  radix_sort<Key, Value>(job);
}

#endif

#define PAIRS_PEER(name, Key, Value)                                                 \
  extern "C" const char* peer_pairs_##name(Pairs* job, std::size_t runtime_copies) { \
    return error_of([&] { sort_pairs<Key, Value>(*job, runtime_copies != 0); });     \
  }
