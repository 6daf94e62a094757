// A radix sort needs ten launches and the keys' ranges on the host. Below some 80,000 records that
// is most of its time, so these are sorted in tiles, and each then finds its place by searching
// all the other tiles.
#include "backends/cuda_hip/move_records.hpp"
#include "backends/cuda_hip/sorts.hpp"

namespace triarch::impl {
namespace {

constexpr unsigned tile = 1024;
constexpr unsigned placed_per_block = 64;
constexpr unsigned searchers = 4;  // threads that share the tiles for one record
constexpr int searches = 4;        // that a thread interleaves, to hide their latency

// How many of the `size` (a power of two) sorted codes go before `code`.
__device__ unsigned count_before(const EncodedKey* codes, unsigned size, EncodedKey code,
                                 bool ties_too) {
  const auto before = [&](EncodedKey other) { return other < code || (ties_too && other == code); };
  unsigned count = 0;
  for (unsigned step = size / 2; step; step /= 2)
    count += before(codes[count + step - 1]) ? step : 0;
  return count + before(codes[count]);
}

// What travels with the keys: stage() puts a tile's items in their order, and place() puts some of
// those where they belong in the end.
template <class Unit>
struct WholeRecords {
  Unit* records;
  Unit* staged;
  unsigned units;

  __device__ void stage(unsigned start, unsigned size, const std::uint16_t* source) const {
    move_records<Unit>(
        size, units, threadIdx.x, tile, [&](unsigned r) { return staged + (start + r) * units; },
        [&](unsigned r) { return records + (start + source[r]) * units; });
  }

  template <class Where>
  __device__ void place(unsigned start, unsigned size, const Where& where) const {
    move_records<Unit>(
        size, units, threadIdx.y * placed_per_block + threadIdx.x, placed_per_block * searchers,
        [&](unsigned r) { return records + where(r) * units; },
        [&](unsigned r) { return staged + (start + r) * units; });
  }
};

struct PositionsOnly {
  Positions order;
  std::uint32_t* staged;

  __device__ void stage(unsigned start, unsigned size, const std::uint16_t* source) const {
    if (threadIdx.x < size) staged[start + threadIdx.x] = start + source[threadIdx.x];
  }

  template <class Where>
  __device__ void place(unsigned start, unsigned size, const Where& where) const {
    const unsigned r = threadIdx.x;
    if (threadIdx.y == 0 && r < size) order.set(where(r), staged[start + r]);
  }
};

// Writes each tile's codes and cargo in order. The last tile is padded with the greatest code.
template <class Cargo>
__global__ void __launch_bounds__(tile)
    sort_tiles(unsigned count, Keys keys, EncodedKey* __restrict__ sorted_codes, Cargo cargo) {
  __shared__ EncodedKey codes[2][tile];
  __shared__ std::uint16_t source[tile];
  const unsigned start = blockIdx.x * tile, size = min(tile, count - start);

  EncodedKey code = ~EncodedKey{0};
  if (threadIdx.x < size) {
    const unsigned item = start + threadIdx.x;
    code = load_code(keys.key[0], item);
    TRIARCH_UNROLL
    for (int k = 1; k < max_keys; ++k) {
      if (k < keys.count) code = code << 8 * keys.key[k].size | load_code(keys.key[k], item);
    }
  }
  // A thread keeps its item, and follows its place through merges of ever longer runs.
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
  cargo.stage(start, size, source);
}

template <class Cargo>
__global__ void __launch_bounds__(placed_per_block* searchers)
    merge_tiles(const EncodedKey* __restrict__ codes, unsigned count, Cargo cargo) {
  __shared__ unsigned ahead[searchers][placed_per_block];
  const unsigned start = blockIdx.x * placed_per_block;
  const unsigned own_tile = start / tile, tiles = (count + tile - 1) / tile;
  const EncodedKey code = codes[start + threadIdx.x];

  unsigned sum = 0;
  for (unsigned first = threadIdx.y; first < tiles; first += searchers * searches) {
    // Ties go first in earlier tiles, so there the search is for the next code up.
    unsigned at[searches];
    EncodedKey bound[searches];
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

  cargo.place(start, min(placed_per_block, count - start), [&](unsigned r) {
    unsigned before = start % tile + r;
    TRIARCH_UNROLL
    for (unsigned s = 0; s < searchers; ++s) before += ahead[s][r];
    return before;
  });
}

// The codes come first in the scratch memory, and then the staged cargo.
std::size_t code_bytes(const Ordering& job) {
  return blocks_for(job.count, tile) * tile * sizeof(EncodedKey);
}

template <class Cargo>
void sort_with(const Cargo& cargo, const Ordering& job, Byte* scratch, Stream stream) {
  const auto count = static_cast<unsigned>(job.count);
  EncodedKey* const codes = reinterpret_cast<EncodedKey*>(scratch);
  launch(sort_tiles<Cargo>, blocks_for(count, tile), tile, stream)(count, job.keys, codes, cargo);
  launch(merge_tiles<Cargo>, blocks_for(count, placed_per_block), {placed_per_block, searchers},
         stream)(codes, count, cargo);
}

}  // namespace

bool is_small(const Ordering& job) {
  int key_bytes = 0;
  for (int k = 0; k < job.keys.count; ++k) key_bytes += job.keys.key[k].size;
  return job.count <= 80 * tile && key_bytes <= 8;
}

void sort_small(DeviceExecutor& executor, const SortJob& job) {
  Byte* const scratch = executor.scratch(code_bytes(job) + job.bytes());
  with_unit(job.records, [&](auto unit) {
    using Unit = decltype(unit);
    const WholeRecords<Unit> cargo{reinterpret_cast<Unit*>(job.records.start),
                                   reinterpret_cast<Unit*>(scratch + code_bytes(job)),
                                   static_cast<unsigned>(job.records.size / sizeof(Unit))};
    sort_with(cargo, job, scratch, executor.stream);
  });
}

std::size_t small_argsort_bytes(const Ordering& job) {
  return code_bytes(job) + job.count * sizeof(std::uint32_t);
}

void argsort_small(DeviceExecutor& executor, const ArgsortJob& job, Byte* scratch) {
  auto* const staged = reinterpret_cast<std::uint32_t*>(scratch + code_bytes(job));
  sort_with(PositionsOnly{job.order, staged}, job, scratch, executor.stream);
}

}  // namespace triarch::impl
