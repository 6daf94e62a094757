// What a scatter plan keeps, in the memory of one device.
//
// It has no atomics, and the order of its additions follows from the index alone. So every device
// and thread count gives the same bits. None of these sizes may depend on the device.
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
  std::size_t first_row, rows;  // that it can reach; with a list of light rows, that list's extent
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
  std::vector<std::size_t> levels;  // how many each has

  // Some of its memory, which tells its device.
  void* home() const { return (order ? order : starts ? starts : light).get(); }
};

}  // namespace triarch::impl
