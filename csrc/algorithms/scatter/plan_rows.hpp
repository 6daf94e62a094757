// The plan in which each row gathers its own contributions, in their given order.
//
// A row is heavy if it has more contributions than a piece holds, and light otherwise. A heavy row
// would keep one thread busy for too long, so it is summed in pieces, and the pieces' sums
// likewise, level by level.
//
// A gather uses a quarter of each sector that it fetches. So where rows have contributions all
// over a long array, it goes window by window, and finds the other quarters in the cache. A row is
// then light or heavy within each window, and is known by the key `window * rows + row`.
#pragma once

#include "algorithms/gpu_policies.hpp"
#include "algorithms/scatter/plan_layout.hpp"

#include <triarch/wave.hpp>

#include <algorithm>

namespace triarch::impl {

struct RowTally {
  std::uint32_t light, heavy;
};

// Returns the number of contributions in a window.
inline std::size_t window_span(std::size_t rows, std::size_t count) {
  std::size_t span = rows > count / 6 || count < Window::span / 2 * 3 ? count : Window::span;
  while (blocks_for(count, span) * rows > std::min<std::size_t>(2 * count, UINT32_MAX) &&
         span < count)
    span *= 2;
  return std::min(span, count);
}

// Returns how many of the sorted rows are less than `row`.
TRIARCH_INLINE std::uint32_t count_below(const std::uint32_t* rows, std::size_t count,
                                         std::size_t row) {
  std::size_t low = 0;
  for (std::size_t high = count; low < high;) {
    const std::size_t middle = (low + high) / 2;
    rows[middle] < row ? low = middle + 1 : high = middle;
  }
  return static_cast<std::uint32_t>(low);
}

struct FindStarts {
  const std::uint32_t* rows;
  std::size_t count;
  std::uint32_t* starts;

  TRIARCH_INLINE void operator()(std::size_t row) const {
    starts[row] = count_below(rows, count, row);
  }
};

// Lists the heavy rows, and the light ones if `light` is not null, in any order.
struct ListRows {
  const std::uint32_t* rows;
  std::size_t count;
  Piece *light, *heavy;
  RowTally* tally;

  TRIARCH_INLINE void operator()(std::size_t i) const {
    const std::uint32_t row = rows[i], begin = static_cast<std::uint32_t>(i);
    if (i && rows[i - 1] == row) return;
    const bool is_heavy = i + Piece::most < count && rows[i + Piece::most] == row;
    if (!is_heavy && !light) return;
    const std::size_t reach = is_heavy || count - i < Piece::most ? count - i : Piece::most;
    const std::uint32_t end = begin + count_below(rows + i, reach, std::size_t{row} + 1);
    const auto slot = detail::atomic_fetch_add(is_heavy ? &tally->heavy : &tally->light, 1u);
    (is_heavy ? heavy : light)[slot] = {begin, end, row};
  }
};

// Cuts the heavy rows into pieces whose targets are rows of partial sums, and those again, until
// each row is one piece. The pieces of the last level have the output's rows as their targets.
inline std::vector<Piece> cut_into_levels(std::vector<Piece> keyed, Plan& plan) {
  std::vector<Piece> pieces, rows;
  std::uint32_t made = 0;
  // Cuts a row into pieces, and returns the range of partial sums that replaces it.
  const auto cut = [&](const Piece& row) {
    const std::uint32_t first = made;
    for (std::size_t at = row.begin; at < row.end; at += Piece::most) {
      const auto end = std::min<std::size_t>(at + Piece::most, row.end);
      pieces.push_back({static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(end), made++});
    }
    return Piece{first, made, row.target};
  };

  // A row's partial sums lie side by side, whatever their windows.
  const auto row_count = static_cast<std::uint32_t>(plan.rows);
  for (Piece& part : keyed) {
    plan.windows[part.target / row_count].heavy_pieces +=
        blocks_for(part.end - part.begin, Piece::most);
    part.target %= row_count;
  }
  std::sort(keyed.begin(), keyed.end(), [](const Piece& a, const Piece& b) {
    return a.target != b.target ? a.target < b.target : a.begin < b.begin;
  });
  for (const Piece& part : keyed) {
    const Piece sums = cut(part);
    if (rows.empty() || rows.back().target != sums.target) rows.push_back(sums);
    rows.back().end = sums.end;
  }
  if (plan.windows.size() > 1) {
    std::sort(pieces.begin(), pieces.end(), [](Piece a, Piece b) { return a.begin < b.begin; });
  }
  plan.levels.push_back(made);

  const auto is_heavy = [](const Piece& row) { return row.end - row.begin > Piece::most; };
  while (std::any_of(rows.begin(), rows.end(), is_heavy)) {
    made = 0;
    for (Piece& row : rows) row = cut(row);
    plan.levels.push_back(made);
  }
  pieces.insert(pieces.end(), rows.begin(), rows.end());
  plan.levels.push_back(rows.size());
  return pieces;
}

// Fills in the plan's windows, light rows and heavy pieces from the sorted keys. `heavy` is
// temporary memory with room for every heavy row.
template <class Executor>
void list_rows(Executor& executor, const std::uint32_t* keys, std::size_t span, Piece* heavy,
               RowTally* tally, Plan& plan) {
  const std::size_t count = plan.count;
  for (std::size_t begin = 0; begin < count; begin += span) {
    std::uint32_t first = 0, last = 0;
    executor.copy(&first, keys + begin, sizeof first);
    executor.copy(&last, keys + std::min(begin + span, count) - 1, sizeof last);
    plan.windows.push_back({first % plan.rows, std::size_t{last} - first + 1, 0});
  }
  if (plan.rows / 4 <= count) {
    const std::size_t starts = plan.windows.size() * plan.rows + 1;
    plan.starts = executor.allocate(starts * sizeof(std::uint32_t));
    executor.for_each(starts,
                      FindStarts{keys, count, static_cast<std::uint32_t*>(plan.starts.get())});
  } else {
    plan.light = executor.allocate(count * sizeof(Piece));
  }
  RowTally seen{};
  executor.copy(tally, &seen, sizeof seen);
  executor.for_each(count,
                    ListRows{keys, count, static_cast<Piece*>(plan.light.get()), heavy, tally});
  executor.copy(&seen, tally, sizeof seen);
  if (plan.light) plan.windows = {{0, seen.light, 0}};
  if (!seen.heavy) return;
  std::vector<Piece> pieces(seen.heavy);
  executor.copy(pieces.data(), heavy, pieces.size() * sizeof(Piece));
  pieces = cut_into_levels(std::move(pieces), plan);
  plan.heavy = executor.allocate(pieces.size() * sizeof(Piece));
  executor.copy(plan.heavy.get(), pieces.data(), pieces.size() * sizeof(Piece));
}

template <class T>
struct PieceWork {
  const T* values;
  std::size_t width;
  const std::uint32_t* order;
  // The `heavy` pieces come first and write to `partial`. The light ones follow and add to `out`.
  const Piece* heavy;
  std::size_t heavy_count;
  T *partial, *out;
  const Piece* light;  // if null, `starts` gives one light piece for each row
  const std::uint32_t* starts;

  TRIARCH_INLINE Piece piece(std::size_t i) const {
    if (i < heavy_count) return heavy[i];
    const auto row = static_cast<std::uint32_t>(i - heavy_count);
    return light ? light[row] : Piece{starts[row], starts[row + std::size_t{1}], row};
  }
};

#if !defined(TRIARCH_DEVICE_CPU)

// Sums one component of one piece. The loads of `Depth` contributions are issued at once.
template <class T, unsigned Depth>
struct SumPiece : PieceWork<T> {
  TRIARCH_INLINE void operator()(std::size_t i, std::size_t component) const {
    const PieceWork<T>& work = *this;
    const bool is_partial = i < work.heavy_count;
    const Piece piece = work.piece(i);
    const std::uint32_t size = piece.end - piece.begin;
    if (!size || size > Piece::most) return;
    T* const target =
        (is_partial ? work.partial : work.out) + piece.target * work.width + component;
    // The last round is padded with -0, as adding that changes no number.
    constexpr T nothing = -T{0};
    const T before = is_partial ? nothing : *target;
    const T* const values = work.values + component;
    T sum = nothing;
    for (std::uint32_t done = 0; done < size; done += Depth) {
      std::uint32_t at[Depth];
      T value[Depth];
      TRIARCH_UNROLL
      for (unsigned j = 0; j < Depth; ++j) {
        at[j] = piece.begin + done + j;
        if (work.order && done + j < size) at[j] = work.order[at[j]];
      }
      TRIARCH_UNROLL
      for (unsigned j = 0; j < Depth; ++j) {
        value[j] = done + j < size ? values[at[j] * work.width] : nothing;
      }
      TRIARCH_UNROLL
      for (unsigned j = 0; j < Depth; ++j) sum += value[j];
    }
    *target = before + sum;
  }
};

template <class Executor, class T>
void sum_pieces(Executor& executor, const PieceWork<T>& work, std::size_t pieces,
                std::size_t contributions) {
  using Policy = policy::SumPieces;
  if (contributions / Policy::long_from < pieces) {
    executor.for_each_component(pieces, work.width, SumPiece<T, Policy::short_depth>{work});
  } else {
    executor.for_each_component(pieces, work.width, SumPiece<T, Policy::long_depth>{work});
  }
}

#endif

template <class Executor, class T>
void add_by_rows(Executor& executor, const Plan& plan, T* out, const T* values, std::size_t width) {
  // The scratch memory is taken before anything is added, as its allocation may fail.
  std::size_t partial_rows = 0;
  for (std::size_t l = 0; l + 1 < plan.levels.size(); ++l) partial_rows += plan.levels[l];
  T* partial = nullptr;
  if (partial_rows)
    partial = reinterpret_cast<T*>(executor.scratch(partial_rows * width * sizeof(T)));

  const auto sum = [&](const PieceWork<T>& work, std::size_t light, std::size_t contributions) {
    sum_pieces(executor, work, work.heavy_count + light, contributions);
  };
  const auto* heavy = static_cast<const Piece*>(plan.heavy.get());
  const auto* const starts = static_cast<const std::uint32_t*>(plan.starts.get());
  for (std::size_t w = 0; w < plan.windows.size(); ++w) {
    const Window& window = plan.windows[w];
    sum({values, width, static_cast<const std::uint32_t*>(plan.order.get()), heavy,
         window.heavy_pieces, partial, out + window.first_row * width,
         static_cast<const Piece*>(plan.light.get()),
         starts ? starts + w * plan.rows + window.first_row : nullptr},
        window.rows, plan.count / plan.windows.size());
    heavy += window.heavy_pieces;
  }
  for (std::size_t l = 1; l < plan.levels.size(); ++l) {
    const std::size_t count = plan.levels[l], inner = l + 1 < plan.levels.size() ? count : 0;
    const T* const sums = partial;
    partial += plan.levels[l - 1] * width;
    sum(PieceWork<T>{sums, width, nullptr, heavy, inner, partial, out, heavy, nullptr},
        count - inner, SIZE_MAX);
    heavy += count;
  }
}

}  // namespace triarch::impl
