// scatter_add without atomics. A small output gets a private copy for each thread. A large one is
// shared out by rows, and each thread picks its own contributions from the blocks that have any.
#include "algorithms/scatter/plan.hpp"
#include "backends/cpu/executor.hpp"

namespace triarch::impl {
namespace {

constexpr std::size_t block = 1024;
constexpr std::size_t most_private_bytes = 256 << 10;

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

// Adds the `count` contributions at position(0), position(1), and so on.
template <class T, class Row, class Position>
void add(T* out, const Row* index, Values<T> values, std::size_t width, std::size_t count,
         const Position& position) {
  const auto in_width = [&](auto fixed) {
    const std::size_t n = fixed() ? fixed() : width;
    for (std::size_t j = 0; j < count; ++j) {
      __builtin_prefetch(out + index[position(std::min(j + 16, count - 1))] * n, 1);
      T* __restrict__ const row = out + index[position(j)] * n;
      const T* __restrict__ const value = values.start + position(j) * values.step;
      for (std::size_t c = 0; c < n; ++c) row[c] += value[c];
    }
  };
  if (width == 1) return in_width(std::integral_constant<std::size_t, 1>());
  if (width == 2) return in_width(std::integral_constant<std::size_t, 2>());
  if (width == 3) return in_width(std::integral_constant<std::size_t, 3>());
  in_width(std::integral_constant<std::size_t, 0>());
}

template <class T, class Row>
void add_range(T* out, const Row* index, Values<T> values, std::size_t width, std::size_t begin,
               std::size_t end) {
  add(out, index, values, width, end - begin, [=](std::size_t j) { return begin + j; });
}

template <class T, class Row>
void add_privately(HostExecutor& executor, const ScatterJob& job, T* out, const Row* index,
                   Values<T> values, std::size_t threads) {
  const std::size_t width = job.addends.width, size = job.index.rows * width;
  const std::size_t stride = blocks_for(size, 64) * 64;  // no two threads share a cache line
  T* const copies = reinterpret_cast<T*>(executor.scratch(threads * stride * sizeof(T)));
  detail::run_parts(job.index.count, threads,
                    [&](std::size_t part, std::size_t begin, std::size_t end) {
                      std::fill_n(copies + part * stride, size, static_cast<T>(-T{0}));
                      add_range(copies + part * stride, index, values, width, begin, end);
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
            add_range(out, index, values, width, begin, end);
            continue;
          }
          std::size_t mine[block], found = 0;
          for (std::size_t i = begin; i < end; ++i) {
            mine[found] = i;
            found += index[i] - low < high - low;
          }
          add(out, index, values, width, found, [&](std::size_t j) { return mine[j]; });
        }
      });
}

template <class T, class Row>
void scatter(HostExecutor& executor, const ScatterJob& job, T* out, const Row* index,
             Values<T> values) {
  const std::size_t count = job.index.count, width = job.addends.width, rows = job.index.rows;
  const std::size_t threads = detail::threads_for(count * width, 32768);
  const bool is_small = rows * width * sizeof(T) <= most_private_bytes && rows * threads <= count;
  Reach* reaches = nullptr;
  Reach all{~std::size_t{0}, 0};
  if (job.checked || (threads > 1 && !is_small)) {
    reaches = reinterpret_cast<Reach*>(executor.scratch(blocks_for(count, block) * sizeof(Reach)));
    measure_blocks(index, count, reaches, threads);
    for (std::size_t b = 0; b < blocks_for(count, block); ++b) {
      all = {std::min(all.least, reaches[b].least), std::max(all.greatest, reaches[b].greatest)};
    }
    if (all.greatest >= job.index.limit()) reject_index(executor, job.index);
  }
  if (threads == 1) return add_range(out, index, values, width, 0, count);
  if (is_small) return add_privately(executor, job, out, index, values, threads);
  add_by_rows(job, out, index, values, reaches, all, threads);
}

}  // namespace

void run(HostExecutor& executor, const ScatterJob& job) {
  const Addends& addends = job.addends;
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
  apply_plan(executor, job);
}

}  // namespace triarch::impl
