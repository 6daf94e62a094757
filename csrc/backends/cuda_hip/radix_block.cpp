// The radix sort of one block, which keeps its items in registers between the passes. It needs only
// one launch and no scratch memory, as launches and allocation are most of a small sort's time.
#include "backends/cuda_hip/radix_sort/tile_partition.hpp"

namespace triarch::impl {
namespace {

using Policy = policy::BlockSort;
constexpr unsigned threads = Policy::threads, depth = Policy::most_items_per_thread;

struct BlockSort {
  Key key;
  unsigned count, passes, mask;
  Move moves[2];
  int move_count;
  Positions order;
};

template <class F>
__device__ void with_number(std::size_t size, const F& f) {
  switch (size) {
    case 1: return f(std::uint8_t{});
    case 2: return f(std::uint16_t{});
    case 4: return f(std::uint32_t{});
    default: return f(std::uint64_t{});
  }
}

__global__ void __launch_bounds__(threads) sort_in_one_block(const BlockSort given) {
  static_assert(depth * 6 >= radix_bins * sizeof(unsigned) / lane_group);
  // This memory first holds the counters, and then each rank's code and position.
  __shared__ Bytes16 memory[threads * depth * 6 / 16];
  auto* const staged_codes = reinterpret_cast<unsigned*>(memory);
  auto* const staged_positions = reinterpret_cast<std::uint16_t*>(staged_codes + threads * depth);
  const unsigned count = given.count, rounds = (count + threads - 1) / threads;
  const unsigned first = TilePartition::first_item(rounds);
  // Calls f(i, rank) for this thread's items.
  const auto for_own = [&](const auto& f) {
    TRIARCH_UNROLL
    for (unsigned i = 0; i < depth; ++i) {
      if (i < rounds) f(i, first + i * lane_group);
    }
  };

  // Items past the end repeat the last one's position, and get the greatest code.
  unsigned codes[depth], positions[depth];
  TRIARCH_UNROLL
  for (unsigned i = 0; i < depth; ++i) positions[i] = min(first + i * lane_group, count - 1);
  EncodedKey wide[depth];
  load_codes(given.key, positions, wide);
  TRIARCH_UNROLL
  for (unsigned i = 0; i < depth; ++i) {
    codes[i] = first + i * lane_group < count ? static_cast<unsigned>(wide[i]) & given.mask : ~0u;
  }

  _Pragma("unroll 1") for (unsigned pass = 0; pass < given.passes; ++pass) {
    TilePartition partition(memory);
    unsigned ranks[depth];
    TRIARCH_UNROLL
    for (unsigned i = 0; i < depth; ++i)
      ranks[i] = codes[i] >> pass * radix_bits & (radix_bins - 1);
    partition.rank(ranks, rounds);
    for_own([&](unsigned i, unsigned) {
      staged_codes[ranks[i] & 0xffff] = codes[i];
      staged_positions[ranks[i] & 0xffff] = static_cast<std::uint16_t>(positions[i]);
    });
    __syncthreads();
    for_own([&](unsigned i, unsigned rank) {
      codes[i] = staged_codes[rank], positions[i] = staged_positions[rank];
    });
    __syncthreads();
  }

  const BlockSort& job = reread(given);
  const unsigned end = min(count, first + rounds * lane_group);
  const auto for_real = [&](const auto& f) {
    TRIARCH_UNROLL
    for (unsigned i = 0; i < depth; ++i) {
      if (first + i * lane_group < end) f(i, first + i * lane_group);
    }
  };
  if (job.order.start) {
    for_real([&](unsigned i, unsigned rank) { job.order.set(rank, positions[i]); });
  }
  _Pragma("unroll 1") for (int m = 0; m < job.move_count; ++m) {
    const Move& move = job.moves[m];
    with_number(move.from.size, [&](auto number) {
      using Number = decltype(number);
      Number items[depth];
      TRIARCH_UNROLL
      for (unsigned i = 0; i < depth; ++i) {
        items[i] = *reinterpret_cast<const Number*>(move.from.at(positions[i]));
      }
      __syncthreads();
      for_real([&](unsigned i, unsigned rank) {
        *reinterpret_cast<Number*>(move.to.at(rank)) = items[i];
      });
    });
  }
}

}  // namespace

bool fits_one_block(const Sorting& job) {
  const auto is_number = [](const Move& move) {
    const std::size_t size = move.from.size;
    return size <= 8 && move.from.unit_size() == size && move.to.unit_size() == size;
  };
  return job.count <= threads * depth && job.keys.count == 1 &&
         job.keys.key[0].bits() <= word_bits &&
         std::all_of(job.moves.begin(), job.moves.end(), is_number);
}

void radix_sort_in_one_block(DeviceExecutor& executor, const Sorting& job) {
  const Key& key = job.keys.key[0];
  BlockSort sort{key,
                 static_cast<unsigned>(job.count),
                 passes_for(key.bits()),
                 ~0u >> (word_bits - key.bits()),
                 {},
                 static_cast<int>(job.moves.size()),
                 job.order};
  std::copy(job.moves.begin(), job.moves.end(), sort.moves);
  launch(sort_in_one_block, 1, threads, executor.stream)(sort);
}

}  // namespace triarch::impl
