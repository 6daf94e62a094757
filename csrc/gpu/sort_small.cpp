// A radix sort needs ten launches and the keys' ranges on the host. Below some 80,000 records that
// is most of its time, so these are sorted in tiles, and each then finds its place by searching
// all the other tiles.
#include "gpu/move_records.hpp"
#include "gpu/sorts.hpp"

namespace triarch::impl {
namespace {

constexpr unsigned tile = 1024;
constexpr unsigned placed_per_block = 64;
constexpr unsigned searchers = 4;  // threads that share the tiles for one record
constexpr int searches = 4;        // that a thread interleaves, to hide their latency

// How many of the `size` (a power of two) sorted codes go before `code`.
__device__ unsigned count_before(const Code* codes, unsigned size, Code code, bool ties_too) {
  const auto before = [&](Code other) { return other < code || (ties_too && other == code); };
  unsigned count = 0;
  for (unsigned step = size / 2; step; step /= 2)
    count += before(codes[count + step - 1]) ? step : 0;
  return count + before(codes[count]);
}

// Writes each tile's codes and records in order. The last tile is padded with the greatest code.
template <class Unit>
__global__ void __launch_bounds__(tile)
    sort_tiles(const Unit* __restrict__ records, unsigned count, unsigned units, Keys keys,
               Code* __restrict__ sorted_codes, Unit* __restrict__ sorted_records) {
  __shared__ Code codes[2][tile];
  __shared__ std::uint16_t source[tile];
  const unsigned start = blockIdx.x * tile, size = min(tile, count - start);
  records += std::size_t{start} * units;
  sorted_records += std::size_t{start} * units;

  Code code = ~Code{0};
  if (threadIdx.x < size) {
    const auto* record = reinterpret_cast<const Byte*>(records + threadIdx.x * units);
    code = load_code(keys.key[0], record);
    TRIARCH_UNROLL
    for (int k = 1; k < max_keys; ++k) {
      if (k < keys.count) code = code << 8 * keys.key[k].size | load_code(keys.key[k], record);
    }
  }
  // A thread keeps its record, and follows its place through merges of ever longer runs.
  unsigned place = threadIdx.x;
  TRIARCH_UNROLL
  for (unsigned run = 1, side = 0; run < tile; run *= 2, side ^= 1) {
    codes[side][place] = code;
    __syncthreads();
    const unsigned other = (place ^ run) & ~(run - 1);
    place = (place & ~run) + count_before(codes[side] + other, run, code, place & run);
  }
  sorted_codes[start + place] = code;
  source[place] = static_cast<std::uint16_t>(threadIdx.x);
  __syncthreads();
  move_records<Unit>(
      size, units, threadIdx.x, tile, [&](unsigned r) { return sorted_records + r * units; },
      [&](unsigned r) { return records + source[r] * units; });
}

template <class Unit>
__global__ void __launch_bounds__(placed_per_block* searchers)
    merge_tiles(const Code* __restrict__ codes, const Unit* __restrict__ sorted_records,
                unsigned count, unsigned units, Unit* __restrict__ records) {
  __shared__ unsigned ahead[searchers][placed_per_block];
  const unsigned start = blockIdx.x * placed_per_block;
  const unsigned own_tile = start / tile, tiles = (count + tile - 1) / tile;
  const Code code = codes[start + threadIdx.x];

  unsigned sum = 0;
  for (unsigned first = threadIdx.y; first < tiles; first += searchers * searches) {
    // Ties go first in earlier tiles, so there the search is for the next code up.
    unsigned at[searches];
    Code bound[searches];
    TRIARCH_UNROLL
    for (int s = 0; s < searches; ++s) {
      const unsigned other = min(first + s * searchers, tiles - 1);
      at[s] = other * tile;
      bound[s] = code + (other < own_tile);
    }
    TRIARCH_UNROLL
    for (unsigned step = tile / 2; step; step /= 2) {
      TRIARCH_UNROLL
      for (int s = 0; s < searches; ++s) at[s] += codes[at[s] + step - 1] < bound[s] ? step : 0;
    }
    TRIARCH_UNROLL
    for (int s = 0; s < searches; ++s) {
      const unsigned other = first + s * searchers;
      const bool wrapped = bound[s] < code;
      const unsigned found = wrapped ? tile : at[s] % tile + (codes[at[s]] < bound[s]);
      if (other < tiles && other != own_tile) sum += found;
    }
  }
  ahead[threadIdx.y][threadIdx.x] = sum;
  __syncthreads();

  const auto place = [&](unsigned r) {
    std::size_t before = start % tile + r;
    TRIARCH_UNROLL
    for (unsigned s = 0; s < searchers; ++s) before += ahead[s][r];
    return records + before * units;
  };
  move_records<Unit>(min(placed_per_block, count - start), units,
                     threadIdx.y * placed_per_block + threadIdx.x, placed_per_block * searchers,
                     place, [&](unsigned r) { return sorted_records + (start + r) * units; });
}

}  // namespace

bool is_small(const SortJob& job) {
  int key_bytes = 0;
  for (int k = 0; k < job.keys.count; ++k) key_bytes += job.keys.key[k].size;
  return job.count <= 80 * tile && key_bytes <= 8 && job.record_size <= 256;
}

void sort_small(const SortJob& job, DeviceWorkspace& workspace, Stream stream) {
  const auto count = static_cast<unsigned>(job.count);
  const std::size_t tiles = blocks_for(count, tile);
  Layout layout;
  layout.add(tiles * tile * sizeof(Code));
  const std::size_t records_at = layout.add(job.bytes());
  Byte* const scratch = workspace.reserve(layout.size(), stream);
  Code* const codes = reinterpret_cast<Code*>(scratch);

  with_unit(job, [&](auto unit) {
    using Unit = decltype(unit);
    const auto units = static_cast<unsigned>(job.record_size / sizeof(Unit));
    Unit* const records = reinterpret_cast<Unit*>(job.records);
    Unit* const sorted = reinterpret_cast<Unit*>(scratch + records_at);
    launch(sort_tiles<Unit>, tiles, tile, stream)(records, count, units, job.keys, codes, sorted);
    launch(merge_tiles<Unit>, blocks_for(count, placed_per_block), {placed_per_block, searchers},
           stream)(codes, sorted, count, units, records);
  });
}

}  // namespace triarch::impl
