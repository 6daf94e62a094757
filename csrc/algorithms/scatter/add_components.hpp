// scatter_add for long rows, of which few fit a wave, and for types that have no kernel of their
// own.
#pragma once

#include "algorithms/scatter/operands.hpp"

namespace triarch::impl {

// A thread takes one component of several neighbouring contributions, and sums while they go to the
// same row.
template <class T>
struct AddComponents {
  static constexpr unsigned depth = 8;
  Sums<T> out;
  Contributions<T> in;
  std::size_t width;

  std::size_t stretches() const { return blocks_for(in.index.count, depth); }

  TRIARCH_ON_DEVICE void operator()(std::size_t stretch, std::size_t component) const {
    if (in.is_vetoed()) return;
    const std::size_t first = stretch * depth;
    std::size_t rows[depth];
    Summed<T> value[depth];
    in.index.load(first, 1, rows);
    in.load_values(first * width + component, width, in.index.count * width, value);
    in.check(rows);
    TRIARCH_UNROLL
    for (unsigned j = 0; j + 1 < depth; ++j) {
      if (rows[j] == rows[j + 1]) {
        value[j + 1] += value[j];
      } else {
        out.add(rows[j] * width + component, value[j]);
      }
    }
    const std::size_t last = rows[depth - 1] * width + component;
    const wave::peers same(last);
    same.reduce(value[depth - 1]);
    if (same.is_leader()) out.add(last, value[depth - 1]);
  }
};

}  // namespace triarch::impl
