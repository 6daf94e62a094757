// The kernels of the radix sort of plain arrays: one counts the digits of all passes, and one makes
// a pass. Keys keep their bits, and are encoded whenever a digit is needed.
#pragma once

#include "backends/cuda_hip/radix_sort/encoder.hpp"
#include "backends/cuda_hip/radix_sort/tile_partition.hpp"

#include <type_traits>

namespace triarch::impl {

// Calls f(i) for each i below N that `is_inside`. A whole tile needs no such test.
template <unsigned N, class IsInside, class F>
__device__ void for_items(bool is_whole, const IsInside& is_inside, const F& f) {
  if (is_whole) {
    TRIARCH_UNROLL
    for (unsigned i = 0; i < N; ++i) f(i);
    return;
  }
  TRIARCH_UNROLL
  for (unsigned i = 0; i < N; ++i) {
    if (is_inside(i)) f(i);
  }
}

template <class Bits>
struct CountDigits {
  const Bits* keys;
  std::size_t count;
  Encoder<Bits> encoder;
  PassBits bits;
  unsigned* histograms;
  typename Encoder<Bits>::Word greatest;  // the greatest code that leaves `out_of_range` unset
  int* out_of_range;
  // If these pointers are not null, the keys and the values' words are copied as they are counted.
  Bits* copy_of_keys = nullptr;
  const unsigned* values = nullptr;
  unsigned* copy_of_values = nullptr;
  unsigned words_per_value = 0;
};

template <class Bits>
__global__ void __launch_bounds__(policy::ArrayPass::histogram_threads)
    count_digits(const CountDigits<Bits> given) {
  constexpr unsigned threads = policy::ArrayPass::histogram_threads, most_passes = sizeof(Bits);
  constexpr unsigned depth = policy::ArrayPass::histogram_items_per_thread, tile = threads * depth;
  __shared__ unsigned counts[most_passes * radix_bins];
  for (unsigned bin = threadIdx.x; bin < most_passes * radix_bins; bin += threads) counts[bin] = 0;
  __syncthreads();
  bool is_outside = false;
  for (std::size_t start = std::size_t{blockIdx.x} * tile; start < given.count;
       start += std::size_t{gridDim.x} * tile) {
    const CountDigits<Bits>& job = reread(given);
    const unsigned size =
        job.count - start < tile ? static_cast<unsigned>(job.count - start) : tile;
    const auto for_own = [&](const auto& f) {
      for_items<depth>(
          size == tile, [&](unsigned i) { return threadIdx.x + i * threads < size; },
          [&](unsigned i) { f(i, threadIdx.x + i * threads); });
    };
    typename Encoder<Bits>::Word keys[depth] = {};
    for_own([&](unsigned i, unsigned item) { keys[i] = (job.keys + start)[item]; });
    if (job.copy_of_keys) {
      for_own([&](unsigned i, unsigned item) { (job.copy_of_keys + start)[item] = keys[i]; });
      for (unsigned part = 0; part < job.words_per_value; ++part) {
        const std::size_t first = start * job.words_per_value + part * size;
        unsigned words[depth] = {};
        for_own([&](unsigned i, unsigned item) { words[i] = (job.values + first)[item]; });
        for_own([&](unsigned i, unsigned item) { (job.copy_of_values + first)[item] = words[i]; });
      }
    }
    job.encoder.with_fastest([&](const auto& encoded) {
      TRIARCH_UNROLL
      for (auto& key : keys) key = encoded(key) & job.encoder.compared;
    });
    if (job.out_of_range) {
      for_own([&](unsigned i, unsigned) { is_outside |= keys[i] > job.greatest; });
    }
    for (unsigned pass = 0; pass < job.bits.passes; ++pass) {
      for_own([&](unsigned i, unsigned) {
        const auto digit = static_cast<unsigned>(keys[i] >> job.bits.shift(pass)) & job.bits.mask();
        atomicAdd(counts + pass * radix_bins + digit, 1u);
      });
    }
  }
  const CountDigits<Bits>& job = reread(given);
  if (is_outside) *job.out_of_range = 1;
  __syncthreads();
  for (unsigned bin = threadIdx.x; bin < job.bits.passes * radix_bins; bin += threads) {
    if (counts[bin]) atomicAdd(job.histograms + bin, counts[bin]);
  }
}

// The arguments of one pass. `ValueSize` is 0, 4 or 8.
template <class Bits, unsigned ValueSize>
struct ArrayPass {
  using Value = std::conditional_t<ValueSize == 8, std::uint64_t, std::uint32_t>;
  static constexpr unsigned depth = policy::ArrayPass::items_per_thread(sizeof(Bits), ValueSize);

  const Bits* keys;
  Bits* sorted_keys;    // null if they are not needed any more
  const Value* values;  // if null, they are the items' positions
  void* sorted_values;
  bool widens;  // whether 32-bit positions are written as 64-bit ones
  unsigned count;
  Encoder<Bits> encoder;
  unsigned shift = 0, mask = 0;
  PassState state{};

  static std::size_t local_bytes(unsigned threads) {
    return std::max<std::size_t>(threads * depth * (sizeof(Bits) + ValueSize),
                                 TilePartition::local_bytes(threads));
  }

  __device__ unsigned digit_of(typename Encoder<Bits>::Word code) const {
    return static_cast<unsigned>(code >> shift) & mask;
  }
};

// Copies a tile unchanged, which is the whole pass when all keys have the same digit.
template <class Bits, unsigned ValueSize>
__device__ void copy_tile(const ArrayPass<Bits, ValueSize>& job, unsigned start, unsigned size) {
  using Value = typename ArrayPass<Bits, ValueSize>::Value;
  constexpr unsigned depth = ArrayPass<Bits, ValueSize>::depth / 2;
  _Pragma("unroll 1") for (unsigned first = threadIdx.x; first < size;
                           first += depth * blockDim.x) {
    Bits keys[depth];
    Value values[depth];
    // A thread whose items end early copies its first one again.
    const auto item = [&](unsigned i) {
      return start + (first + i * blockDim.x < size ? first + i * blockDim.x : first);
    };
    TRIARCH_UNROLL
    for (unsigned i = 0; i < depth; ++i) {
      keys[i] = job.keys[item(i)];
      values[i] = ValueSize && job.values ? job.values[item(i)] : item(i);
    }
    TRIARCH_UNROLL
    for (unsigned i = 0; i < depth; ++i) {
      if (job.sorted_keys) job.sorted_keys[item(i)] = keys[i];
      if (job.widens) {
        static_cast<std::uint64_t*>(job.sorted_values)[item(i)] = values[i];
      } else if (ValueSize) {
        static_cast<Value*>(job.sorted_values)[item(i)] = values[i];
      }
    }
  }
}

// A tile is put in order in shared memory first, so that each bin's items are written side by side.
template <class Bits, unsigned ValueSize>
__global__ void TRIARCH_SHARED_PROCESSOR(policy::ArrayPass::threads,
                                         policy::ArrayPass::blocks_per_processor)
    partition_arrays(const ArrayPass<Bits, ValueSize> job) {
  using Value = typename ArrayPass<Bits, ValueSize>::Value;
  constexpr unsigned depth = ArrayPass<Bits, ValueSize>::depth;
  extern __shared__ Bytes16 local_memory[];
  __shared__ unsigned offsets[radix_bins];
  TilePartition partition(job.state, local_memory, job.count);
  const unsigned tile = blockDim.x * depth, start = partition.tile * tile;
  const unsigned size = min(tile, job.count - start), first = partition.first_item(depth);
  if (partition.has_one_bin) return partition.skip(), copy_tile(job, start, size);
  const auto is_inside = [&](unsigned i) {
    return static_cast<int>(i * lane_group) < static_cast<int>(size - first);
  };
  // Calls f(i, offset) for this thread's items, which lie at `first + offset`.
  const auto for_own = [&](const auto& f) {
    for_items<depth>(size == tile, is_inside, [&](unsigned i) { f(i, i * lane_group); });
  };

  typename Encoder<Bits>::Word keys[depth] = {};
  const Bits* const own_keys = job.keys + start + first;
  for_own([&](unsigned i, unsigned offset) { keys[i] = own_keys[offset]; });
  unsigned ranks[depth];
  job.encoder.with_fastest([&](const auto& encoded) {
    TRIARCH_UNROLL
    for (unsigned i = 0; i < depth; ++i) ranks[i] = job.digit_of(encoded(keys[i]));
  });
  if (size < tile) {
    TRIARCH_UNROLL
    for (unsigned i = 0; i < depth; ++i) {
      if (!is_inside(i)) ranks[i] = radix_bins - 1;
    }
  }
  partition.rank(ranks);

  auto* const staged_keys = reinterpret_cast<Bits*>(local_memory);
  auto* const staged_values = reinterpret_cast<Value*>(staged_keys + tile);
  TRIARCH_UNROLL
  for (unsigned i = 0; i < depth; ++i) staged_keys[ranks[i] &= 0xffff] = static_cast<Bits>(keys[i]);
  // The values' loads are issued here, so that they overlap the look-back.
  [[maybe_unused]] Value values[depth] = {};
  if constexpr (ValueSize > 0) {
    if (job.values) {
      const Value* const own_values = job.values + start + first;
      for_own([&](unsigned i, unsigned offset) { values[i] = own_values[offset]; });
    } else {
      TRIARCH_UNROLL
      for (unsigned i = 0; i < depth; ++i) values[i] = start + first + i * lane_group;
    }
  }
  partition.look_back(offsets);
  if constexpr (ValueSize > 0) {
    TRIARCH_UNROLL
    for (unsigned i = 0; i < depth; ++i) staged_values[ranks[i]] = values[i];
  }
  __syncthreads();

  const auto write = [&](const auto& encoded, unsigned rank, bool with_key, bool widens) {
    const Bits key = staged_keys[rank];
    const unsigned at = offsets[job.digit_of(encoded(key))] + rank;
    if (with_key) job.sorted_keys[at] = key;
    if (widens) {
      static_cast<std::uint64_t*>(job.sorted_values)[at] = staged_values[rank];
    } else if (ValueSize) {
      static_cast<Value*>(job.sorted_values)[at] = staged_values[rank];
    }
  };
  // A partial tile, and the last pass of an argsort, use the general encoder.
  if (size < tile || !job.sorted_keys) {
    _Pragma("unroll 4") for (unsigned rank = threadIdx.x; rank < size; rank += blockDim.x) {
      write(job.encoder, rank, job.sorted_keys, job.widens);
    }
    return;
  }
  job.encoder.with_fastest([&](const auto& encoded) {
    TRIARCH_UNROLL
    for (unsigned i = 0; i < depth; ++i) write(encoded, first + i * lane_group, true, false);
  });
}

}  // namespace triarch::impl
