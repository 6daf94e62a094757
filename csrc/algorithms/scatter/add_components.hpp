// scatter_add for long rows, of which few fit a wave, and for types that AddRows does not take.
#pragma once

#include "algorithms/loops.hpp"
#include "algorithms/scatter/hot_rows.hpp"

namespace triarch::impl {

// A thread takes one component of a stretch of neighbouring contributions, and sums while they go
// to the same row. A tile is one such piece of work for each thread of a group.
template <class T>
struct AddComponents {
  using Cache = HotRows<Summed<T>, SlotsOfAnyWidth>;
  static constexpr unsigned depth = policy::AddComponents::contributions_per_thread;
  Sums<T> out;
  Contributions<T> in;
  SlotsOfAnyWidth cached;
  std::size_t pieces;
  std::size_t groups;  // each group takes every `groups`-th tile

  std::size_t local_bytes() const {
    return cached.slots ? Cache::local_bytes(cached) + cached.slots * sizeof(std::uint32_t) : 0;
  }

  template <class Thread>
  TRIARCH_ON_DEVICE void operator()(const Thread& thread) const {
    if (in.is_refused()) return;
    const Cache cache(cached, thread.local, thread.group);
    auto* const candidates = reinterpret_cast<std::uint32_t*>(static_cast<Byte*>(thread.local) +
                                                              Cache::local_bytes(cached));
    const std::size_t own = thread.group * scatter_block + thread.id;
    const bool has_hot = cached.slots && cache.admit(thread, in.index, own, candidates);
    const auto add_piece = [&](std::size_t stretch, std::size_t component) {
      add_stretch(stretch * depth, static_cast<unsigned>(component), cache, has_hot);
    };
    for (std::size_t piece = own; piece < pieces; piece += groups * scatter_block) {
      ByComponent<decltype(add_piece)>{cached.width, add_piece}(piece);
    }
    if (has_hot) cache.flush(thread, out);
  }

 private:
  TRIARCH_ON_DEVICE void add_stretch(std::size_t first, unsigned component, const Cache& cache,
                                     bool has_hot) const {
    const std::size_t width = cached.width;
    const auto add = [&](std::size_t row, Summed<T> sum) {
      if (!has_hot || !cache.add(row, component, sum)) out.add(row * width + component, sum);
    };
    std::size_t rows[depth];
    Summed<T> value[depth];
    in.index.load(first, 1, rows);
    in.load_values(first * width + component, width, in.index.count * width, value);
    in.check(rows);
    TRIARCH_UNROLL
    for (unsigned j = 0; j + 1 < depth; ++j) {
      if (rows[j] == rows[j + 1]) {
        value[j + 1] += value[j];
      } else {
        add(rows[j], value[j]);
      }
    }
    // Lanes can share a target only if a row is shorter than a wave. They then add as one.
    if (width < wave::size()) {
      const wave::peers same(rows[depth - 1] * width + component);
      same.reduce(value[depth - 1]);
      if (!same.is_leader()) return;
    }
    add(rows[depth - 1], value[depth - 1]);
  }
};

}  // namespace triarch::impl
