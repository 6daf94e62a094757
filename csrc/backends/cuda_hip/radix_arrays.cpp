// The radix sort of one contiguous key, alone, with values or with its positions.
#include "backends/cuda_hip/radix_sort/array_pass.hpp"

namespace triarch::impl {
namespace {

using Policy = policy::ArrayPass;

template <class Bits, unsigned ValueSize>
class ArraySort {
 public:
  using Pass = ArrayPass<Bits, ValueSize>;
  using Value = typename Pass::Value;

  ArraySort(const DeviceExecutor& executor, std::size_t count) : count_(count) {
    const std::size_t least_tiles = Policy::least_tiles_per_processor * executor.processors();
    if (tiles() < least_tiles || Pass::local_bytes(threads_) > executor.local_limit()) {
      threads_ = radix_bins;
    }
  }

  std::size_t tiles() const { return blocks_for(count_, threads_ * Pass::depth); }

  // Pass p writes keys[p % 2] and values[p % 2], except that the last one writes `order` if there
  // is one. The first pass reads `from`.
  struct Buffers {
    const Bits* from_keys;
    const Value* from_values;
    Bits* keys[2];
    Value* values[2];
    Positions order;
  };

  void run(DeviceExecutor& executor, const Buffers& buffers, const Encoder<Bits>& encoder,
           const PassBits& bits, const PassStates& states) const {
    Pass pass{buffers.from_keys,
              nullptr,
              buffers.from_values,
              nullptr,
              false,
              static_cast<unsigned>(count_),
              encoder};
    for (unsigned p = 0; p < bits.passes; ++p) {
      const bool writes_order = p + 1 == bits.passes && buffers.order.start;
      pass.sorted_keys = writes_order ? nullptr : buffers.keys[p % 2];
      pass.sorted_values = writes_order ? buffers.order.start : buffers.values[p % 2];
      pass.widens = writes_order && buffers.order.wide;
      // The mask is trimmed, as the last pass may reach past the bits that are compared.
      pass.shift = bits.shift(p), pass.state = states.of(p);
      pass.mask = bits.mask() & static_cast<unsigned>(encoder.compared >> pass.shift);
      executor.with_local(partition_arrays<Bits, ValueSize>, tiles(), threads_,
                          Pass::local_bytes(threads_))(pass);
      pass.keys = buffers.keys[p % 2], pass.values = buffers.values[p % 2];
    }
  }

 private:
  std::size_t count_;
  unsigned threads_ = Policy::threads;
};

template <class Bits, unsigned ValueSize>
bool sort_as(DeviceExecutor& executor, const Sorting& job, const Range& range, bool certain) {
  using Sort = ArraySort<Bits, ValueSize>;
  using Value = typename Sort::Value;
  const Sort sort(executor, job.count);
  const int shift = __builtin_ctzll(range.varying);
  const int width = bit_width((range.greatest - range.least) >> shift);
  const PassBits bits = PassBits::of(width, passes_for(width), shift);
  const bool is_argsort = job.order.start;

  auto* const keys = reinterpret_cast<Bits*>(const_cast<Byte*>(job.keys.key[0].items));
  auto* const values =
      job.moves.size() > 1 ? reinterpret_cast<Value*>(job.moves[1].to.start) : nullptr;
  typename Sort::Buffers buffers{keys, values, {nullptr, keys}, {nullptr, values}, job.order};
  const PassStates states = in_scratch(executor, [&](ScratchArrays& arrays) {
    const unsigned spares = is_argsort ? std::min(bits.passes - 1, 2u) : 1;
    for (unsigned spare = 0; spare < spares; ++spare) {
      buffers.keys[spare] = arrays.take<Bits>(job.count);
      if (ValueSize) buffers.values[spare] = arrays.take<Value>(job.count);
    }
    return PassStates(arrays, bits.passes, sort.tiles());
  });

  const auto encoder = Encoder<Bits>::of(job.keys.key[0], range.least);
  CountDigits<Bits> count{keys,
                          job.count,
                          encoder,
                          bits,
                          states.histograms(),
                          static_cast<decltype(encoder.zero)>(range.greatest - range.least),
                          certain ? nullptr : executor.lowered_flag()};
  // An odd number of passes ends in the given arrays if it starts from a copy.
  if (!is_argsort && bits.passes % 2) {
    buffers.from_keys = count.copy_of_keys = buffers.keys[0];
    buffers.from_values = buffers.values[0];
    count.values = reinterpret_cast<unsigned*>(values), count.words_per_value = ValueSize / 4;
    count.copy_of_values = reinterpret_cast<unsigned*>(buffers.values[0]);
    std::swap(buffers.keys[0], buffers.keys[1]), std::swap(buffers.values[0], buffers.values[1]);
  }
  states.clear(executor);
  const std::size_t blocks = std::min(
      blocks_for(job.count, Policy::histogram_threads * Policy::histogram_items_per_thread),
      Policy::histogram_blocks_per_processor * executor.processors());
  launch(count_digits<Bits>, blocks, Policy::histogram_threads, executor.stream)(count);
  if (!certain && executor.flag_is_raised()) return false;
  sort.run(executor, buffers, encoder, bits, states);
  return true;
}

template <class Bits>
bool sort_keys_as(DeviceExecutor& executor, const Sorting& job, const Range& range, bool certain) {
  const std::size_t value_size = job.order.start ? 4 : job.item_bytes() - sizeof(Bits);
  if constexpr (sizeof(Bits) > 1) {
    if (!value_size) return sort_as<Bits, 0>(executor, job, range, certain);
  }
  if (value_size == 8) return sort_as<Bits, 8>(executor, job, range, certain);
  return sort_as<Bits, 4>(executor, job, range, certain);
}

}  // namespace

bool has_plain_arrays(const Sorting& job) {
  const Key& key = job.keys.key[0];
  if (job.keys.count > 1 || key.stride != key.size || !key.aligned) return false;
  // An argsort of wider keys is better off packing them into words, which halves what it moves.
  if (job.order.start) return key.size <= 4;
  if (!job.is_in_place()) return false;
  if (job.moves.size() == 1) return key.size > 1;
  const Records& values = job.moves[1].from;
  return (values.size == 4 || values.size == 8) && values.stride == values.size &&
         values.unit_size() == values.size;
}

bool radix_sort_arrays(DeviceExecutor& executor, const Sorting& job, const Ranges& ranges,
                       bool certain) {
  switch (job.keys.key[0].size) {
    case 1: return sort_keys_as<std::uint8_t>(executor, job, ranges.of[0], certain);
    case 2: return sort_keys_as<std::uint16_t>(executor, job, ranges.of[0], certain);
    case 4: return sort_keys_as<std::uint32_t>(executor, job, ranges.of[0], certain);
    default: return sort_keys_as<std::uint64_t>(executor, job, ranges.of[0], certain);
  }
}

std::size_t tiles_of_words(const DeviceExecutor& executor, std::size_t count) {
  return ArraySort<std::uint32_t, 4>(executor, count).tiles();
}

void sort_words(DeviceExecutor& executor, const WordArrays& arrays, std::size_t count,
                const PassBits& bits, const PassStates& states) {
  const Key word{nullptr, 4, 0, 0, 4, Kind::unsigned_integer, false, true};
  ArraySort<std::uint32_t, 4>(executor, count)
      .run(executor,
           {arrays.words,
            arrays.positions,
            {arrays.spare_words[0], arrays.spare_words[1]},
            {arrays.spare_positions[0], arrays.spare_positions[1]},
            arrays.order},
           Encoder<std::uint32_t>::of(word, 0), bits, states);
}

}  // namespace triarch::impl
