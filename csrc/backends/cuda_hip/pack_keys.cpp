// Packs each item's keys into a word for a radix sort, and counts the digits of all its passes.
#include "backends/cuda_hip/radix_sort.hpp"

namespace triarch::impl {
namespace {

using Policy = policy::PackKeys;
constexpr unsigned threads = Policy::threads, depth = Policy::items_per_thread;

__global__ void __launch_bounds__(threads)
    pack_and_count(const Packing given, std::size_t count, unsigned tile) {
  constexpr unsigned bins = word_bits / radix_bits * radix_bins;
  __shared__ unsigned counts[bins];
  for (unsigned bin = threadIdx.x; bin < bins; bin += threads) counts[bin] = 0;
  __syncthreads();
  for (std::size_t next = std::size_t{blockIdx.x} * tile; next < count;
       next += std::size_t{gridDim.x} * tile) {
    const Packing& job = reread(given);
    const auto start = static_cast<unsigned>(next);
    const unsigned size = count - next < tile ? static_cast<unsigned>(count - next) : tile;
    _Pragma("unroll 1") for (int c = 0; c < job.copied.count; ++c) {
      job.copied.column[c].copy_aside(start, size);
    }
    if (threadIdx.x >= size) continue;
    std::size_t items[depth];
    TRIARCH_UNROLL
    for (unsigned i = 0; i < depth; ++i) {
      const unsigned at = start + min(threadIdx.x + i * threads, size - 1);
      items[i] = job.positions ? job.positions[at] : at;
    }
    EncodedKey words[depth];
    if (!load_digits(job.keys, job.ranges, job.word, items, words)) *job.out_of_range = 1;
    TRIARCH_UNROLL
    for (unsigned i = 0; i < depth; ++i) {
      if (threadIdx.x + i * threads >= size) break;
      const auto word = static_cast<unsigned>(words[i]);
      if (job.words) job.words[start + threadIdx.x + i * threads] = word;
      for (unsigned pass = 0; pass < job.bits.passes; ++pass) {
        atomicAdd(counts + pass * radix_bins + (word >> job.bits.shift(pass) & job.bits.mask()),
                  1u);
      }
    }
  }
  __syncthreads();
  const Packing& job = reread(given);
  for (unsigned bin = threadIdx.x; bin < job.bits.passes * radix_bins; bin += threads) {
    if (counts[bin]) atomicAdd(job.histograms + bin, counts[bin]);
  }
}

}  // namespace

void pack_keys(DeviceExecutor& executor, std::size_t count, const Packing& packing) {
  const std::size_t fitting = Policy::copied_bytes / std::max(1u, packing.copied.item_bytes());
  // Tiles of a multiple of 16 items keep the array's alignment.
  const auto tile =
      static_cast<unsigned>(std::clamp<std::size_t>(fitting / 16 * 16, 1, threads * depth));
  const std::size_t blocks =
      std::min(blocks_for(count, tile), Policy::blocks_per_processor * executor.processors());
  launch(pack_and_count, blocks, threads, executor.stream)(packing, count, tile);
}

}  // namespace triarch::impl
