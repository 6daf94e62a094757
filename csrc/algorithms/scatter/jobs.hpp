// The validated arguments of triarch_scatter_add and of a scatter plan's calls.
#pragma once

#include "algorithms/scatter/plan_layout.hpp"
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

  // Returns the bound of valid indices. A negative index, read as unsigned, is at least this bound.
  std::uint64_t limit() const {
    return is_signed && !wide ? std::min<std::uint64_t>(rows, std::uint64_t{1} << 31) : rows;
  }

  TRIARCH_INLINE std::size_t operator[](std::size_t i) const {
    return wide ? read_once(static_cast<const unsigned long long*>(start) + i)
                : read_once(static_cast<const unsigned*>(start) + i);
  }

  // Loads the N indices at `first`, `first + step` and so on, all at once. Past the end, it repeats
  // the last index.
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

// Throws an error that names the first index that is out of range.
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

// Rows of `width` numbers. A complex number counts as two, and integers wrap around.
struct Addends {
  void* out;
  const void* values;  // if null, every contribution is the scalar
  std::size_t width;   // from 1 to 2^31 - 1
  std::size_t size;    // of a number: 4 or 8, and for an integer also 1 or 2
  bool is_floating;
  std::uint64_t scalar[2];  // for a row's even and odd numbers, in the low bytes

  bool is_double() const { return is_floating && size == 8; }

  // Calls f with a value of the type in which the numbers are added.
  template <class F>
  void with_type(const F& f) const {
    if (is_floating) return size == 8 ? f(double{}) : f(float{});
    switch (size) {
      case 8: return f(static_cast<unsigned long long>(0));
      case 4: return f(std::uint32_t{});
      case 2: return f(std::uint16_t{});
      default: return f(std::uint8_t{});
    }
  }

  // Calls f(out, values) with float or double pointers. A plan takes no other type, and no scalar.
  template <class F>
  void with_floats(const F& f) const {
    if (size == 8) return f(static_cast<double*>(out), static_cast<const double*>(values));
    f(static_cast<float*>(out), static_cast<const float*>(values));
  }
};

struct ScatterJob {
  Addends addends;
  Index index;
  bool checked;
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
