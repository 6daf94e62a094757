// Makes and applies a scatter plan, on every backend. The index is sorted once, stably: within each
// tile for plan_tiles.hpp, and within each window for plan_rows.hpp.
//
// An Executor offers for_each(n, f), for_each_component(rows, width, f), allocate(bytes),
// scratch(bytes), and copy(to, from, bytes), which waits. The CPU has its own sum_pieces and
// sum_stretches, in backends/cpu/plan_sums.hpp.
#pragma once

#include "algorithms/scatter/jobs.hpp"
#include "algorithms/scatter/plan_rows.hpp"
#include "algorithms/scatter/plan_tiles.hpp"
#include "algorithms/sort/jobs.hpp"
#include "support/pool.hpp"

namespace triarch::impl {

struct IndexFlags {
  std::uint32_t out_of_range, unordered;
};

struct CopyIndex {
  Index index;
  std::uint64_t limit;
  std::uint32_t *rows, *order;
  IndexFlags* flags;

  TRIARCH_INLINE void operator()(std::size_t i) const {
    const std::size_t row = index[i];
    if (row >= limit) raise(flags->out_of_range);
    if (i && row < index[i - 1]) raise(flags->unordered);
    rows[i] = static_cast<std::uint32_t>(row);
    order[i] = static_cast<std::uint32_t>(i);
  }

  // Sets a flag, but reads it first, or its cache line would bounce between the writers.
  TRIARCH_INLINE static void raise(std::uint32_t& flag) {
    if (!detail::atomic_read(&flag)) detail::atomic_swap(&flag, 1u);
  }
};

// Turns each contribution's row into a sort key: its tile or window number * `row_count` + row.
struct MakeKeys {
  std::uint32_t* rows;
  std::uint32_t row_count, span;

  TRIARCH_INLINE void operator()(std::size_t i) const {
    rows[i] += static_cast<std::uint32_t>(i) / span * row_count;
  }
};

template <class Executor>
void sort_within_spans(Executor& executor, std::uint32_t* rows, std::size_t span, Plan& plan) {
  const std::size_t spans = blocks_for(plan.count, span);
  if (spans > 1) {
    executor.for_each(plan.count, MakeKeys{rows, static_cast<std::uint32_t>(plan.rows),
                                           static_cast<std::uint32_t>(span)});
  }
  Byte* const keys = reinterpret_cast<Byte*>(rows);
  PairsJob sort{};
  sort.count = plan.count;
  sort.keys = {{{keys, 4, 0, 0, 4, Kind::unsigned_integer, false, true}}, 1};
  sort.key_array = {keys, 4};
  sort.values = {static_cast<Byte*>(plan.order.get()), 4};
  sort.limit_to(bit_width(spans * plan.rows - 1));
  run(executor, sort);
}

template <class Executor>
void make_plan(Executor& executor, const Index& index, Plan& plan) {
  const std::size_t count = index.count, padded = blocks_for(count, Tiles::size) * Tiles::size;
  Layout layout;
  layout.add(count * sizeof(std::uint32_t));
  const std::size_t flags_at = layout.add(sizeof(IndexFlags));
  const std::size_t tally_at = layout.add(sizeof(RowTally));
  const std::size_t heavy_at = layout.add(count / Piece::most * sizeof(Piece));
  const std::shared_ptr<void> memory =
      executor.allocate(layout.size());  // the sort needs the scratch memory
  Byte* const temporary = static_cast<Byte*>(memory.get());
  auto* const keys = reinterpret_cast<std::uint32_t*>(temporary);
  auto* const flags = reinterpret_cast<IndexFlags*>(temporary + flags_at);
  plan.order = executor.allocate((padded + Plan::look_ahead) * sizeof(std::uint32_t));
  auto* const order = static_cast<std::uint32_t*>(plan.order.get());

  IndexFlags seen{};
  executor.copy(flags, &seen, sizeof seen);
  executor.for_each(count, CopyIndex{index, index.limit(), keys, order, flags});
  executor.copy(&seen, flags, sizeof seen);
  if (seen.out_of_range) reject_index(executor, index);

  std::size_t span = count;
  if (seen.unordered) {
    plan.stretches = Tiles::stretches_for(index.rows, count);
    span = plan.stretches ? Tiles::size : window_span(index.rows, count);
    sort_within_spans(executor, keys, span, plan);
    if (plan.stretches) {
      executor.for_each(padded,
                        MakeEntries{keys, order, count, static_cast<std::uint32_t>(index.rows)});
    }
    const std::uint32_t zeros[Plan::look_ahead] = {};
    executor.copy(order + (plan.stretches ? padded : count), zeros, sizeof zeros);
  } else {
    plan.order.reset();
  }
  if (plan.stretches) return;
  list_rows(executor, keys, span, reinterpret_cast<Piece*>(temporary + heavy_at),
            reinterpret_cast<RowTally*>(temporary + tally_at), plan);
}

template <class Executor>
void apply_plan(Executor& executor, const ApplyPlanJob& job) {
  job.addends.with_floats([&](auto* out, const auto* values) {
    if (job.plan->stretches)
      return add_by_tiles(executor, *job.plan, out, values, job.addends.width);
    add_by_rows(executor, *job.plan, out, values, job.addends.width);
  });
}

}  // namespace triarch::impl
