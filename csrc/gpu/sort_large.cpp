// Copies the records aside, radix-sorts words that hold a digit above a position in that copy, and
// gathers the records back.
//
// A gather from random positions runs at a third of the memory's speed. So the copy is clustered:
// within each tile, records with the same leading key bits are put side by side. They end up in the
// same part of the output, which is gathered at about one time, so each cache line is fetched once.
#include "gpu/measure.hpp"
#include "gpu/move_records.hpp"
#include "gpu/sorts.hpp"

namespace triarch::impl {
namespace {

constexpr unsigned block = 256;
constexpr int depth = 4;
constexpr unsigned max_tile = block * depth;
constexpr unsigned max_clusters = 128;
constexpr std::size_t max_tile_bytes = 40 << 10;
constexpr std::size_t max_clustered_size = 128;  // a longer record fills its cache lines alone

struct Packing {
  Keys keys;
  Ranges ranges;
  Digit digit;
  int index_bits;
  int* out_of_range;
};

// A record's cluster is its most significant digit, scaled to the number of clusters.
struct Clustering {
  Digit digit;
  bool same_digit;  // as the one being packed
  int shift;
  unsigned scale;  // in units of 2^-24

  __device__ unsigned of(Code value) const {
    return min((static_cast<unsigned>(value >> shift) * scale) >> 24, max_clusters - 1);
  }
};

template <class Unit>
__global__ void __launch_bounds__(block)
    pack_and_cluster(const Unit* __restrict__ records, std::uint32_t count, unsigned units,
                     unsigned tile, Packing packing, Clustering clustering, Unit* __restrict__ copy,
                     Code* __restrict__ words) {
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
  Code digits[depth], leading[depth];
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
      size, units, threadIdx.x, block, [&](unsigned r) { return copy + r * units; },
      [&](unsigned r) { return staged + source[r] * units; });
}

// Replaces the digit in each word; if `fresh`, the words hold no position yet.
__global__ void __launch_bounds__(block)
    pack(const Byte* __restrict__ copy, std::uint32_t count, std::size_t record_size,
         Packing packing, bool fresh, Code* __restrict__ words) {
  const std::size_t first = std::size_t{blockIdx.x} * max_tile + threadIdx.x;
  if (first >= count) return;
  Code position[depth], digits[depth];
  const Byte* mine[depth];
  TRIARCH_UNROLL
  for (int j = 0; j < depth; ++j) {
    const std::size_t i = first + j * block < count ? first + j * block : first;
    position[j] = fresh ? i : words[i] & ((Code{1} << packing.index_bits) - 1);
    mine[j] = copy + position[j] * record_size;
  }
  if (!load_digits(packing.keys, packing.ranges, packing.digit, mine, digits)) {
    *packing.out_of_range = 1;
  }
  TRIARCH_UNROLL
  for (int j = 0; j < depth; ++j) {
    const std::size_t i = first + j * block;
    if (i < count) words[i] = digits[j] << packing.index_bits | position[j];
  }
}

template <class Unit>
__global__ void __launch_bounds__(block)
    gather(const Unit* __restrict__ copy, const Code* __restrict__ words, std::uint32_t mask,
           std::uint32_t count, unsigned units, unsigned per_block, Unit* __restrict__ records) {
  const std::uint32_t start = blockIdx.x * per_block;
  words += start;
  records += std::size_t{start} * units;
  move_records<Unit>(
      min(per_block, count - start), units, threadIdx.x, block,
      [&](unsigned r) { return records + r * units; },
      [&](unsigned r) {
        return copy + std::size_t{static_cast<std::uint32_t>(words[r]) & mask} * units;
      });
}

Clustering plan_clusters(const SortJob& job, const std::vector<Digit>& digits) {
  // Enough that the part of the output being gathered stays in the cache, and no more: fewer
  // clusters are longer.
  constexpr std::size_t part_bytes = 4 << 20;
  const Code clusters = std::clamp<std::size_t>(job.bytes() / part_bytes, 1, max_clusters);
  const Digit& leading = digits.back();
  const int shift = std::max(0, leading.bits - 12);
  const Code values = ((leading.values - 1) >> shift) + 1;
  return {leading, digits.size() == 1, shift, static_cast<unsigned>((clusters << 24) / values)};
}

template <class Unit>
bool sort_by_digits(const SortJob& job, const Ranges& ranges, const std::vector<Digit>& digits,
                    bool trusted, DeviceWorkspace& workspace, Stream stream) {
  const auto count = static_cast<std::uint32_t>(job.count);
  const auto units = static_cast<unsigned>(job.record_size / sizeof(Unit));
  const int index_bits = job.index_bits();

  // Not null, or rocPRIM would ask for room for a second array of its own.
  Code placeholders[2] = {};
  Code *words = &placeholders[0], *spare = &placeholders[1];
  std::size_t temporary_bytes = 0;
  for (const Digit& digit : digits) {
    std::size_t bytes = 0;
    radix_sort(nullptr, bytes, words, spare, count, index_bits, index_bits + digit.bits, stream);
    temporary_bytes = std::max(temporary_bytes, bytes);
  }
  Layout layout;
  layout.add(job.bytes());
  const std::size_t words_at = layout.add(count * sizeof(Code));
  const std::size_t spare_at = layout.add(count * sizeof(Code));
  const std::size_t temporary_at = layout.add(temporary_bytes);
  Byte* const scratch = workspace.reserve(layout.size(), stream);
  words = reinterpret_cast<Code*>(scratch + words_at);
  spare = reinterpret_cast<Code*>(scratch + spare_at);
  Unit* const copy = reinterpret_cast<Unit*>(scratch);
  Unit* const records = reinterpret_cast<Unit*>(job.records);

  int& out_of_range = workspace.report().out_of_range;
  out_of_range = 0;
  for (const Digit& digit : digits) {
    const Packing packing{job.keys, ranges, digit, index_bits, &out_of_range};
    const bool fresh = &digit == &digits.front();
    if (fresh && job.record_size <= max_clustered_size) {
      const auto tile = static_cast<unsigned>(
          std::min<std::size_t>(max_tile, max_tile_bytes / job.record_size / block * block));
      launch(pack_and_cluster<Unit>, blocks_for(count, tile), block, stream,
             tile * job.record_size)(records, count, units, tile, packing,
                                     plan_clusters(job, digits), copy, words);
    } else {
      if (fresh) {
        check(TRIARCH_GPU(MemcpyAsync)(copy, records, job.bytes(), TRIARCH_GPU(MemcpyDefault),
                                       stream));
      }
      launch(pack, blocks_for(count, max_tile), block, stream)(scratch, count, job.record_size,
                                                               packing, fresh, words);
    }
    std::size_t bytes = temporary_bytes;
    radix_sort(scratch + temporary_at, bytes, words, spare, count, index_bits,
               index_bits + digit.bits, stream);
  }
  if (!trusted) {
    check(TRIARCH_GPU(StreamSynchronize)(stream));
    if (out_of_range) return false;
  }
  const unsigned per_block = std::max(1u, block * move_depth<Unit> / units);
  launch(gather<Unit>, blocks_for(count, per_block), block, stream)(
      copy, words, static_cast<std::uint32_t>((Code{1} << index_bits) - 1), count, units, per_block,
      records);
  return true;
}

}  // namespace

void sort_large(const SortJob& job, DeviceWorkspace& workspace, Stream stream) {
  bool measured = false;
  const auto measure_keys = [&] {
    measured = true;
    return measure(job, workspace, stream);
  };
  const auto sort = [&](const Ranges& ranges, const std::vector<Digit>& digits) {
    return with_unit(job, [&](auto unit) {
      return sort_by_digits<decltype(unit)>(job, ranges, digits, measured, workspace, stream);
    });
  };
  // The top bit stays unused: rocPRIM's mask overflows for a range that ends at bit 64.
  sort_by_ranges(job, 63 - job.index_bits(), measure_keys, sort);
}

}  // namespace triarch::impl
