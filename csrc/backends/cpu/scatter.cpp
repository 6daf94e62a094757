// scatter_add without atomics. A small output gets a private copy for each thread. A large one is
// shared out by rows, and each thread picks its own contributions from the blocks that have any.
#include "algorithms/scatter/plan.hpp"
#include "backends/cpu/executor.hpp"
#include "backends/cpu/output_lock.hpp"
#include "backends/cpu/plan_sums.hpp"

namespace triarch::impl {
namespace {

using Policy = policy::HostScatter;
constexpr std::size_t block = Policy::block;

struct Reach {
  std::size_t least, greatest;
};

// The rows to add. A scalar is one row, with a step of 0.
template <class T>
struct Values {
  const T* start;
  std::size_t step;
};

template <class Row>
void measure_blocks(const Row* index, std::size_t count, Reach* reaches, std::size_t threads) {
  detail::run_parts(
      blocks_for(count, block), threads, [&](std::size_t, std::size_t b, std::size_t end) {
        for (; b < end; ++b) {
          Row least = ~Row{0}, greatest = 0;
          for (std::size_t i = b * block, stop = std::min(count, i + block); i < stop; ++i) {
            least = std::min(least, index[i]);
            greatest = std::max(greatest, index[i]);
          }
          reaches[b] = {least, greatest};
        }
      });
}

// Returns whether every index is below `limit`. It tests the top bit of a difference, as baseline
// x86 has no vector comparison of 64-bit numbers.
template <class Row>
bool is_in_range(const Row* index, std::size_t count, std::uint64_t limit, std::size_t threads) {
  constexpr Row top = ~(~Row{0} >> 1);
  std::atomic<bool> is_outside{false};
  detail::run_parts(count, threads, [&](std::size_t, std::size_t i, std::size_t end) {
    if (limit > top) {
      if (i < end && *std::max_element(index + i, index + end) >= limit) is_outside = true;
      return;
    }
    const auto last = static_cast<Row>(limit - 1);
    Row seen = 0;
    for (; i < end; ++i) seen |= index[i] | (last - index[i]);
    if (seen & top) is_outside = true;
  });
  return !is_outside;
}

// Adds the `count` contributions at position(0), position(1), and so on, to some of `rows` rows.
template <class T, class Row, class Position>
void add(T* out, std::size_t rows, const Row* index, Values<T> values, std::size_t width,
         std::size_t count, const Position& position) {
  constexpr std::size_t ahead = Policy::prefetch_distance;
  const bool prefetches = rows * width * sizeof(T) >= Policy::prefetch_from_bytes && count > ahead;
  const auto in_width = [=](auto fixed) {
    const std::size_t n = fixed() ? fixed() : width;
    const auto add_one = [=](std::size_t j) {
      T* __restrict__ const row = out + index[position(j)] * n;
      const T* __restrict__ const value = values.start + position(j) * values.step;
      for (std::size_t c = 0; c < n; ++c) row[c] += value[c];
    };
    std::size_t j = 0;
    for (const std::size_t end = prefetches ? count - ahead : 0; j < end; ++j) {
      __builtin_prefetch(out + index[position(j + ahead)] * n, 1);
      add_one(j);
    }
    for (; j < count; ++j) add_one(j);
  };
  if (width == 1) return in_width(std::integral_constant<std::size_t, 1>());
  if (width == 2) return in_width(std::integral_constant<std::size_t, 2>());
  if (width == 3) return in_width(std::integral_constant<std::size_t, 3>());
  in_width(std::integral_constant<std::size_t, 0>());
}

template <class T, class Row>
void add_range(T* out, std::size_t rows, const Row* index, Values<T> values, std::size_t width,
               std::size_t begin, std::size_t end) {
  add(out, rows, index, values, width, end - begin, [=](std::size_t j) { return begin + j; });
}

template <class T, class Row>
void add_privately(HostExecutor& executor, const ScatterJob& job, T* out, const Row* index,
                   Values<T> values, std::size_t threads) {
  const std::size_t width = job.addends.width, size = job.index.rows * width;
  const std::size_t stride = blocks_for(size, 64) * 64;  // no two threads share a cache line
  T* const copies = reinterpret_cast<T*>(executor.scratch(threads * stride * sizeof(T)));
  detail::run_parts(
      job.index.count, threads, [&](std::size_t part, std::size_t begin, std::size_t end) {
        std::fill_n(copies + part * stride, size, static_cast<T>(-T{0}));
        add_range(copies + part * stride, job.index.rows, index, values, width, begin, end);
      });
  for (std::size_t part = 0; part < threads; ++part) {
    for (std::size_t i = 0; i < size; ++i) out[i] += copies[part * stride + i];
  }
}

template <class T, class Row>
void add_by_rows(const ScatterJob& job, T* out, const Row* index, Values<T> values,
                 const Reach* reaches, Reach all, std::size_t threads) {
  const std::size_t count = job.index.count, width = job.addends.width;
  detail::run_parts(
      all.greatest - all.least + 1, threads, [&](std::size_t, std::size_t low, std::size_t high) {
        low += all.least, high += all.least;
        for (std::size_t begin = 0; begin < count; begin += block) {
          const Reach reach = reaches[begin / block];
          const std::size_t end = std::min(count, begin + block);
          if (reach.greatest < low || reach.least >= high) continue;
          if (reach.least >= low && reach.greatest < high) {
            add_range(out, high - low, index, values, width, begin, end);
            continue;
          }
          std::size_t mine[block], found = 0;
          for (std::size_t i = begin; i < end; ++i) {
            mine[found] = i;
            found += index[i] - low < high - low;
          }
          add(out, high - low, index, values, width, found, [&](std::size_t j) { return mine[j]; });
        }
      });
}

template <class T, class Row>
void scatter(HostExecutor& executor, const ScatterJob& job, T* out, const Row* index,
             Values<T> values) {
  const std::size_t count = job.index.count, width = job.addends.width, rows = job.index.rows;
  const std::size_t threads = detail::threads_for(count * width, policy::Grain::scatter);
  const bool is_small =
      rows * width * sizeof(T) <= Policy::most_private_bytes && rows * threads <= count;
  if (threads == 1 || is_small) {
    if (job.checked && !is_in_range(index, count, job.index.limit(), threads)) {
      reject_index(executor, job.index);
    }
    if (threads == 1) return add_range(out, rows, index, values, width, 0, count);
    return add_privately(executor, job, out, index, values, threads);
  }
  const std::size_t blocks = blocks_for(count, block);
  auto* const reaches = reinterpret_cast<Reach*>(executor.scratch(blocks * sizeof(Reach)));
  measure_blocks(index, count, reaches, threads);
  Reach all{~std::size_t{0}, 0};
  for (std::size_t b = 0; b < blocks; ++b) {
    all = {std::min(all.least, reaches[b].least), std::max(all.greatest, reaches[b].greatest)};
  }
  if (all.greatest >= job.index.limit()) reject_index(executor, job.index);
  add_by_rows(job, out, index, values, reaches, all, threads);
}

}  // namespace

void run(HostExecutor& executor, const ScatterJob& job) {
  const Addends& addends = job.addends;
  const OutputLock lock(addends.out, job.index.rows * addends.width * addends.size);
  addends.with_type([&](auto number) {
    using T = decltype(number);
    T* const out = static_cast<T*>(addends.out);
    Values<T> values{static_cast<const T*>(addends.values), addends.width};
    std::vector<T> row(addends.values ? 0 : addends.width);
    for (std::size_t c = 0; c < row.size(); ++c) {
      std::memcpy(&row[c], &addends.scalar[c % 2], sizeof(T));
    }
    if (!addends.values) values = {row.data(), 0};
    if (job.index.wide) {
      scatter(executor, job, out, static_cast<const std::uint64_t*>(job.index.start), values);
    } else {
      scatter(executor, job, out, static_cast<const std::uint32_t*>(job.index.start), values);
    }
  });
}

void run(HostExecutor& executor, const MakePlanJob& job) {
  make_plan(executor, job.index, *job.plan);
}

void run(HostExecutor& executor, const ApplyPlanJob& job) {
  const OutputLock lock(job.addends.out, job.plan->rows * job.addends.width * job.addends.size);
  apply_plan(executor, job);
}

}  // namespace triarch::impl
