// Lays out the scratch memory of the comparison sorts, and launches their kernels.
#include "backends/cuda_hip/sample_sort.hpp"

#include "backends/cuda_hip/sample_sort/finish.hpp"
#include "backends/cuda_hip/sample_sort/segments.hpp"
#include "backends/cuda_hip/sample_sort/shared_memory.hpp"
#include "backends/cuda_hip/sample_sort/tile_merge.hpp"

#include <atomic>
#include <random>

namespace triarch::impl {
namespace {

// Returns a seed for the samples. It changes no result, but being unpredictable, it keeps a crafted
// input from slowing the sort.
unsigned sampling_seed() {
  static std::atomic<unsigned> next{std::random_device()()};
  return next += 0x3c6ef372;
}

// Each step takes its scratch arrays, and launches its kernels unless this run only measures sizes.
struct Steps {
  DeviceExecutor& executor;
  ScratchArrays& arrays;
  int words;
  unsigned count;

  void take_tiles(TileMerge& job, unsigned segments, bool with_origins) const {
    const std::size_t padded = blocks_for(job.count, job.tile) * job.tile * segments;
    job.sorted = arrays.take<EncodedKey>(padded * words);
    if (with_origins) job.origins = arrays.take<std::uint16_t>(padded);
  }

  void merge(const Keys& keys, TileMerge job, unsigned segments) const {
    using Policy = policy::TileMerge;
    if (!arrays.is_real()) return;
    with_words(words, [&](auto constant) {
      constexpr int Words = decltype(constant)::value;
      const auto grid = [&](unsigned items) {
        return dim3(blocks_for(job.count, items), segments);
      };
      const auto merge_spans = [&](unsigned span) {
        const unsigned threads =
            std::clamp(span / job.tile / Policy::tiles_per_thread, Policy::least_threads_per_item,
                       Policy::most_threads_per_item);
        launch(merge_tiles<Words>, grid(Policy::items_per_block), Policy::items_per_block * threads,
               executor.stream)(job);
      };
      launch(sort_tiles<Words>, grid(job.tile), job.tile, executor.stream)(keys, job);
      if (job.groups.size) {
        merge_spans(job.groups.size);
        job.tile = job.groups.size, job.sorted = job.groups.sorted;
        job.origins = job.groups.origins, job.groups = {};
      }
      merge_spans(job.count);
    });
  }

  // Returns the splitters that cut each segment into `parts` parts.
  Splitters choose_splitters(const Keys& keys, const Segments& segments, unsigned parts,
                             unsigned oversampling) const {
    using Policy = policy::TileMerge;
    const unsigned levels = bit_width(parts - 1), nodes = segments.count << levels;
    const unsigned samples = oversampling * parts;
    const Splitters splitters{arrays.take<EncodedKey>(nodes * words), arrays.take<unsigned>(nodes),
                              levels, oversampling};
    TileMerge job{samples, Policy::tile(samples), Sampling::of(samples, count, sampling_seed())};
    job.segments = segments, job.splitters = splitters;
    take_tiles(job, segments.count, true);
    // Merging in groups costs one more launch, which is little beside the merges of many segments.
    const unsigned group = Policy::tiles_in_group * job.tile;
    if (samples * segments.count >= Policy::group_from && samples > 2 * group &&
        samples % group == 0) {
      job.groups = {group, arrays.take<EncodedKey>(std::size_t{samples} * segments.count * words),
                    arrays.take<std::uint16_t>(std::size_t{samples} * segments.count)};
    }
    merge(keys, job, segments.count);
    return splitters;
  }

  // Moves the payload to its copies, segment by segment. `digits` has a byte for each item.
  Segments split(const Keys& keys, Payload payload, const SampleShape& shape, std::uint8_t* digits,
                 unsigned* positions) const {
    using Policy = policy::Segments;
    // Every segment must hold a sample, so that none is empty.
    unsigned oversampling = Policy::oversampling;
    while (oversampling * shape.segments > std::min(count, Policy::most_samples)) oversampling /= 2;
    const Splitters splitters =
        choose_splitters(keys, Segments::whole(count, 1), shape.segments, oversampling);
    const PassStates states(arrays, 1, tiles_of_records(executor, payload, count));
    Segment* const table = arrays.take<Segment>(radix_bins);
    const Segments segments{table, {}, shape.segments};
    if (!arrays.is_real()) return segments;

    states.clear(executor);
    with_words(words, [&](auto constant) {
      const std::size_t blocks = std::min(blocks_for(count, Policy::threads),
                                          Policy::blocks_per_processor * executor.processors());
      launch(find_segments<decltype(constant)::value>, blocks, Policy::threads, executor.stream)(
          keys, {count, splitters, digits, states.histograms()});
    });
    launch(list_segments, 1, radix_bins, executor.stream)(states.histograms(), shape.tile, table);
    for (Column& column : payload.column) column.target = column.copy;
    partition_records(executor, payload, count, digits, positions, states.of(0));
    return segments;
  }
};

// Points each key that lies in a column at that column's copy. Returns a bit for each such key.
unsigned read_from_copies(Keys& keys, const Payload& payload) {
  unsigned copied = 0;
  for (int k = 0; k < keys.count; ++k) {
    Key& key = keys.key[k];
    for (int c = 0; c < payload.count; ++c) {
      const Column& column = payload.column[c];
      const std::size_t offset = reinterpret_cast<std::uintptr_t>(key.items) + key.offset -
                                 reinterpret_cast<std::uintptr_t>(column.source.start);
      if (std::size_t(column.source.stride) != key.stride || offset >= column.size) continue;
      if (offset + key.size > column.size) continue;
      key.items = column.copy.start, key.stride = column.size, key.offset = offset;
      key.aligned = (key.stride | key.offset) % key.size == 0;
      copied |= 1u << k;
      break;
    }
  }
  return copied;
}

}  // namespace

void ComparisonSort::sort(ScratchArrays& arrays, const Positions& order) const {
  const auto count = static_cast<unsigned>(job_.count);
  const int words = job_.keys.words();
  const Steps steps{executor_, arrays, words, count};
  Payload payload = merges && finds_order_ ? Payload{} : payload_;
  take_copies(arrays, payload, count);
  if (merges) {
    TileMerge job{count, policy::TileMerge::tile(count), Sampling::of(1, 1, 0)};
    job.segments = Segments::whole(count, 1), job.payload = payload, job.order = order;
    steps.take_tiles(job, 1, finds_order_);
    return steps.merge(job_.keys, job, 1);
  }

  Keys keys = job_.keys, keys_in_copies = keys;
  const unsigned copied_keys = read_from_copies(keys_in_copies, payload);
  // `origins` first holds the items' segment numbers, which are used up before it is written again.
  const bool moves_positions = finds_order_ && shape->segments > 1;
  auto* const origins = arrays.take<std::uint16_t>(moves_positions ? count / 2 + 1 : count);
  Segments segments = Segments::whole(count, shape->tile);
  unsigned* positions = nullptr;
  unsigned longest_item_in_place = 0;
  if (shape->segments > 1) {
    if (finds_order_) positions = arrays.take<unsigned>(count);
    segments =
        steps.split(keys, payload, *shape, reinterpret_cast<std::uint8_t*>(origins), positions);
    keys = keys_in_copies;
    if (finds_order_) {
      const Records column{reinterpret_cast<Byte*>(positions), sizeof *positions};
      payload.add(column, column);
      payload.column[payload.count - 1].copy.start = column.start;
    }
    for (const Column& column : payload.column) {
      longest_item_in_place = std::max(longest_item_in_place, column.size);
    }
  }
  const unsigned buckets = 1u << shape->levels;
  const auto tiles = static_cast<unsigned>(blocks_for(count, shape->tile)) + segments.count - 1;
  const Partition partition{shape->tile,
                            tiles,
                            segments,
                            steps.choose_splitters(keys, segments, buckets, shape->oversampling),
                            moves_positions ? nullptr : origins,
                            arrays.take<uint4>(blocks_for(buckets, 8) * tiles),
                            payload};
  if (!arrays.is_real()) return;

  with_words(words, [&](auto constant) {
    executor_.with_local(partition_tiles<decltype(constant)::value>,
                         dim3(shape->tile_blocks, segments.count), max_threads,
                         bytes_to_partition(words, buckets, shape->tile, longest_item_in_place))(
        partition, keys);
  });
  executor_.with_local(finish_buckets, dim3(buckets, segments.count), shape->bucket_threads,
                       bytes_to_finish(shape->capacity, shape->bucket_threads))(
      {partition, keys_in_copies, static_cast<unsigned>(words), copied_keys, shape->capacity, order,
       positions});
}

void ComparisonSort::run() const {
  if (job_.order.start || !finds_order_) {
    return in_scratch(executor_, [&](ScratchArrays& arrays) { sort(arrays, job_.order); });
  }
  // The sort's scratch memory is reused afterwards, as the spare array that `permute` needs.
  ScratchArrays sizing;
  sort(sizing, {});
  Layout layout;
  layout.add(std::max(sizing.bytes(), spare_bytes_to_permute(job_)));
  const std::size_t order_at = layout.add(job_.count * sizeof(unsigned));
  Byte* const scratch = executor_.scratch(layout.size());
  auto* const order = reinterpret_cast<unsigned*>(scratch + order_at);
  ScratchArrays arrays(scratch);
  sort(arrays, {order, false});
  permute(executor_, order, job_, scratch);
}

}  // namespace triarch::impl
