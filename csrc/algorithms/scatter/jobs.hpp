// Checked calls of triarch_scatter_add and of a scatter plan.
#pragma once

#include "support/basics.hpp"
#include "support/failure.hpp"

#include <algorithm>
#include <memory>
#include <vector>

namespace triarch::impl {

// The rows of the output that `count` contributions go to.
struct Index {
  const void* start;
  std::size_t count;  // at least 1
  std::size_t rows;
  bool wide, is_signed;

  // A negative index reads as an unsigned one that is at least this.
  std::uint64_t limit() const {
    return is_signed && !wide ? std::min<std::uint64_t>(rows, std::uint64_t{1} << 31) : rows;
  }

  TRIARCH_INLINE std::size_t operator[](std::size_t i) const {
    return wide ? read_once(static_cast<const unsigned long long*>(start) + i)
                : read_once(static_cast<const unsigned*>(start) + i);
  }

  // Loads those at `first` and every `step` after it, all at once. Past the end, it repeats the
  // last.
  template <unsigned N>
  TRIARCH_INLINE void load(std::size_t first, unsigned step, std::size_t (&to)[N]) const {
    const auto from = [&](const auto* index) {
      TRIARCH_UNROLL
      for (unsigned j = 0; j < N; ++j) {
        to[j] = read_once(index + (first + j * step < count ? first + j * step : count - 1));
      }
    };
    if (wide) return from(static_cast<const unsigned long long*>(start));
    from(static_cast<const unsigned*>(start));
  }
};

// Names the first index that is out of range.
template <class Executor>
[[noreturn]] void reject_index(Executor& executor, const Index& index) {
  const std::size_t size = index.wide ? 8 : 4, step = 1 << 20;
  std::vector<Byte> buffer(std::min(step, index.count) * size);
  Index part = index;
  part.start = buffer.data();
  std::string found = "an index is out of range";
  for (std::size_t i = 0; i < index.count; ++i) {
    if (i % step == 0) {
      executor.copy(buffer.data(), static_cast<const Byte*>(index.start) + i * size,
                    std::min(step, index.count - i) * size);
    }
    const std::uint64_t row = part[i % step];
    if (row < index.limit()) continue;
    const auto as_signed = index.wide ? static_cast<std::int64_t>(row) : static_cast<int>(row);
    found = "index[" + std::to_string(i) + "] is " +
            (index.is_signed ? std::to_string(as_signed) : std::to_string(row));
    break;
  }
  throw Failure(TRIARCH_ERROR_INDEX_OUT_OF_RANGE,
                found + ", but the output has " + std::to_string(index.rows) +
                    " rows, numbered from 0. Nothing was added. Mend the index or the row count.");
}

// Rows of `width` floats or doubles.
struct Addends {
  void* out;
  const void* values;
  std::size_t width;  // from 1 to 2^31 - 1
  bool is_double;

  template <class F>
  void with_type(const F& f) const {
    if (is_double) {
      f(static_cast<double*>(out), static_cast<const double*>(values));
    } else {
      f(static_cast<float*>(out), static_cast<const float*>(values));
    }
  }
};

struct ScatterJob {
  Addends addends;
  Index index;
  bool checked;
};

// The contributions from `begin` to `end`, whose sum goes to row `target`.
struct Piece {
  std::uint32_t begin, end, target;
};

// The contributions grouped by row, in the memory of one device. algorithms/scatter/plan.hpp tells
// how it is made and used.
struct Plan {
  std::size_t rows = 0, count = 0;
  std::shared_ptr<void> order;   // of uint32_t; null if the index was in order already
  std::shared_ptr<void> starts;  // of uint32_t, rows + 1; null if most rows get nothing
  std::shared_ptr<void> light;   // of Piece, in place of `starts`
  std::size_t light_count = 0;
  std::shared_ptr<void> heavy;      // of Piece, level after level
  std::vector<std::size_t> levels;  // how many each has
};

struct MakePlanJob {
  Index index;
  Plan* plan;
};

struct ApplyPlanJob {
  Addends addends;
  const Plan* plan;
};

}  // namespace triarch::impl
