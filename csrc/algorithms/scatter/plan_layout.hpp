// What a scatter plan keeps.
#pragma once

#include "support/basics.hpp"

#include <memory>
#include <vector>

namespace triarch::impl {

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

}  // namespace triarch::impl
