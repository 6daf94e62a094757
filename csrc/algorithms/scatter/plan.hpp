// Makes and applies a scatter plan, on every backend.
//
// The index is sorted once, stably. Then each row sums its own contributions in their given order,
// with no atomics. A heavy row, one with more than `piece_size` of them, would keep one thread busy
// for too long. It is summed in pieces, and the pieces' sums likewise, level by level. The order of
// the additions follows from the index alone, so every device and thread count gives the same bits.
//
// An Executor offers for_each(n, f), for_each_component(rows, width, f), allocate(bytes),
// scratch(bytes), and copy(to, from, bytes), which waits.
#pragma once

#include "algorithms/scatter/jobs.hpp"
#include "algorithms/sort/jobs.hpp"
#include "support/pool.hpp"

#include <triarch/wave.hpp>

namespace triarch::impl {

constexpr std::uint32_t piece_size = 128;
constexpr std::uint32_t look_ahead = 32;  // zeros after the order, for the CPU's prefetches

struct Tally {
  std::uint32_t out_of_range, unordered, light, heavy;
};

struct CopyIndex {
  Index index;
  std::uint64_t limit;
  std::uint32_t *rows, *order;
  Tally* tally;

  TRIARCH_INLINE void operator()(std::size_t i) const {
    const std::size_t row = index[i];
    if (row >= limit) raise(tally->out_of_range);
    if (i && row < index[i - 1]) raise(tally->unordered);
    rows[i] = static_cast<std::uint32_t>(row);
    order[i] = static_cast<std::uint32_t>(i);
  }

  // Reads first: a line that every thread writes would go from cache to cache.
  TRIARCH_INLINE static void raise(std::uint32_t& flag) {
    if (!detail::atomic_read(&flag)) detail::atomic_swap(&flag, 1u);
  }
};

// How many of the sorted rows are less than `row`.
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
  Tally* tally;

  TRIARCH_INLINE void operator()(std::size_t i) const {
    const std::uint32_t row = rows[i], begin = static_cast<std::uint32_t>(i);
    if (i && rows[i - 1] == row) return;
    const bool is_heavy = i + piece_size < count && rows[i + piece_size] == row;
    if (!is_heavy && !light) return;
    const std::size_t reach = is_heavy || count - i < piece_size ? count - i : piece_size;
    const std::uint32_t end = begin + count_below(rows + i, reach, std::size_t{row} + 1);
    const auto slot = detail::atomic_fetch_add(is_heavy ? &tally->heavy : &tally->light, 1u);
    (is_heavy ? heavy : light)[slot] = {begin, end, row};
  }
};

// Cuts the heavy rows into pieces whose targets are rows of partial sums, and those again, until
// each row is one piece. The pieces of the last level have the output's rows as their targets.
inline std::vector<Piece> cut_into_levels(std::vector<Piece> rows,
                                          std::vector<std::size_t>& levels) {
  const auto is_heavy = [](const Piece& row) { return row.end - row.begin > piece_size; };
  std::sort(rows.begin(), rows.end(), [](Piece a, Piece b) { return a.begin < b.begin; });
  std::vector<Piece> pieces;
  while (std::any_of(rows.begin(), rows.end(), is_heavy)) {
    std::uint32_t made = 0;
    for (Piece& row : rows) {
      const std::uint32_t first = made;
      for (std::size_t at = row.begin; at < row.end; at += piece_size) {
        const auto end = std::min<std::size_t>(at + piece_size, row.end);
        pieces.push_back({static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(end), made++});
      }
      row = {first, made, row.target};
    }
    levels.push_back(made);
  }
  pieces.insert(pieces.end(), rows.begin(), rows.end());
  levels.push_back(rows.size());
  return pieces;
}

template <class Executor>
void make_plan(Executor& executor, const Index& index, Plan& plan) {
  const std::size_t count = index.count;
  Layout layout;
  layout.add(count * sizeof(std::uint32_t));
  const std::size_t tally_at = layout.add(sizeof(Tally));
  const std::size_t heavy_at = layout.add(count / piece_size * sizeof(Piece));
  const std::shared_ptr<void> memory =
      executor.allocate(layout.size());  // the sort has the scratch
  Byte* const temporary = static_cast<Byte*>(memory.get());
  auto* const rows = reinterpret_cast<std::uint32_t*>(temporary);
  auto* const tally = reinterpret_cast<Tally*>(temporary + tally_at);
  auto* const heavy = reinterpret_cast<Piece*>(temporary + heavy_at);
  plan.order = executor.allocate((count + look_ahead) * sizeof(std::uint32_t));
  auto* const order = static_cast<std::uint32_t*>(plan.order.get());

  Tally seen{};
  executor.copy(tally, &seen, sizeof seen);
  executor.for_each(count, CopyIndex{index, index.limit(), rows, order, tally});
  executor.copy(&seen, tally, sizeof seen);
  if (seen.out_of_range) reject_index(executor, index);
  if (seen.unordered) {
    PairsJob sort{};
    sort.count = count;
    sort.keys = {{{temporary, 4, 0, 0, 4, Kind::unsigned_integer, false, true}}, 1};
    sort.key_array = {temporary, 4};
    sort.values = {reinterpret_cast<Byte*>(order), 4};
    sort.limit_to(bit_width(index.rows - 1));
    run(executor, sort);
    const std::uint32_t zeros[look_ahead] = {};
    executor.copy(order + count, zeros, sizeof zeros);
  } else {
    plan.order.reset();
  }

  if (index.rows / 4 <= count) {
    plan.starts = executor.allocate((index.rows + 1) * sizeof(std::uint32_t));
    executor.for_each(index.rows + 1,
                      FindStarts{rows, count, static_cast<std::uint32_t*>(plan.starts.get())});
  } else {
    plan.light = executor.allocate(count * sizeof(Piece));
  }
  executor.for_each(count,
                    ListRows{rows, count, static_cast<Piece*>(plan.light.get()), heavy, tally});
  executor.copy(&seen, tally, sizeof seen);
  plan.light_count = seen.light;
  if (!seen.heavy) return;
  std::vector<Piece> pieces(seen.heavy);
  executor.copy(pieces.data(), heavy, pieces.size() * sizeof(Piece));
  pieces = cut_into_levels(std::move(pieces), plan.levels);
  plan.heavy = executor.allocate(pieces.size() * sizeof(Piece));
  executor.copy(plan.heavy.get(), pieces.data(), pieces.size() * sizeof(Piece));
}

// Sums one component of one piece: of pieces[i], or if there are none, of light row i.
template <class T>
struct SumPiece {
  T* out;
  const T* values;
  std::size_t width;
  const std::uint32_t* order;
  const std::uint32_t* starts;
  const Piece* pieces;
  bool replace;  // the target is a partial sum, not the caller's output

  TRIARCH_INLINE void operator()(std::size_t i, std::size_t component) const {
    const Piece piece =
        pieces ? pieces[i] : Piece{starts[i], starts[i + 1], static_cast<std::uint32_t>(i)};
    const std::uint32_t size = piece.end - piece.begin;
    if (!size || size > piece_size) return;
    T* const target = out + piece.target * width + component;
    // Adding -0 changes no number. It pads the last round, in which all loads are issued at once.
    constexpr T nothing = -T{0};
    constexpr unsigned depth = 4;
    const T before = replace ? nothing : *target;
    T sum = nothing;
    for (std::uint32_t done = 0; done < size; done += depth) {
      std::uint32_t at[depth];
      T value[depth];
      TRIARCH_UNROLL
      for (unsigned j = 0; j < depth; ++j) {
        at[j] = piece.begin + done + j;
        if (!order || done + j >= size) continue;
#if defined(TRIARCH_DEVICE_CPU)
        __builtin_prefetch(values + order[at[j] + std::size_t{look_ahead}] * width + component);
#endif
        at[j] = order[at[j]];
      }
      TRIARCH_UNROLL
      for (unsigned j = 0; j < depth; ++j) {
        value[j] = done + j < size ? values[at[j] * width + component] : nothing;
      }
      TRIARCH_UNROLL
      for (unsigned j = 0; j < depth; ++j) sum += value[j];
    }
    *target = before + sum;
  }
};

template <class Executor, class T>
void apply_plan(Executor& executor, const Plan& plan, T* out, const T* values, std::size_t width) {
  // Before anything is added, as it may fail.
  std::size_t partial_rows = 0;
  for (std::size_t l = 0; l + 1 < plan.levels.size(); ++l) partial_rows += plan.levels[l];
  T* partial = nullptr;
  if (partial_rows)
    partial = reinterpret_cast<T*>(executor.scratch(partial_rows * width * sizeof(T)));

  const auto* order = static_cast<const std::uint32_t*>(plan.order.get());
  executor.for_each_component(
      plan.starts ? plan.rows : plan.light_count, width,
      SumPiece<T>{out, values, width, order, static_cast<const std::uint32_t*>(plan.starts.get()),
                  static_cast<const Piece*>(plan.light.get()), false});
  const auto* pieces = static_cast<const Piece*>(plan.heavy.get());
  for (const std::size_t& count : plan.levels) {
    const bool last = &count == &plan.levels.back();
    executor.for_each_component(
        count, width,
        SumPiece<T>{last ? out : partial, values, width, order, nullptr, pieces, !last});
    if (last) break;
    values = partial;
    order = nullptr;
    partial += count * width;
    pieces += count;
  }
}

template <class Executor>
void apply_plan(Executor& executor, const ApplyPlanJob& job) {
  job.addends.with_floats([&](auto* out, const auto* values) {
    apply_plan(executor, *job.plan, out, values, job.addends.width);
  });
}

}  // namespace triarch::impl
