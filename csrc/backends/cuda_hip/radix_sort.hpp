// Stable radix sorts from the least significant digit, with one kernel for each digit. They follow
// Adinets and Merrill, "Onesweep: A Faster Least Significant Digit Radix Sort for GPUs" (2022).
//
// Each sorts by the bits in which keys within `ranges` can differ. Unless the ranges are `certain`,
// it waits for its histogram, and returns false with nothing changed if a key lies outside them.
#pragma once

#include "backends/cuda_hip/sorting.hpp"

namespace triarch::impl {

constexpr unsigned radix_bits = 8, radix_bins = 1 << radix_bits;

// Keys of any number and type are packed into words of this many bits.
constexpr int word_bits = 32;

inline unsigned passes_for(int bits) {
  return static_cast<unsigned>(blocks_for(bits, radix_bits));
}

inline unsigned passes_for(const Ordering& job, const Ranges& ranges) {
  unsigned passes = 0;
  for (const Digit& word : plan_digits(ranges, job.keys.count, word_bits)) {
    passes += passes_for(word.bits);
  }
  return passes;
}

// How a sort's bits are shared out among its passes.
struct PassBits {
  unsigned passes, first_shift, bits_in_pass;

  static PassBits of(int bits, unsigned passes, unsigned first_shift = 0) {
    return {passes, first_shift, static_cast<unsigned>(blocks_for(bits, passes))};
  }
  TRIARCH_INLINE unsigned shift(unsigned pass) const { return first_shift + pass * bits_in_pass; }
  TRIARCH_INLINE unsigned mask() const { return (1u << bits_in_pass) - 1; }
};

// What the tiles of one pass share in global memory. radix_sort/tile_partition.hpp explains it.
struct PassState {
  const unsigned* histogram;
  unsigned* next_tile;
  unsigned *counts, *next_counts;  // for each tile and bin: of this pass, and of the next
};

// The global memory behind the PassState of every pass of a sort.
class PassStates {
 public:
  PassStates(ScratchArrays& arrays, unsigned passes, std::size_t tiles)
      : passes_(passes),
        counts_(tiles * radix_bins),
        memory_(arrays.take<unsigned>((passes + 1) * radix_bins + 2 * counts_)) {}

  void clear(DeviceExecutor& executor) const {
    executor.enqueue_clear(memory_, ((passes_ + 1) * radix_bins + counts_) * sizeof(unsigned));
  }
  unsigned* histograms() const { return memory_; }

  PassState of(unsigned pass) const {
    unsigned* const counts = memory_ + (passes_ + 1) * radix_bins;
    return {memory_ + pass * radix_bins, memory_ + passes_ * radix_bins + pass,
            counts + pass % 2 * counts_, counts + (pass + 1) % 2 * counts_};
  }

 private:
  unsigned passes_;
  std::size_t counts_;
  unsigned* memory_;
};

// radix_block.cpp takes few items, with one key of at most a word, in arrays of plain numbers.
bool fits_one_block(const Sorting& job);
void radix_sort_in_one_block(DeviceExecutor& executor, const Sorting& job);

// radix_arrays.cpp moves one contiguous key, with values of 4 or 8 bytes or with its positions.
bool has_plain_arrays(const Sorting& job);
bool radix_sort_arrays(DeviceExecutor& executor, const Sorting& job, const Ranges& ranges,
                       bool certain);

// The arrays for sort_words, which runs radix_arrays.cpp's passes on words whose digits have been
// counted. The passes start from `words` and `positions` (0, 1 and so on if null), and alternate
// between spare arrays 0 and 1, beginning with 0. If there is an `order`, the last pass writes only
// that.
struct WordArrays {
  const unsigned *words, *positions;
  unsigned *spare_words[2], *spare_positions[2];
  Positions order;
};
std::size_t tiles_of_words(const DeviceExecutor& executor, std::size_t count);
void sort_words(DeviceExecutor& executor, const WordArrays& arrays, std::size_t count,
                const PassBits& bits, const PassStates& states);

// radix_records.cpp moves whole items in each pass. Their keys must pack into one word.
bool can_move_in_passes(const DeviceExecutor& executor, const Payload& payload, std::size_t count);
bool radix_sort_records(DeviceExecutor& executor, const Sorting& job, const Ranges& ranges,
                        bool certain);

// partition_records makes one pass from the columns' sources to their targets, by digits that have
// been counted. If `positions` is not null, it also writes where each item came from.
std::size_t tiles_of_records(const DeviceExecutor& executor, const Payload& payload,
                             std::size_t count);
void partition_records(DeviceExecutor& executor, const Payload& payload, std::size_t count,
                       const std::uint8_t* digits, unsigned* positions, const PassState& state);

// radix_positions.cpp takes any job. It sorts positions, word by word, and then gathers the items.
bool radix_sort_positions(DeviceExecutor& executor, const Sorting& job, const Ranges& ranges,
                          bool certain);

// pack_keys.cpp makes one word of each item's keys, and counts the digits of those words.
struct Packing {
  Keys keys;
  Ranges ranges;
  Digit word;
  PassBits bits;
  unsigned* histograms;
  int* out_of_range;          // raised if a key is outside the ranges; null if none can be
  const unsigned* positions;  // of the items to take, or null for all in their order
  unsigned* words;            // the output, or null if the words are only counted
  Payload copied;             // columns to copy aside while the keys are read
};
void pack_keys(DeviceExecutor& executor, std::size_t count, const Packing& packing);

}  // namespace triarch::impl
