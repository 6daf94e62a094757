// The radix sort that moves whole items in each pass. A tile is loaded into shared memory, and each
// bin's items are written side by side, so that no access to global memory is a random one.
#include "backends/cuda_hip/radix_sort/encoder.hpp"
#include "backends/cuda_hip/radix_sort/tile_partition.hpp"

namespace triarch::impl {
namespace {

using Policy = policy::RecordPass;

// Digits that an earlier kernel has stored.
struct StoredDigits {
  const std::uint8_t* digits;

  template <unsigned N>
  __device__ void load(const Byte*, unsigned start, const unsigned (&items)[N],
                       unsigned* to) const {
    TRIARCH_UNROLL
    for (unsigned i = 0; i < N; ++i) to[i] = digits[start + items[i]];
  }
};

// Digits of the keys, which are read from the tile of the first column.
struct DigitsOfKeys {
  Keys keys;
  Digit word;
  unsigned shift, mask;
  Encoder<std::uint32_t> encoders[max_keys];  // for the commonest keys: aligned ones of 4 bytes

  template <unsigned N>
  __device__ void load(const Byte* tile, unsigned, const unsigned (&items)[N], unsigned* to) const {
    const Byte* records[N];
    TRIARCH_UNROLL
    for (unsigned i = 0; i < N; ++i) {
      records[i] = tile + items[i] * static_cast<unsigned>(keys.key[0].stride), to[i] = 0;
    }
    _Pragma("unroll 1") for (int k = 0; k < keys.count; ++k) {
      const Key& key = keys.key[k];
      const Term& term = word.term[k];
      if (key.size == 4 && key.aligned) {
        // The keys are within their ranges, and one word holds all their bits.
        const auto weight = static_cast<unsigned>(term.weight);
        TRIARCH_UNROLL
        for (unsigned i = 0; i < N; ++i) {
          const unsigned bits = *reinterpret_cast<const unsigned*>(key.in(records[i]));
          to[i] += ((encoders[k](bits) & encoders[k].compared) >> term.shift) * weight;
        }
        continue;
      }
      EncodedKey codes[N];
      load_codes(key, records, codes);
      TRIARCH_UNROLL
      for (unsigned i = 0; i < N; ++i) to[i] += static_cast<unsigned>(term.of(codes[i]));
    }
    TRIARCH_UNROLL
    for (unsigned i = 0; i < N; ++i) to[i] = to[i] >> shift & mask;
  }
};

struct TileShape {
  static constexpr unsigned threads = Policy::threads;
  unsigned rounds;

  TRIARCH_INLINE unsigned items() const { return threads * rounds; }

  // Returns the bytes before the columns. They hold the counters, then each rank's digit and item.
  TRIARCH_INLINE unsigned head_bytes() const {
    const unsigned counters = TilePartition::local_bytes(threads), routes = 4 * items();
    return counters > routes ? counters : routes;
  }

  std::size_t local_bytes(const Payload& payload) const {
    std::size_t bytes = cache_line + head_bytes();
    for (int c = 0; c < payload.count; ++c) bytes += payload.column[c].tile_bytes(items());
    return bytes;
  }
};

template <class Digits>
struct RecordPass {
  Payload payload;
  unsigned count;
  TileShape shape;
  Digits digits;
  unsigned* positions;
  PassState state;
  unsigned ahead;  // a block prefetches the tile that starts this many items after its own
};

template <class Digits>
__global__ void TRIARCH_SHARED_PROCESSOR(Policy::threads, Policy::blocks_per_processor)
    partition_tiles_of_records(const RecordPass<Digits> given) {
  const RecordPass<Digits>& job = reread(given);
  constexpr unsigned depth = Policy::most_items_per_thread, batch = 4;
  Bytes16* const local_memory = shared_memory_on_a_line();
  __shared__ unsigned offsets[radix_bins];
  TilePartition partition(job.state, local_memory, job.count);
  const unsigned tile = job.shape.items(), rounds = job.shape.rounds, start = partition.tile * tile;
  const unsigned size = min(tile, job.count - start), first = partition.first_item(rounds);
  // Calls f(column, memory) for each column, and its part of the shared memory.
  const auto for_columns = [&](const auto& f) {
    Bytes16* memory = local_memory + job.shape.head_bytes() / 16;
    _Pragma("unroll 1") for (int c = 0; c < job.payload.count; ++c) {
      f(job.payload.column[c], memory);
      memory += job.payload.column[c].tile_bytes(tile) / 16;
    }
  };
  const auto tile_in = [&](const Column& column, const Bytes16* memory) {
    return reinterpret_cast<const Byte*>(memory) + column.tile_offset(column.source, start);
  };
  for_columns([&](const Column& column, Bytes16* memory) {
    column.load_tile(column.source, start, size, memory);
  });
  if (job.count - start >= job.ahead + tile) {
    for_columns([&](const Column& column, const Bytes16*) {
      column.prefetch_tile(column.source, start + job.ahead, tile);
    });
  }
  constexpr bool reads_keys = std::is_same_v<Digits, DigitsOfKeys>;
  if (reads_keys) Column::finish_loading_tiles();

  const Byte* const keys =
      tile_in(job.payload.column[0], local_memory + job.shape.head_bytes() / 16);
  unsigned ranks[depth] = {};
  TRIARCH_UNROLL
  for (unsigned done = 0; done < depth; done += batch) {
    if (done >= rounds) continue;
    unsigned items[batch];
    TRIARCH_UNROLL
    for (unsigned i = 0; i < batch; ++i) items[i] = min(first + (done + i) * lane_group, size - 1);
    job.digits.load(keys, start, items, ranks + done);
  }
  if (size < tile) {
    TRIARCH_UNROLL
    for (unsigned i = 0; i < depth; ++i) {
      if (first + i * lane_group >= size) ranks[i] = radix_bins - 1;
    }
  }
  partition.rank(ranks, rounds);

  auto* routes = reinterpret_cast<unsigned*>(local_memory);  // digit << 16 | item
  TRIARCH_UNROLL
  for (unsigned i = 0; i < depth; ++i) {
    if (i >= rounds) continue;
    routes[ranks[i] & 0xffff] = (ranks[i] & ~0xffffu) | (first + i * lane_group);
  }
  partition.look_back(offsets);
  Column::finish_loading_tiles();

  const auto route = [&](unsigned rank) {
    const unsigned both = routes[rank];
    return Route{offsets[both >> 16] + rank, both & 0xffff};
  };
  for_columns([&](const Column& column, const Bytes16* memory) {
    column.store_tile(column.target, size, tile_in(column, memory), route);
  });
  if (!job.positions) return;
  _Pragma("unroll 4") for (unsigned rank = threadIdx.x; rank < size; rank += blockDim.x) {
    const Route to = route(rank);
    job.positions[to.position] = start + to.item;
  }
}

// Returns the longest tile that fits, if possible with several blocks to a processor, or a shape of
// 0 rounds if none fits. A tile has at least two rounds, to keep a launch below HIP's limit of 2^32
// threads.
TileShape shape_for(const DeviceExecutor& executor, const Payload& payload, std::size_t count) {
  for (const unsigned blocks : {Policy::blocks_per_processor, 1u}) {
    // The runtime and the kernel's own variables take about 2 KB of each block's share.
    const std::size_t limit = executor.local_limit() / blocks - 2048;
    TileShape shape{Policy::most_items_per_thread};
    while (shape.rounds && shape.local_bytes(payload) > limit) --shape.rounds;
    if (shape.rounds < (blocks > 1 ? Policy::least_items_per_thread : 2)) continue;
    // A small input gets shorter tiles, so that every processor has some.
    const std::size_t even = blocks_for(count, blocks * executor.processors() * shape.threads);
    return {static_cast<unsigned>(std::clamp<std::size_t>(even, 2, shape.rounds))};
  }
  return {};
}

template <class Digits>
void start_pass(DeviceExecutor& executor, const Payload& payload, std::size_t count,
                const Digits& digits, unsigned* positions, const PassState& state) {
  const TileShape shape = shape_for(executor, payload, count);
  executor.with_local(partition_tiles_of_records<Digits>, blocks_for(count, shape.items()),
                      shape.threads, shape.local_bytes(payload))(
      {payload, static_cast<unsigned>(count), shape, digits, positions, state,
       static_cast<unsigned>(executor.processors()) * shape.items()});
}

}  // namespace

bool can_move_in_passes(const DeviceExecutor& executor, const Payload& payload, std::size_t count) {
  return count <= Payload::most_items && payload.item_bytes() <= radix_bins &&
         shape_for(executor, payload, count).rounds;
}

std::size_t tiles_of_records(const DeviceExecutor& executor, const Payload& payload,
                             std::size_t count) {
  return blocks_for(count, shape_for(executor, payload, count).items());
}

void partition_records(DeviceExecutor& executor, const Payload& payload, std::size_t count,
                       const std::uint8_t* digits, unsigned* positions, const PassState& state) {
  start_pass(executor, payload, count, StoredDigits{digits}, positions, state);
}

bool radix_sort_records(DeviceExecutor& executor, const Sorting& job, const Ranges& ranges,
                        bool certain) {
  const Digit word = plan_digits(ranges, job.keys.count, word_bits).front();
  const PassBits bits = PassBits::of(word.bits, passes_for(word.bits));
  Payload payload = *payload_of(job);
  const PassStates states = in_scratch(executor, [&](ScratchArrays& arrays) {
    if (job.is_in_place() || bits.passes > 1) take_copies(arrays, payload, job.count);
    return PassStates(arrays, bits.passes, tiles_of_records(executor, payload, job.count));
  });

  // The passes alternate between the copies and the targets, and end in the targets. So an odd
  // number of them in place starts from a copy.
  const bool starts_from_copy = job.is_in_place() && bits.passes % 2;
  states.clear(executor);
  pack_keys(executor, job.count,
            {job.keys, ranges, word, bits, states.histograms(),
             certain ? nullptr : executor.lowered_flag(), nullptr, nullptr,
             starts_from_copy ? payload : Payload{}});
  if (!certain && executor.flag_is_raised()) return false;

  // The passes read the keys from the first column's tile, which has no gaps and keeps its
  // alignment.
  DigitsOfKeys digits{job.keys, word, 0, bits.mask(), {}};
  for (int k = 0; k < job.keys.count; ++k) {
    Key& key = digits.keys.key[k];
    digits.encoders[k] = Encoder<std::uint32_t>::of(key, word.term[k].least);
    key.stride = payload.column[0].size;
    key.aligned = (payload.column[0].unit_size | key.offset) % key.size == 0;
  }
  for (unsigned p = 0; p < bits.passes; ++p) {
    Payload pass = payload;
    const bool writes_targets = (bits.passes - p) % 2;
    for (Column& column : pass.column) {
      if (p || starts_from_copy) column.source = writes_targets ? column.copy : column.target;
      if (!writes_targets) column.target = column.copy;
    }
    digits.shift = bits.shift(p);
    start_pass(executor, pass, job.count, digits, nullptr, states.of(p));
  }
  return true;
}

}  // namespace triarch::impl
