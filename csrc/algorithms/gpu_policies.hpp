// Every tuned number of the GPU kernels, with one policy for each kernel. None of them changes a
// result. They were measured on an H100 and an H200 with benchmarks/run.py. To tune for another
// card, edit this file and run that again.
//
// The sizes that fix a scatter plan's order of addition are not here, as they do change results.
#pragma once

#include <cstddef>

namespace triarch::impl::policy {

// The thresholds that choose a sort's method. A radix sort takes a pass for each 8 bits of the
// keys, while the comparison sorts take the same time for any keys.
struct Choice {
  // The item counts from which a radix sort of plain arrays is the faster method, for 1, 2, 3 and
  // more passes. They were measured on the keys that suit the sample sort least.
  static constexpr std::size_t arrays_from[] = {20000, 40000, 400000, 1500000, 6000000};
  // The corresponding counts for arrays with 8-byte values or positions, and for packed keys.
  static constexpr std::size_t wide_arrays_from[] = {20000, 40000, 700000, 4000000, 12000000};
  static constexpr std::size_t packed_keys_from[] = {300000, 700000, 2500000, 6000000};
  // The corresponding counts for records, and for records of at least `long_record_bytes`.
  static constexpr std::size_t records_from[] = {700000, 2000000, 6000000, 21000000};
  static constexpr std::size_t long_records_from[] = {200000, 400000, 800000, 1500000};
  // A radix sort moves records of up to this size in every pass, and longer ones once, at its end.
  static constexpr std::size_t most_bytes_in_each_pass = 24, long_record_bytes = 48;

  // From this count, a call that may wait looks at a sample of the keys, in case they vary in few
  // enough bits for a radix sort. The wait takes about 15 microseconds.
  static constexpr std::size_t sample_ranges_from = 8000000;
  // Sampling starts earlier for a sorted copy of long records, which gains more from it, and later
  // for plain keys of at most 32 bits, which gain less.
  static constexpr std::size_t sample_long_copies_from = 1000000;
  static constexpr std::size_t sample_narrow_ranges_from = 32000000;
  // From this count, a caller's range hint is used in place of a sample. Checking it takes a wait.
  static constexpr std::size_t take_hints_from = 1000000;

  // From these counts, 8-bit and 16-bit integers without values get a counting sort.
  static constexpr std::size_t count_from[] = {24000, 1300000};

  // The tile merge takes up to this many items: with keys of one 64-bit word, and of two.
  static constexpr std::size_t merge_up_to[] = {32768, 24576};
};

struct RangeSample {
  // The size of the sample. About one key in this many lies beyond each end of the sample's range.
  static constexpr std::size_t keys = 8192;
  // To cover those keys, each end of the range moves out by the span shifted right by one of these
  // amounts (left, if negative). The first that costs no further radix pass is used.
  static constexpr int margins[] = {-3, 0, 3, 6};
};

struct Ranges {
  static constexpr unsigned threads = 512, items_per_thread = 4, blocks_per_processor = 2;
};

struct CountingSort {
  static constexpr unsigned threads = 1024, vectors_per_thread = 4;
  // Returns the fewest vectors for a thread. A block needs more work to pay for 2^16 counters.
  static constexpr unsigned least_vectors(std::size_t key_bytes) { return key_bytes == 1 ? 1 : 4; }
  static constexpr unsigned fill_threads = 256;
};

// The radix sort that runs in a single block.
struct BlockSort {
  static constexpr unsigned threads = 512, most_items_per_thread = 10;
  // The most items for a sort of 1, 2, 3 and 4 passes. The tile merge is faster for more.
  static constexpr unsigned most_items[] = {5120, 5120, 3072, 2048};
};

// The pass of the radix sort that moves plain keys and values.
struct ArrayPass {
  // Long tiles write long runs, but the registers and shared memory of a processor must hold two.
  static constexpr unsigned threads = 512, blocks_per_processor = 2;
  static constexpr unsigned items_per_thread(std::size_t key_bytes, std::size_t value_bytes) {
    return key_bytes < 8 && value_bytes < 8 ? 22 : key_bytes + value_bytes <= 12 ? 16 : 11;
  }
  // With fewer tiles than this for each processor, blocks of half the size spread the work better.
  static constexpr unsigned least_tiles_per_processor = 3;

  static constexpr unsigned histogram_threads = 512, histogram_items_per_thread = 16;
  static constexpr unsigned histogram_blocks_per_processor = 3;
};

// The pass of the radix sort that moves items of any size, through shared memory.
struct RecordPass {
  static constexpr unsigned threads = 256, blocks_per_processor = 3, most_items_per_thread = 24;
  // With shorter tiles than this, it is better to have one block on each processor.
  static constexpr unsigned least_items_per_thread = 4;
};

// Packs the keys into 32-bit words, counts their digits, and may copy the items aside.
struct PackKeys {
  static constexpr unsigned threads = 256, items_per_thread = 4, blocks_per_processor = 6;
  // A block copies this much at a time, so that the keys are still in the cache when it reads them.
  static constexpr std::size_t copied_bytes = 20 << 10;
  // Longer items are copied by the runtime, whose speed outweighs the second read of the keys.
  static constexpr std::size_t most_item_bytes_copied = 128;
  static constexpr unsigned vectors_per_thread = 5;  // enough to copy `copied_bytes` in one round
};

struct Gather {
  static constexpr unsigned threads = 256;
  // Returns how many loads a thread has in flight. Its registers limit that number.
  static constexpr unsigned units_per_thread(std::size_t unit_bytes) {
    return unit_bytes == 4 ? 8 : unit_bytes == 8 ? 6 : 4;
  }
};

struct TileMerge {
  // Returns the tile length. Short tiles sort faster, but each item must search every tile.
  static constexpr unsigned tile(unsigned count) {
    return count <= 8192 ? 256 : count <= 16384 ? 512 : 1024;
  }
  // From this count the tiles are first merged in groups.
  static constexpr unsigned group_from = 65536, tiles_in_group = 8;
  static constexpr unsigned items_per_block = 64;
  // The threads that share the search for one item take about this many tiles each.
  static constexpr unsigned tiles_per_thread = 4, least_threads_per_item = 2;
  static constexpr unsigned most_threads_per_item = 8;
};

struct SampleSort {
  // Items up to these sizes move with their keys. A longer item fills its cache lines alone, and is
  // better moved once its place is known. A sorted copy then moves it only once, so its limit is
  // lower.
  static constexpr std::size_t most_item_bytes = 128, most_item_bytes_in_a_copy = 48;
  // An argsort copies this many bytes of its keys aside. More would take more scratch memory than
  // the radix sort does.
  static constexpr unsigned most_staged_key_bytes = 12;

  // Small inputs get small buckets, so that there are enough to fill the GPU: up to 2^levels
  // buckets have at most this mean size.
  struct Step {
    unsigned levels, mean;
  };
  static constexpr Step small_buckets[] = {{7, 512}, {10, 2048}};
  static constexpr unsigned least_capacity = 2048;
  static constexpr unsigned most_levels = 13;  // a block has counters for 2^13 buckets
  // The mean bucket fills at most this many eighths of a block, so that few overflow.
  static constexpr unsigned eighths_filled = 5;
  // The samples for each bucket. Buckets that fill more than half of a block must be more even, so
  // they take `close_oversampling`.
  static constexpr unsigned oversampling = 16, close_oversampling = 32;
  // A bucket that overflows is cut where this many eighths of a block are expected to be filled.
  static constexpr unsigned eighths_in_piece = 7;

  // Returns the greatest tile length. A longer tile gives each bucket longer runs, but must stay in
  // the cache while it is copied.
  static constexpr unsigned longest_tile(unsigned buckets, unsigned item_bytes) {
    return buckets < 2048 || item_bytes > 20 ? 8192 : item_bytes > 12 ? 12288 : 16384;
  }
  static constexpr unsigned shortest_tile = 1024;
  // After a key ties with several splitters in its first word, this many rounds compare whole keys.
  static constexpr unsigned rounds_after_a_tie = 8;

  // A bucket's local sort takes samples if an even split puts this many items into one bin.
  static constexpr unsigned most_in_a_bin = 32, items_per_thread = 8;
};

// From 2^from_levels buckets on, a bucket has too few items in each tile. A first pass then splits
// the input into segments, which are sample-sorted side by side.
struct Segments {
  static constexpr unsigned from_levels = 13;
  // The number of segments is chosen so that their buckets are well filled. Two blocks of
  // `bucket_threads` share a processor, so that one works while the other waits for memory.
  static constexpr unsigned levels_in_segment = 10, bucket_threads = 512;
  static constexpr unsigned oversampling = 512, most_samples = 65536;
  static constexpr unsigned longest_tile = 12288, tiles_per_block = 6;
  // The keys of an argsort travel with their positions. More bytes of them would take more scratch
  // memory than the radix sort does.
  static constexpr unsigned most_key_bytes = 10;
  static constexpr unsigned threads = 512, blocks_per_processor = 2;  // for find_segments
};

struct ScatterAdd {
  static constexpr unsigned threads = 256;
  static constexpr unsigned checked_per_thread = 8;  // indices that a thread range-checks
  // A checked call sums into scratch memory, and so reads the index only once, if the output has at
  // most `most_bytes_aside` bytes, and each byte has `contributions_per_byte_aside` contributions
  // or more.
  static constexpr std::size_t most_bytes_aside = 16 << 20, contributions_per_byte_aside = 2;
  // Searching a wave for lanes with equal rows pays if more than this many have the first lane's
  // row.
  static constexpr unsigned most_peers_ignored = 2;
};

// scatter_add for rows of a few numbers.
struct AddRows {
  // Returns an odd number, so that the lanes use different banks of shared memory.
  static constexpr unsigned rows_per_thread(unsigned width) { return width <= 4 ? 3 : 1; }
  // Wider rows have many atomics to save, so they always look for lanes with the same row.
  static constexpr unsigned always_match_above = 4;
  // All blocks should run at once, and each needs enough tiles to pay for its cache of hot rows.
  static constexpr unsigned least_blocks_per_processor = 2, most_blocks_per_processor = 4;
  static constexpr unsigned tiles_per_block = 8;
};

// scatter_add for the rows that AddRows does not take.
struct AddComponents {
  static constexpr unsigned contributions_per_thread = 8;
  static constexpr unsigned blocks_per_processor = 16, least_tiles_per_block = 4;
};

struct HotRows {
  static constexpr unsigned samples_per_thread = 8;
  // Short rows are cached with their neighbours, as they share cache lines.
  static constexpr unsigned rows_in_slot(unsigned width) {
    return width <= 2 ? 8 : width <= 4 ? 4 : 2;
  }
  static constexpr unsigned rows(unsigned width) {
    return width == 1 ? 2048 : width == 2 ? 1024 : 512;
  }
  // AddComponents aims for a cache of `bytes`. It takes up to `most_bytes` to hold `least_rows`
  // rows, as fewer would be of no use.
  static constexpr std::size_t bytes = 16 << 10, most_bytes = 40 << 10;
  static constexpr unsigned least_rows = 16, most_rows = 512;
};

// scatter_add into copies of a small output in shared memory.
struct AddPrivately {
  static constexpr unsigned contributions_per_thread = 8, least_contributions_per_row = 256;
  // With fewer copies than `match_below`, it pays to search a wave for lanes with the same row.
  static constexpr unsigned most_copies = 32, match_below = 8;
  // The copies may always take this many bytes, and more if that is small beside a block's work.
  static constexpr std::size_t free_bytes = 32 << 10;
};

// scatter_add that first sorts the contributions by row. Unsorted, each contribution reads and
// writes its row in memory, which triples the traffic. The sort costs as much as about 80 bytes of
// a row.
struct AddSorted {
  static constexpr std::size_t least_row_bytes = 192, least_contributions_per_row = 4;
  // A smaller output stays in the cache, and fewer values do not repay a wait of 15 microseconds.
  static constexpr std::size_t least_output_bytes = 32 << 20, least_value_bytes = 512 << 20;
  // The sort is used if at least `least_far_samples` of the sampled pairs of neighbouring indices
  // name rows that are more than `far_bytes` apart.
  static constexpr unsigned samples = 1024, least_far_samples = samples / 4;
  static constexpr std::size_t far_bytes = 1 << 20;
  static constexpr unsigned contributions_per_thread = 64, loads_in_flight = 16;
};

// The loads that a thread has in flight when it sums a scatter plan's short pieces and long pieces.
struct SumPieces {
  static constexpr unsigned short_depth = 4, long_depth = 16, long_from = 8;
};

}  // namespace triarch::impl::policy
