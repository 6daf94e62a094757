// scatter_add for an output so small that all threads would contend for its rows.
#pragma once

#include "algorithms/scatter/operands.hpp"

namespace triarch::impl {

// Each group adds into copies of the output in its local memory. With a copy for each lane, the
// lanes of a wave never collide.
template <class T, unsigned Block>
struct AddPrivately {
  static constexpr unsigned depth = policy::AddPrivately::contributions_per_thread;
  Sums<T> out;
  Contributions<T> in;
  unsigned width;   // at most Block
  unsigned copies;  // a power of two
  std::size_t groups;

  std::size_t local_bytes() const { return in.index.rows * width * copies * sizeof(Summed<T>); }

  template <class Thread>
  TRIARCH_ON_DEVICE void operator()(const Thread& thread) const {
    if (in.is_refused()) return;
    auto* const bins = static_cast<Summed<T>*>(thread.local);
    const auto numbers = static_cast<unsigned>(in.index.rows) * width;
    for (unsigned b = thread.id; b < numbers * copies; b += Block) bins[b] = 0;
    thread.barrier();

    const unsigned at_once = Block / width, component = thread.id % width;
    const unsigned mine = component * copies + (thread.id & (copies - 1));
    const std::size_t share = std::size_t{at_once} * depth, count = in.index.count;
    const std::size_t end = thread.id < at_once * width ? count * width : 0;
    bool matches = false;
    for (std::size_t start = thread.group * share; start < count; start += groups * share) {
      const std::size_t first = start + thread.id / width;
      std::size_t rows[depth];
      Summed<T> value[depth];
      in.index.load(first, at_once, rows);
      in.load_values(first * width + component, at_once * width, end, value);
      in.check(rows);
      matches = matches ||
                (copies < policy::AddPrivately::match_below && rows_repeat(thread, rows[0], width));
      TRIARCH_UNROLL
      for (unsigned j = 0; j < depth; ++j) {
        const unsigned bin = static_cast<unsigned>(rows[j]) * width * copies + mine;
        if (matches) {
          const wave::peers same(bin);
          same.reduce(value[j]);
          if (!same.is_leader()) continue;
        }
        // Zeros are skipped, or all lanes past the end of the input would contend for one row.
        if (value[j] != 0) wave::atomic_add(bins + bin, value[j]);
      }
    }
    thread.barrier();

    for (unsigned n = thread.id; n < numbers; n += Block) {
      Summed<T> sum = 0;
      for (unsigned c = 0; c < copies; ++c) sum += bins[n * copies + ((n + c) & (copies - 1))];
      if (sum != 0) out.add(n, sum);
    }
  }
};

}  // namespace triarch::impl
