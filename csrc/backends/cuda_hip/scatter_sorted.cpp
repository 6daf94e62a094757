// scatter_add for wide rows whose index jumps about. The contributions are sorted by row first, so
// that each row of the output is read and written about once.
#include "algorithms/scatter/operands.hpp"
#include "backends/cuda_hip/radix_sort.hpp"

namespace triarch::impl {
namespace {

using Policy = policy::AddSorted;

// Raises the flag if many sampled indices are far from the next one. It runs as one block.
__global__ void __launch_bounds__(Policy::samples)
    look_for_jumps(const Index index, std::size_t far_rows, int* flag) {
  const std::size_t at = threadIdx.x * (((index.count - 1) / Policy::samples - 1) | 1);
  const std::size_t row = index[at], next = index[at + 1];
  const bool is_far = (row > next ? row - next : next - row) > far_rows;
  if (block_sum(is_far) >= Policy::least_far_samples && threadIdx.x == 0) *flag = 1;
}

// A thread takes one component of a stretch of the sorted contributions.
template <class T>
struct AddSorted {
  static constexpr unsigned length = Policy::contributions_per_thread;
  Sums<T> out;
  const T* values;
  const unsigned *rows, *positions;
  std::size_t count;
  unsigned width;

  __device__ void operator()(std::size_t stretch, std::size_t component) const {
    constexpr unsigned depth = Policy::loads_in_flight;
    const std::size_t first = stretch * length;
    const unsigned size = count - first < length ? static_cast<unsigned>(count - first) : length;
    const T* const own_values = values + component;
    const unsigned *const own_rows = rows + first, *const own_positions = positions + first;
    unsigned row = own_rows[0];
    T sum = -T{0};
    const auto add = [&](unsigned i, T value) {
      if (own_rows[i] != row) {
        out.add(std::size_t{row} * width + component, sum);
        row = own_rows[i], sum = -T{0};
      }
      sum += value;
    };
    const auto load = [&](unsigned i) {
      return read_once(own_values + std::size_t{own_positions[i]} * width);
    };
    unsigned done = 0;
    _Pragma("unroll 1") for (; done + depth <= size; done += depth) {
      T value[depth];
      TRIARCH_UNROLL
      for (unsigned i = 0; i < depth; ++i) value[i] = load(done + i);
      TRIARCH_UNROLL
      for (unsigned i = 0; i < depth; ++i) add(done + i, value[i]);
    }
    _Pragma("unroll 1") for (; done < size; ++done) add(done, load(done));
    out.add(std::size_t{row} * width + component, sum);
  }
};

}  // namespace

bool gains_by_sorting(DeviceExecutor& executor, const ScatterJob& job) {
  const Addends& addends = job.addends;
  const std::size_t row_bytes = addends.width * addends.size, count = job.index.count;
  // An unchecked call on a stream must not wait, so it cannot sample the index.
  if (!addends.values || addends.size < 4 || (executor.stream && !job.checked)) return false;
  if (row_bytes < Policy::least_row_bytes || count <= Policy::samples || count > UINT32_MAX ||
      count / Policy::least_contributions_per_row < job.index.rows ||
      job.index.rows * row_bytes < Policy::least_output_bytes ||
      count * row_bytes < Policy::least_value_bytes) {
    return false;
  }
  launch(look_for_jumps, 1, Policy::samples, executor.stream)(
      job.index, Policy::far_bytes / row_bytes, executor.lowered_flag());
  return executor.flag_is_raised();
}

bool add_in_sorted_order(DeviceExecutor& executor, const ScatterJob& job) {
  const Index& index = job.index;
  const std::uint8_t size = index.wide ? 8 : 4;
  const Keys keys{{{static_cast<const Byte*>(index.start), size, 0, 0, size, Kind::unsigned_integer,
                    false, true}},
                  1};
  const Ranges ranges{{{0, index.limit() - 1, ~EncodedKey{0}}}};
  const std::vector<Digit> words = plan_digits(ranges, 1, word_bits);
  if (words.size() != 1) return false;
  const PassBits bits = PassBits::of(words[0].bits, passes_for(words[0].bits));

  WordArrays arrays{};
  std::optional<PassStates> states;
  try {
    states = in_scratch(executor, [&](ScratchArrays& scratch) {
      for (unsigned*& array : arrays.spare_words) array = scratch.take<unsigned>(index.count);
      for (unsigned*& array : arrays.spare_positions) array = scratch.take<unsigned>(index.count);
      return PassStates(scratch, bits.passes, tiles_of_words(executor, index.count));
    });
  } catch (const Failure& failure) {
    if (failure.status == TRIARCH_ERROR_OUT_OF_MEMORY) return false;
    throw;
  }
  arrays.words = arrays.spare_words[1];
  states->clear(executor);
  pack_keys(executor, index.count,
            {keys,
             ranges,
             words[0],
             bits,
             states->histograms(),
             executor.lowered_flag(),
             nullptr,
             arrays.spare_words[1],
             {}});
  if (job.checked && executor.flag_is_raised()) reject_index(executor, index);
  sort_words(executor, arrays, index.count, bits, *states);

  const Addends& addends = job.addends;
  addends.with_type([&](auto number) {
    using T = decltype(number);
    if constexpr (sizeof(T) >= 4) {
      T* const out = static_cast<T*>(addends.out);
      const unsigned last = (bits.passes - 1) % 2;
      const AddSorted<T> kernel{{out, executor.is_coarse_grained(out)},
                                static_cast<const T*>(addends.values),
                                arrays.spare_words[last],
                                arrays.spare_positions[last],
                                index.count,
                                static_cast<unsigned>(addends.width)};
      executor.for_each_component(blocks_for(index.count, kernel.length), addends.width, kernel);
    }
  });
  return true;
}

}  // namespace triarch::impl
