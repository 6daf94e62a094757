// Two ways for a scatter_add to add nothing if an index is out of range: check the index first, or
// sum into scratch memory and add that to the output afterwards.
#pragma once

#include "algorithms/scatter/kernels.hpp"

namespace triarch::impl {

struct CheckIndex {
  static constexpr unsigned depth = policy::ScatterAdd::checked_per_thread;
  Index index;
  std::uint64_t limit;
  std::size_t groups;
  std::uint32_t* failed_check;
  int* report;

  // Checks the index from its end backwards, so that its start is still in the cache for the sums.
  template <class Thread>
  TRIARCH_ON_DEVICE void operator()(const Thread& thread) const {
    const std::size_t first = (groups - 1 - thread.group) * (scatter_block * depth) + thread.id;
    std::size_t rows[depth];
    index.load(first, scatter_block, rows);
    bool bad = false;
    TRIARCH_UNROLL
    for (unsigned j = 0; j < depth; ++j) bad |= rows[j] >= limit;
    if (bad) *failed_check = 1, *report = 1;
  }
};

struct ClearWords {
  std::uint32_t* words;
  TRIARCH_ON_DEVICE void operator()(std::size_t i) const { words[i] = 0; }
};

template <class Executor, class T>
void check_and_scatter(Executor& executor, T* out, Contributions<T> in, std::size_t width) {
  const std::size_t groups = blocks_for(in.index.count, scatter_block * CheckIndex::depth);
  int* const report = executor.lowered_flag();
  auto* const failed_check = reinterpret_cast<std::uint32_t*>(executor.scratch(4));
  executor.for_each(1, ClearWords{failed_check});
  executor.template launch<scatter_block>(
      groups, 0, CheckIndex{in.index, in.index.limit(), groups, failed_check, report});
  in.failed_check = failed_check;
  scatter(executor, out, in, width);
  if (executor.flag_is_raised()) reject_index(executor, in.index);
}

template <class T>
struct AddIfInRange {
  Sums<T> out;
  const T* aside;
  const std::uint32_t* out_of_range;
  int* report;
  bool by_atomics;

  TRIARCH_ON_DEVICE void operator()(std::size_t i) const {
    const T sum = aside[i];
    if (*out_of_range) {
      if (!i) *report = 1;
    } else if (sum != 0) {
      if (sizeof(T) >= 4 && by_atomics) return out.add(i, sum);
      out.start[i] += sum;
    }
  }
};

template <class Executor, class T>
void scatter_aside(Executor& executor, T* out, Contributions<T> in, std::size_t width,
                   bool checked) {
  const std::size_t numbers = in.index.rows * width, words = blocks_for(numbers * sizeof(T), 4);
  int* const report = checked ? executor.lowered_flag() : nullptr;
  auto* const memory = reinterpret_cast<std::uint32_t*>(executor.scratch(4 * (words + 1)));
  T* const aside = reinterpret_cast<T*>(memory);
  if (checked) in.out_of_range = memory + words, in.limit = in.index.limit();
  executor.for_each(words + 1, ClearWords{memory});
  scatter(executor, aside, in, width);
  executor.for_each(numbers, AddIfInRange<T>{{out, executor.is_coarse_grained(out)},
                                             aside,
                                             memory + words,
                                             report,
                                             executor.allows_atomics(out)});
  if (checked && executor.flag_is_raised()) reject_index(executor, in.index);
}

template <class Executor, class T>
void scatter_add(Executor& executor, T* out, const Contributions<T>& in, std::size_t width,
                 bool checked) {
  // Small integers are always summed in scratch memory, as an atomic on one updates the whole word
  // around it, which may reach beyond the output.
  if constexpr (sizeof(T) >= 4) {
    if (!executor.allows_atomics(out)) return scatter_aside(executor, out, in, width, checked);
    if (!checked) return scatter(executor, out, in, width);
    // For a small output, it is cheaper to sum in scratch memory than to read the index twice.
    using Policy = policy::ScatterAdd;
    const std::size_t most_bytes =
        std::min(in.index.count / Policy::contributions_per_byte_aside, Policy::most_bytes_aside);
    if (in.index.rows * width * sizeof(T) > most_bytes) {
      return check_and_scatter(executor, out, in, width);
    }
  }
  scatter_aside(executor, out, in, width, checked);
}

}  // namespace triarch::impl
