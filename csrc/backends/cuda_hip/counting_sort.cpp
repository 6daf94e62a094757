// Sorts integers of 8 or 16 bits by counting each value, and then writing it that many times.
#include "backends/cuda_hip/block.hpp"
#include "backends/cuda_hip/sorting.hpp"

namespace triarch::impl {
namespace {

using Policy = policy::CountingSort;

// Views the keys as aligned 16-byte vectors. The first and the last may lie partly outside the
// array.
template <class Bits>
struct Vectors {
  static constexpr unsigned width = 16 / sizeof(Bits), values = 1u << 8 * sizeof(Bits);
  union Vector {
    Bytes16 whole;
    Bits key[width];
  };

  Bits* keys;
  std::size_t count;
  unsigned flip;  // turns a key into its bin, and back

  TRIARCH_INLINE unsigned lead() const {
    return reinterpret_cast<std::uintptr_t>(keys) % 16 / sizeof(Bits);
  }
  TRIARCH_INLINE std::size_t vectors() const { return (lead() + count + width - 1) / width; }
  // Returns the position of a vector's first key, which wraps around if it lies before the array.
  __device__ std::size_t first(std::size_t vector) const { return vector * width - lead(); }
  __device__ bool is_whole(std::size_t vector) const {
    return first(vector) < count && first(vector) + width <= count;
  }
  __device__ Bytes16& at(std::size_t vector) const {
    return *reinterpret_cast<Bytes16*>(keys + first(vector));
  }
};

// A block counts the `bins` values that blockIdx.y selects, as its shared memory may not hold all.
template <class Bits>
__global__ void __launch_bounds__(Policy::threads)
    count_values(const Vectors<Bits> in, unsigned bins, unsigned* histogram) {
  constexpr unsigned depth = Policy::vectors_per_thread, threads = Policy::threads;
  extern __shared__ Bytes16 local_memory[];
  auto* counts = reinterpret_cast<unsigned*>(local_memory);
  for (unsigned bin = threadIdx.x; bin < bins; bin += threads) counts[bin] = 0;
  __syncthreads();
  const unsigned flip = in.flip ^ blockIdx.y * bins;
  const auto count = [&](unsigned key) {
    if (sizeof(Bits) == 1 || (key ^ flip) < bins) atomicAdd(counts + (key ^ flip), 1u);
  };
  using Vector = typename Vectors<Bits>::Vector;
  const std::size_t step = std::size_t{gridDim.x} * threads;
  for (std::size_t first = std::size_t{blockIdx.x} * threads + threadIdx.x; first < in.vectors();
       first += step * depth) {
    Vector loaded[depth];
    TRIARCH_UNROLL
    for (unsigned d = 0; d < depth; ++d) {
      if (in.is_whole(first + d * step)) loaded[d].whole = in.at(first + d * step);
    }
    TRIARCH_UNROLL
    for (unsigned d = 0; d < depth; ++d) {
      if (!in.is_whole(first + d * step)) continue;
      TRIARCH_UNROLL
      for (const Bits key : loaded[d].key) count(key);
    }
  }
  // The first block counts the keys in the first and the last vector, unless those are whole.
  if (blockIdx.x == 0 && threadIdx.x < (in.vectors() > 1 ? 2 : 1) * in.width) {
    const std::size_t vector = threadIdx.x < in.width ? 0 : in.vectors() - 1;
    const std::size_t at = in.first(vector) + threadIdx.x % in.width;
    if (!in.is_whole(vector) && at < in.count) count(in.keys[at]);
  }
  __syncthreads();
  for (unsigned bin = threadIdx.x; bin < bins; bin += threads) {
    if (counts[bin]) atomicAdd(histogram + blockIdx.y * bins + bin, counts[bin]);
  }
}

// Finds where each value ends in the output. A block adds up all earlier blocks' counts itself.
__global__ void __launch_bounds__(max_threads)
    find_ends(const unsigned* histogram, unsigned* ends) {
  const unsigned bin = blockIdx.x * blockDim.x + threadIdx.x, own = histogram[bin];
  unsigned earlier = 0;
  _Pragma("unroll 8") for (unsigned block = 0; block < blockIdx.x; ++block) {
    earlier += histogram[block * blockDim.x + threadIdx.x];
  }
  ends[bin] = block_sum(earlier) + block_prefix(own).before + own;
}

// Returns the bin, from `low` to `high`, that holds a position of the output.
__device__ inline unsigned bin_at(const unsigned* ends, std::size_t position, unsigned low,
                                  unsigned high) {
  while (low < high) {
    const unsigned middle = (low + high) / 2;
    ends[middle] <= position ? low = middle + 1 : high = middle;
  }
  return low;
}

template <class Bits>
__global__ void __launch_bounds__(Policy::fill_threads)
    write_values(const Vectors<Bits> out, const unsigned* __restrict__ counts_or_ends) {
  constexpr unsigned depth = Policy::vectors_per_thread, threads = Policy::fill_threads;
  const unsigned* ends = counts_or_ends;
  // Bytes have so few values that each block finds their ends itself.
  if constexpr (sizeof(Bits) == 1) {
    static_assert(threads == Vectors<Bits>::values);
    __shared__ unsigned found[threads];
    const unsigned count = counts_or_ends[threadIdx.x];
    found[threadIdx.x] = block_prefix(count).before + count;
    __syncthreads();
    ends = found;
  }
  // Finds the block's first and last bin, which bound its searches and are mostly equal or close.
  __shared__ unsigned edge[2];
  const std::size_t start = std::size_t{blockIdx.x} * threads * depth;
  if (threadIdx.x < 2) {
    const std::size_t vector = start + threadIdx.x * threads * depth;
    edge[threadIdx.x] = bin_at(ends, vector ? out.first(vector) : 0, 0, out.values - 1);
  }
  __syncthreads();
  _Pragma("unroll 1") for (unsigned d = 0; d < depth; ++d) {
    const std::size_t vector = start + d * threads + threadIdx.x, first = out.first(vector);
    unsigned bin = edge[0];
    if (out.is_whole(vector)) {
      bin = bin_at(ends, first, bin, edge[1]);
      if (ends[bin] >= first + out.width) {
        const EncodedKey repeated = ~EncodedKey{0} / (out.values - 1) * (bin ^ out.flip);
        out.at(vector) = Bytes16{repeated, repeated};
        continue;
      }
    }
    _Pragma("unroll 1") for (unsigned k = 0; k < out.width; ++k) {
      if (first + k >= out.count) continue;
      if (ends[bin] <= first + k) bin = bin_at(ends, first + k, bin, edge[1]);
      out.keys[first + k] = static_cast<Bits>(bin ^ out.flip);
    }
  }
}

template <class Bits>
void sort_as(DeviceExecutor& executor, const Sorting& job) {
  const Vectors<Bits> keys{reinterpret_cast<Bits*>(job.moves[0].to.start), job.count,
                           static_cast<unsigned>(encode(Bits{0}, job.keys.key[0]))};
  constexpr unsigned values = keys.values;
  auto* const histogram =
      reinterpret_cast<unsigned*>(executor.scratch(2 * values * sizeof(unsigned)));
  unsigned* const ends = histogram + values;
  executor.enqueue_clear(histogram, values * sizeof(unsigned));

  unsigned bins = values;
  while (bins * sizeof(unsigned) > executor.local_limit()) bins /= 2;
  const std::size_t slices = values / bins, resident = sizeof(Bits) == 1 ? 2 : 1;
  const std::size_t blocks =
      std::min(blocks_for(keys.vectors(), Policy::threads * Policy::least_vectors(sizeof(Bits))),
               std::max<std::size_t>(1, resident * executor.processors() / slices));
  executor.with_local(count_values<Bits>, dim3(blocks, slices), Policy::threads,
                      bins * sizeof(unsigned))(keys, bins, histogram);
  if (sizeof(Bits) > 1) {
    launch(find_ends, values / max_threads, max_threads, executor.stream)(histogram, ends);
  }
  launch(write_values<Bits>,
         blocks_for(keys.vectors(), Policy::fill_threads * Policy::vectors_per_thread),
         Policy::fill_threads, executor.stream)(keys, sizeof(Bits) > 1 ? ends : histogram);
}

}  // namespace

bool can_count(const Sorting& job) {
  const Key& key = job.keys.key[0];
  const bool is_integer = key.kind == Kind::signed_integer || key.kind == Kind::unsigned_integer;
  return job.is_in_place() && job.keys.count == 1 && job.item_bytes() == key.size &&
         key.size <= 2 && key.stride == key.size && key.aligned && is_integer &&
         key.bits() == 8 * key.size;
}

void counting_sort(DeviceExecutor& executor, const Sorting& job) {
  if (job.keys.key[0].size == 1) return sort_as<std::uint8_t>(executor, job);
  sort_as<std::uint16_t>(executor, job);
}

}  // namespace triarch::impl
