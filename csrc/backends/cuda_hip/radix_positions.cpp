// Sorts positions by each word of the packed keys in turn, and then moves each item once.
#include "backends/cuda_hip/radix_sort.hpp"

namespace triarch::impl {

bool radix_sort_positions(DeviceExecutor& executor, const Sorting& job, const Ranges& ranges,
                          bool certain) {
  const std::vector<Digit> words = plan_digits(ranges, job.keys.count, word_bits);
  const std::size_t count = job.count, tiles = tiles_of_words(executor, count);
  // A single array that is sorted in place is copied aside while its keys are read. Several arrays
  // take turns with one copy, which reuses the words' memory once the positions are sorted.
  const bool copies_first = job.is_in_place() && job.moves.size() == 1 &&
                            job.item_bytes() <= policy::PackKeys::most_item_bytes_copied &&
                            Payload::can_hold(job.moves[0].from) && count <= Payload::most_items;
  unsigned *word_arrays[2], *position_arrays[2];
  Byte* spare = nullptr;
  const PassStates states = in_scratch(executor, [&](ScratchArrays& arrays) {
    for (unsigned*& array : position_arrays) array = arrays.take<unsigned>(count);
    const std::size_t stride = blocks_for(count, 64) * 64,
                      spare_bytes = spare_bytes_to_permute(job);
    const std::size_t shared_words = copies_first ? 0 : blocks_for(spare_bytes, 4);
    word_arrays[1] = arrays.take<unsigned>(std::max(2 * stride, shared_words));
    word_arrays[0] = arrays.is_real() ? word_arrays[1] + stride : nullptr;
    spare = copies_first ? arrays.take<Byte>(spare_bytes) : reinterpret_cast<Byte*>(word_arrays[1]);
    return PassStates(arrays, passes_for(word_bits), tiles);
  });

  const unsigned* positions = nullptr;
  for (const Digit& word : words) {
    const PassBits bits = PassBits::of(word.bits, passes_for(word.bits));
    Packing packing{job.keys, ranges,    word,           bits, states.histograms(),
                    nullptr,  positions, word_arrays[1], {}};
    if (!positions && !certain) packing.out_of_range = executor.lowered_flag();
    if (!positions && copies_first) {
      packing.copied.add(job.moves[0].from, job.moves[0].to);
      packing.copied.column[0].copy.start = spare;
    }
    states.clear(executor);
    pack_keys(executor, count, packing);
    if (packing.out_of_range && executor.flag_is_raised()) return false;

    // The first pass must not write the positions that it reads.
    if (positions == position_arrays[0]) std::swap(position_arrays[0], position_arrays[1]);
    unsigned* const sorted = position_arrays[(bits.passes - 1) % 2];
    const bool is_final = job.order.start && &word == &words.back();
    sort_words(executor,
               {word_arrays[1],
                positions,
                {word_arrays[0], word_arrays[1]},
                {position_arrays[0], position_arrays[1]},
                is_final ? job.order : Positions{sorted, false}},
               count, bits, states);
    positions = sorted;
  }
  if (copies_first) {
    gather(executor, positions, count, {spare, job.moves[0].to.size}, job.moves[0].to);
  } else {
    permute(executor, positions, job, spare);
  }
  return true;
}

}  // namespace triarch::impl
