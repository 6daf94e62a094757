#include "backends/cuda_hip/sample_sort.hpp"

#include "backends/cuda_hip/sample_sort/finish.hpp"
#include "backends/cuda_hip/sample_sort/tile_merge.hpp"

#include <atomic>
#include <random>

namespace triarch::impl {
namespace {

// Hands out arrays of the scratch memory, or only adds up their sizes.
class Arrays {
 public:
  explicit Arrays(Byte* scratch) : scratch_(scratch) {}

  template <class T>
  T* take(std::size_t count) {
    const std::size_t offset = layout_.add(count * sizeof(T));
    return scratch_ ? reinterpret_cast<T*>(scratch_ + offset) : nullptr;
  }

  void take_copies(Load& load) {
    for (int c = 0; c < load.cargo.count; ++c) {
      Column& column = load.cargo.column[c];
      column.copy.start = take<Byte>(std::size_t{load.count} * column.size());
    }
  }

  void take_tiles(TileMerge& job, int words, bool with_origins) {
    const std::size_t padded = blocks_for(job.count, job.tile) * job.tile;
    job.sorted = take<EncodedKey>(padded * words);
    if (with_origins) job.origins = take<std::uint16_t>(padded);
  }

  std::size_t bytes() const { return layout_.size(); }

 private:
  Byte* scratch_;
  Layout layout_;
};

template <class F>
void with_words(const Load& load, const F& f) {
  switch (load.key_words()) {
    case 1: return f(std::integral_constant<int, 1>());
    case 2: return f(std::integral_constant<int, 2>());
    default: return f(std::integral_constant<int, 4>());
  }
}

unsigned merge_tile(unsigned count) {
  return count <= 8192 ? 256 : count <= 16384 ? 512 : 1024;
}

void start(const Load& load, TileMerge job, Stream stream) {
  with_words(load, [&](auto constant) {
    constexpr int words = decltype(constant)::value;
    const auto merge = [&](unsigned span) {
      const unsigned searchers = std::clamp(span / job.tile / 4, 2u, 8u);
      launch(merge_tiles<words>, blocks_for(job.count, TileMerge::placed),
             TileMerge::placed * searchers, stream)(job);
    };
    launch(sort_tiles<words>, blocks_for(job.count, job.tile), job.tile, stream)(load.keys, job);
    if (job.groups.size) {
      merge(job.groups.size);
      job.tile = job.groups.size, job.sorted = job.groups.sorted, job.origins = job.groups.origins;
      job.groups = {};
    }
    merge(job.count);
  });
}

Finish finish_for(const Load& load, const Partition& partition, unsigned capacity) {
  Finish finish{partition, load.keys, 0, capacity};
  for (int k = 0; k < load.keys.count; ++k) {
    Key& key = finish.keys.key[k];
    for (int c = 0; c < load.cargo.count; ++c) {
      const Column& column = load.cargo.column[c];
      if (column.home.start != key.items || std::size_t(column.home.stride) != key.stride) continue;
      if (key.offset + key.size > column.size()) continue;
      key.items = column.copy.start, key.stride = column.size();
      key.aligned = (key.stride | key.offset) % key.size == 0;
      finish.staged |= 1u << k;
      break;
    }
  }
  return finish;
}

// It changes no result. An input cannot be made to defeat samples that nobody can foresee.
unsigned sampling_seed() {
  static std::atomic<unsigned> next{std::random_device()()};
  return next += 0x3c6ef372;
}

unsigned rounded_up(std::size_t value, unsigned step) {
  return static_cast<unsigned>(blocks_for(value, step) * step);
}

}  // namespace

std::optional<SortShape> shape_for(const DeviceExecutor& executor, const Load& load) {
  const std::size_t limit = executor.local_limit(), processors = executor.processors();
  constexpr unsigned granule = 64 * LocalSort::depth, most_levels = 13;
  const unsigned count = load.count;
  const auto threads_for = [](unsigned capacity) {
    return rounded_up(capacity, granule) / LocalSort::depth;
  };
  unsigned most = max_threads * LocalSort::depth;
  while (Finish::local_bytes(most, threads_for(most)) > limit) most -= 256;

  SortShape shape{};
  const auto mean = [&] { return count >> shape.levels; };
  while (mean() > (shape.levels < 7 ? 512 : shape.levels < 10 ? 2048 : most)) ++shape.levels;
  while (mean() > most / 8 * 5) ++shape.levels;
  if (shape.levels > most_levels) return {};
  const unsigned buckets = 1u << shape.levels;
  // Where a block has little room to spare, the buckets must be more even.
  shape.oversampling = mean() * 2 > most ? 32 : std::min(16u, count);

  // A longer tile gives the buckets longer runs, but must stay in the cache while it is copied.
  unsigned item_bytes = 0;
  for (int c = 0; c < load.cargo.count; ++c) item_bytes += load.cargo.column[c].size();
  unsigned longest = buckets < 2048 || item_bytes > 20 ? 8192 : item_bytes > 12 ? 12288 : 16384;
  const auto tile_bytes = [&](unsigned tile) {
    return Partition::local_bytes(load.key_words(), buckets, tile);
  };
  while (longest >= std::max(buckets, 1024u) && tile_bytes(longest) > limit) longest -= 1024;
  if (longest < std::max(buckets, 1024u)) return {};
  const std::size_t rounds = blocks_for(count, processors * longest);
  shape.tile = std::max(1024u, rounded_up(blocks_for(count, processors * rounds), 64));
  const auto tiles = static_cast<unsigned>(blocks_for(count, shape.tile));
  shape.tile_blocks = std::min<std::size_t>(tiles, processors);
  shape.capacity = std::min(most, rounded_up(std::max(mean() * 2, 2048u), granule));
  shape.bucket_threads = threads_for(shape.capacity);
  return shape;
}

std::size_t sample_sort(DeviceExecutor& executor, Load load, const SortShape& shape,
                        Byte* scratch) {
  const unsigned buckets = 1u << shape.levels, samples = buckets * shape.oversampling;
  const auto tiles = static_cast<unsigned>(blocks_for(load.count, shape.tile));
  Arrays arrays(scratch);
  const Splitters splitters{arrays.take<EncodedKey>(buckets * load.key_words()),
                            arrays.take<unsigned>(buckets), shape.levels, shape.oversampling};
  TileMerge sample{samples, merge_tile(samples),
                   Sampling::of(samples, load.count, sampling_seed())};
  sample.splitters = splitters;
  arrays.take_tiles(sample, load.key_words(), true);
  if (samples >= 65536) {
    sample.groups = {8 * sample.tile, arrays.take<EncodedKey>(samples * load.key_words()),
                     arrays.take<std::uint16_t>(samples)};
  }
  arrays.take_copies(load);
  const Partition partition{load.count,
                            shape.tile,
                            tiles,
                            splitters,
                            arrays.take<std::uint16_t>(load.count),
                            arrays.take<uint4>(blocks_for(buckets, 8) * tiles),
                            load.cargo};
  if (!scratch) return arrays.bytes();

  start(load, sample, executor.stream);
  with_words(load, [&](auto constant) {
    constexpr int words = decltype(constant)::value;
    executor.with_local(partition_tiles<words>, shape.tile_blocks, max_threads,
                        Partition::local_bytes(words, buckets, shape.tile))(load.keys, partition);
  });
  executor.with_local(finish_buckets, buckets, shape.bucket_threads,
                      Finish::local_bytes(shape.capacity, shape.bucket_threads))(
      finish_for(load, partition, shape.capacity));
  return arrays.bytes();
}

std::size_t tile_merge_sort(DeviceExecutor& executor, Load load, Byte* scratch) {
  const bool is_argsort = load.cargo.order.start;
  if (is_argsort) load.cargo.count = 0;
  Arrays arrays(scratch);
  arrays.take_copies(load);
  TileMerge job{load.count, merge_tile(load.count), Sampling::of(1, 1, 0)};
  job.cargo = load.cargo;
  arrays.take_tiles(job, load.key_words(), is_argsort);
  if (scratch) start(load, job, executor.stream);
  return arrays.bytes();
}

}  // namespace triarch::impl
