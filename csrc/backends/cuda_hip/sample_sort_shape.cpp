// Decides what a comparison sort moves, and the sizes of its segments, buckets and tiles.
#include "backends/cuda_hip/radix_sort.hpp"
#include "backends/cuda_hip/sample_sort.hpp"
#include "backends/cuda_hip/sample_sort/shared_memory.hpp"

namespace triarch::impl {
namespace {

using Policy = policy::SampleSort;

// A bucket's capacity grows by whole waves of 64 lanes.
constexpr unsigned granule = 64 * Policy::items_per_thread;

unsigned rounded_up(std::size_t value, unsigned step) {
  return static_cast<unsigned>(blocks_for(value, step) * step);
}

unsigned threads_for(unsigned capacity) {
  return rounded_up(capacity, granule) / Policy::items_per_thread;
}

unsigned greatest_mean(unsigned capacity) {
  return capacity / 8 * Policy::eighths_filled;
}

// Returns the keys that are worth copying aside, so that the last step reads them from the cache.
Payload keys_as_payload(const Keys& keys) {
  Payload payload{};
  for (int k = 0; k < keys.count; ++k) {
    const Key& key = keys.key[k];
    const Records array{const_cast<Byte*>(key.items) + key.offset, key.size, key.stride};
    const bool fits = payload.item_bytes() + key.size <= Policy::most_staged_key_bytes;
    if (fits && Payload::can_hold(array)) payload.add(array, array);
  }
  return payload;
}

}  // namespace

ComparisonSort::ComparisonSort(DeviceExecutor& executor, const Sorting& job)
    : executor_(executor), job_(job) {
  const std::optional<Payload> arrays = payload_of(job);
  const auto is_long = [](const Move& move) {
    return move.from.size >
           (move.is_in_place() ? Policy::most_item_bytes : Policy::most_item_bytes_in_a_copy);
  };
  finds_order_ =
      job.order.start || !arrays || std::any_of(job.moves.begin(), job.moves.end(), is_long);
  payload_ = finds_order_ ? keys_as_payload(job.keys) : *arrays;
  // The merge keeps whole keys in its scratch, so it leaves the wider ones to the sample sort.
  const int words = job_.keys.words();
  merges = (words == 1 || (words == 2 && !finds_order_)) &&
           job.count <= policy::Choice::merge_up_to[words - 1];
  if (merges || job.count > Payload::most_items) return;
  shape = shape_in_one_piece();
  if (shape && shape->levels < policy::Segments::from_levels) return;
  if (const std::optional<SampleShape> split = shape_in_segments()) shape = split;
}

unsigned ComparisonSort::most_in_a_bucket(unsigned threads) const {
  unsigned most = threads * Policy::items_per_thread;
  while (bytes_to_finish(most, threads_for(most)) > executor_.local_limit()) most -= granule / 2;
  return most;
}

std::optional<SampleShape> ComparisonSort::shape_in_one_piece() const {
  const auto count = static_cast<unsigned>(job_.count);
  const unsigned most = most_in_a_bucket(max_threads);
  unsigned levels = 0;
  for (const Policy::Step step : Policy::small_buckets) {
    while (levels < step.levels && count >> levels > step.mean) ++levels;
    if (levels < step.levels) break;
  }
  while (count >> levels > greatest_mean(most)) ++levels;
  const unsigned buckets = 1u << levels, mean = count >> levels;
  if (levels > Policy::most_levels) return {};
  const std::size_t limit = executor_.local_limit(), processors = executor_.processors();
  // A tile has at least an item for each bucket, on average.
  const unsigned shortest = std::max(buckets, Policy::shortest_tile);
  unsigned longest = Policy::longest_tile(buckets, payload_.item_bytes());
  while (longest >= shortest &&
         bytes_to_partition(job_.keys.words(), buckets, longest, 0) > limit) {
    longest -= Policy::shortest_tile;
  }
  if (longest < shortest) return {};

  SampleShape made{1, levels};
  made.oversampling =
      mean * 2 > most ? Policy::close_oversampling : std::min(Policy::oversampling, count);
  made.capacity = std::min(most, rounded_up(std::max(mean * 2, Policy::least_capacity), granule));
  made.bucket_threads = threads_for(made.capacity);
  // The tile length is chosen so that every processor gets the same number of tiles.
  const std::size_t rounds = blocks_for(job_.count, processors * longest);
  made.tile =
      std::max(Policy::shortest_tile, rounded_up(blocks_for(job_.count, processors * rounds), 64));
  made.tile_blocks = std::min(blocks_for(job_.count, made.tile), processors);
  return made;
}

std::optional<SampleShape> ComparisonSort::shape_in_segments() const {
  using Segments = policy::Segments;
  // Once the items have moved, their keys can only be read from the payload.
  if (finds_order_ &&
      (payload_.count < job_.keys.count || payload_.item_bytes() > Segments::most_key_bytes)) {
    return {};
  }
  if (!can_move_in_passes(executor_, payload_, job_.count)) return {};
  SampleShape made{0, Segments::levels_in_segment, Policy::close_oversampling};
  made.capacity = most_in_a_bucket(Segments::bucket_threads);
  made.bucket_threads = threads_for(made.capacity);
  const auto segments = [&] {
    return blocks_for(job_.count, std::size_t{greatest_mean(made.capacity)} << made.levels);
  };
  while (segments() > radix_bins) ++made.levels;
  made.segments = static_cast<unsigned>(std::max<std::size_t>(segments(), 2));
  if (made.levels > Policy::most_levels) return {};

  unsigned longest_item = 0;
  for (const Column& column : payload_.column) longest_item = std::max(longest_item, column.size);
  const unsigned buckets = 1u << made.levels, shortest = std::max(buckets, Policy::shortest_tile);
  const std::size_t limit = executor_.local_limit();
  for (made.tile = Segments::longest_tile; made.tile >= shortest; made.tile -= 256) {
    if (bytes_to_partition(job_.keys.words(), buckets, made.tile, longest_item) > limit) continue;
    const std::size_t tiles = blocks_for(job_.count / made.segments, made.tile);
    made.tile_blocks = static_cast<unsigned>(blocks_for(tiles, Segments::tiles_per_block));
    return made;
  }
  return {};
}

}  // namespace triarch::impl
