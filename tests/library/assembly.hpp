// Data for scatter_add, with its sum worked out on the host. The values are whole numbers, so a sum
// in any order is exact.
#pragma once

#include <cstddef>
#include <random>
#include <string>
#include <vector>

template <class T, class Index>
struct Assembly {
  std::size_t rows, width;
  std::vector<Index> index;
  std::vector<T> values, start, expected;

  template <class Pattern>
  Assembly(std::size_t count, std::size_t row_count, std::size_t row_width, const Pattern& pattern)
      : rows(row_count), width(row_width), start(rows * width, 2), expected(start) {
    std::minstd_rand random(static_cast<unsigned>(count + width));
    for (std::size_t i = 0; i < count; ++i) {
      index.push_back(static_cast<Index>(pattern(i, random()) % rows));
      for (std::size_t c = 0; c < width; ++c) {
        values.push_back(static_cast<T>(random() % 19) - 8);
        expected[index[i] * width + c] += values.back();
      }
    }
  }

  std::string name() const {
    return std::to_string(index.size()) + " into " + std::to_string(rows) + " rows of " +
           std::to_string(width);
  }
};

// Calls f with an Assembly for each kind of index and each size of output that has its own method.
template <class T, class Index, class F>
void for_patterns(std::size_t count, std::size_t width, const F& f) {
  using Case = Assembly<T, Index>;
  using std::size_t;
  const auto any = [](size_t, size_t r) { return r; };
  f(Case(count, count / 3 + 1, width, [](size_t i, size_t) { return i / 3; }));
  f(Case(count, count / 5 + 1, width, [](size_t i, size_t) { return (i + 7) / 67; }));
  f(Case(count, count / 3 + 1, width, any));
  f(Case(count, count * 5 + 1, width, [](size_t, size_t r) { return r % 3 ? r % 11 : r; }));
  f(Case(count, 16, width, any));
  f(Case(count, 1, width, any));
  f(Case(count, count / 256 + 1, width, [](size_t i, size_t) { return i / 5; }));
  f(Case(count, count / 257 + 1, width, [](size_t i, size_t) { return i / 5; }));
}
