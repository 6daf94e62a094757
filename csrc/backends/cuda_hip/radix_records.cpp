// Copies the records aside, radix-sorts words that hold a digit above a position in that copy, and
// gathers the records back.
//
// A gather from random positions runs at a third of the memory's speed. So the copy is clustered:
// within each tile, records with the same leading key bits are put side by side. They end up in the
// same part of the output, which is gathered at about one time, so each cache line is fetched once.
#include "backends/cuda_hip/move_records.hpp"
#include "backends/cuda_hip/radix_sorts.hpp"

namespace triarch::impl {
namespace {

constexpr unsigned block = 256;
constexpr int depth = 4;
constexpr unsigned max_tile = block * depth;
constexpr unsigned max_clusters = 128;
constexpr std::size_t max_tile_bytes = 40 << 10;
constexpr std::size_t max_clustered_size = 128;  // a longer record fills its cache lines alone

// A record's cluster is its most significant digit, scaled to the number of clusters.
struct Clustering {
  Digit digit;
  bool same_digit;  // as the one being packed
  int shift;
  unsigned scale;  // in units of 2^-24

  __device__ unsigned of(EncodedKey value) const {
    return min((static_cast<unsigned>(value >> shift) * scale) >> 24, max_clusters - 1);
  }
};

template <class Unit>
__global__ void __launch_bounds__(block)
    pack_and_cluster(const Unit* __restrict__ records, std::uint32_t count, unsigned units,
                     unsigned tile, Packing packing, Clustering clustering, Unit* __restrict__ copy,
                     EncodedKey* __restrict__ words) {
  extern __shared__ Bytes16 tile_memory[];
  __shared__ unsigned cluster_size[max_clusters], cluster_start[max_clusters];
  __shared__ std::uint16_t source[max_tile];
  Unit* const staged = reinterpret_cast<Unit*>(tile_memory);

  // Backwards, as the end of the records is still in the cache from measuring them.
  const std::uint32_t start = (gridDim.x - 1 - blockIdx.x) * tile;
  const unsigned size = min(tile, count - start);
  records += std::size_t{start} * units;
  copy += std::size_t{start} * units;

  if (threadIdx.x < max_clusters) cluster_size[threadIdx.x] = 0;
  unsigned loaded = 0;
  if (reinterpret_cast<std::uintptr_t>(records) % 16 == 0) {
    const unsigned vectors = size * units * unsigned{sizeof(Unit)} / 16;
    const auto* from = reinterpret_cast<const Bytes16*>(records);
    _Pragma("unroll 5") for (unsigned v = threadIdx.x; v < vectors; v += block) {
      tile_memory[v] = from[v];
    }
    loaded = vectors * 16 / unsigned{sizeof(Unit)};
  }
  for (unsigned u = loaded + threadIdx.x; u < size * units; u += block) staged[u] = records[u];
  __syncthreads();

  const Byte* mine[depth];
  TRIARCH_UNROLL
  for (int j = 0; j < depth; ++j) {
    mine[j] =
        reinterpret_cast<const Byte*>(staged + min(threadIdx.x + j * block, size - 1) * units);
  }
  EncodedKey digits[depth], leading[depth];
  if (!load_digits(packing.keys, packing.ranges, packing.digit, mine, digits)) {
    *packing.out_of_range = 1;
  }
  if (!clustering.same_digit) {
    load_digits(packing.keys, packing.ranges, clustering.digit, mine, leading);
  }
  // The order within a cluster is arbitrary. The words stay in the input's order, and that is what
  // makes the sort stable.
  unsigned cluster[depth], rank[depth];
  TRIARCH_UNROLL
  for (int j = 0; j < depth; ++j) {
    cluster[j] = clustering.of(clustering.same_digit ? digits[j] : leading[j]);
    if (threadIdx.x + j * block < size) rank[j] = atomicAdd(&cluster_size[cluster[j]], 1u);
  }
  __syncthreads();
  if (threadIdx.x < max_clusters) {
    // Each step adds the sum of a neighbouring group of lanes, if that group is the earlier one.
    unsigned before = 0, sum = cluster_size[threadIdx.x];
    for (unsigned lanes = 1; lanes < 32; lanes *= 2) {
      const auto other = static_cast<unsigned>(shuffle_xor(sum, lanes));
      if (threadIdx.x & lanes) before += other;
      sum += other;
    }
    for (unsigned c = 0; c < threadIdx.x / 32 * 32; ++c) before += cluster_size[c];
    cluster_start[threadIdx.x] = before;
  }
  __syncthreads();
  TRIARCH_UNROLL
  for (int j = 0; j < depth; ++j) {
    const unsigned i = threadIdx.x + j * block;
    if (i >= size) continue;
    const unsigned slot = cluster_start[cluster[j]] + rank[j];
    source[slot] = static_cast<std::uint16_t>(i);
    words[start + i] = digits[j] << packing.index_bits | (start + slot);
  }
  __syncthreads();
  move_records<Unit>(
      size, units, threadIdx.x, block,
      [&](unsigned r, unsigned u) -> Unit& { return copy[r * units + u]; },
      [&](unsigned r, unsigned u) { return staged[source[r] * units + u]; });
}

Clustering plan_clusters(const SortJob& job, const std::vector<Digit>& digits) {
  // Enough that the part of the output being gathered stays in the cache, and no more: fewer
  // clusters are longer.
  constexpr std::size_t part_bytes = 4 << 20;
  const EncodedKey clusters = std::clamp<std::size_t>(job.bytes() / part_bytes, 1, max_clusters);
  const Digit& leading = digits.back();
  const int shift = std::max(0, leading.bits - 12);
  const EncodedKey values = ((leading.values - 1) >> shift) + 1;
  return {leading, digits.size() == 1, shift, static_cast<unsigned>((clusters << 24) / values)};
}

void copy_and_pack(DeviceExecutor& executor, const SortJob& job, const std::vector<Digit>& digits,
                   const Packing& packing, PackedKeys& words) {
  const std::size_t size = job.records.size;
  if (size > max_clustered_size) {
    executor.enqueue_copy(words.extra(), job.records.start, job.bytes());
    return words.pack(packing, true);
  }
  const auto tile =
      static_cast<unsigned>(std::min<std::size_t>(max_tile, max_tile_bytes / size / block * block));
  with_unit(job.records, [&](auto unit) {
    using Unit = decltype(unit);
    launch(pack_and_cluster<Unit>, blocks_for(job.count, tile), block, executor.stream,
           tile * size)(
        reinterpret_cast<Unit*>(job.records.start), static_cast<std::uint32_t>(job.count),
        static_cast<unsigned>(size / sizeof(Unit)), tile, packing, plan_clusters(job, digits),
        reinterpret_cast<Unit*>(words.extra()), words.data());
  });
}

}  // namespace

void radix_sort(DeviceExecutor& executor, const SortJob& job) {
  const auto sort = [&](const Ranges& ranges, const std::vector<Digit>& digits, bool certain) {
    PackedKeys words(executor, job, digits, certain, job.bytes());
    Keys in_copy = job.keys;
    for (Key& key : in_copy.key) key.items = words.extra();
    for (const Digit& digit : digits) {
      const Packing packing = words.packing(in_copy, ranges, digit);
      if (&digit == &digits.front()) {
        copy_and_pack(executor, job, digits, packing, words);
      } else {
        words.pack(packing, false);
      }
      words.sort(digit);
    }
    if (!certain && executor.flag_is_raised()) return false;
    gather(executor, words.data(), words.mask(), job.count, {words.extra(), job.records.size},
           job.records);
    return true;
  };
  sort_by_digits(executor, job, sort);
}

}  // namespace triarch::impl
