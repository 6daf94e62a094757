// What a scatter plan keeps, in the memory of one device.
//
// A plan adds without atomics, in an order that follows from the index alone, so every device and
// thread count gives the same bits. The sizes here must therefore not depend on the device.
#pragma once

#include "support/basics.hpp"

#include <memory>
#include <vector>

namespace triarch::impl {

// The contributions from `begin` to `end` of the plan's order, whose sum goes to row `target`.
struct Piece {
  static constexpr std::uint32_t most = 64;  // contributions
  std::uint32_t begin, end, target;
};

// A stretch of the contributions, short enough that its values stay in the cache.
struct Window {
  static constexpr std::size_t span = 1 << 21;
  // The range of rows that the window reaches, or with Plan::light, the extent of that list.
  std::size_t first_row, rows;
  std::size_t heavy_pieces;
};

// plan_tiles.hpp tells how a plan with stretches works, and plan_rows.hpp how the others do.
struct Plan {
  static constexpr std::uint32_t look_ahead =
      64;  // zeros after the order, for the CPU's prefetches

  std::size_t rows = 0, count = 0;
  std::shared_ptr<void> order;  // of uint32_t; null if the index was in order already
  std::size_t stretches = 0;
  std::vector<Window> windows;
  std::shared_ptr<void> starts;     // of uint32_t, for each row of each window, and one more
  std::shared_ptr<void> light;      // of Piece, in place of `starts` if most rows get nothing
  std::shared_ptr<void> heavy;      // of Piece, level after level
  std::vector<std::size_t> levels;  // the number of heavy pieces in each level

  // Returns an address in the plan's memory, from which its device can be found.
  void* home() const { return (order ? order : starts ? starts : light).get(); }
};

}  // namespace triarch::impl
