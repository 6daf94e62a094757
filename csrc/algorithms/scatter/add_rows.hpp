// scatter_add for short rows.
//
// Each wave works alone. Finding peers (lanes with the same target row) takes a lane for each row,
// but memory is fastest with a lane for each number, so the rows pass through local memory on their
// way in and out. A lane takes a few neighbouring rows and first sums those with the same target
// itself, which spares the wave most of its shuffles.
#pragma once

#include "algorithms/scatter/hot_rows.hpp"

namespace triarch::impl {

template <class T, unsigned Width>
struct AddRows {
  using Cache = HotRows<T, SlotsFor<Width>>;
  static constexpr unsigned depth = policy::AddRows::rows_per_thread(Width);
  static constexpr unsigned tile = scatter_block * depth;
  static constexpr std::size_t tile_bytes = tile * (sizeof(std::size_t) + Width * sizeof(T));
  static_assert(tile_bytes >= SlotsFor<Width>::slots * sizeof(std::uint32_t));

  Sums<T> out;
  Contributions<T> in;
  std::size_t groups;  // each group takes every `groups`-th tile
  bool cached;

  std::size_t local_bytes() const { return tile_bytes + (cached ? Cache::local_bytes({}) : 0); }

  template <class Thread>
  TRIARCH_ON_DEVICE void operator()(const Thread& thread) const {
    if (in.is_refused()) return;
    const Cache cache({}, static_cast<Byte*>(thread.local) + tile_bytes, thread.group);
    const std::size_t count = in.index.count;
    const bool has_hot =
        cached && cache.admit(thread, in.index, thread.group * tile + thread.id * depth,
                              static_cast<std::uint32_t*>(thread.local));
    for (std::size_t first = thread.group * tile; first < count; first += groups * tile) {
      add_tile(thread, cache, has_hot, first);
    }
    if (has_hot) cache.flush(thread, out);
  }

 private:
  template <class Thread>
  TRIARCH_ON_DEVICE void add_tile(const Thread& thread, const Cache& cache, bool has_hot,
                                  std::size_t first) const {
    const unsigned lane = wave::lane(), lanes = wave::size(), start = (thread.id - lane) * depth;
    auto* const local = static_cast<std::size_t*>(thread.local);
    std::size_t* const targets = local + start;
    T* const staged = reinterpret_cast<T*>(local + tile) + start * Width;
    first += start;

    // Lanes past the end of the input add zeros to the last contribution's row.
    std::size_t rows[depth];
    T loaded[depth * Width], sums[depth][Width];
    in.index.load(first + lane * depth, 1, rows);
    in.load_values(first * Width + lane, lanes, in.index.count * Width, loaded);
    in.check(rows);
    TRIARCH_UNROLL
    for (unsigned j = 0; j < depth * Width; ++j) staged[lane + j * lanes] = loaded[j];
    thread.wave_barrier();
    TRIARCH_UNROLL
    for (unsigned j = 0; j < depth * Width; ++j)
      sums[j / Width][j % Width] = staged[lane * depth * Width + j];
    thread.wave_barrier();

    // Combines sums with the same row, and packs the remaining ones in their given order.
    const bool matches =
        Width > policy::AddRows::always_match_above || rows_repeat(thread, rows[0], 1);
    bool remains[depth];
    unsigned slot = 0, total = 0;
    TRIARCH_UNROLL
    for (unsigned j = 0; j < depth; ++j) {
      remains[j] = combine(rows, sums, j, matches);
      const auto votes = thread.wave_ballot(remains[j]);
      total += detail::wave_lanes::count(votes);
      slot += detail::wave_lanes::count(votes & ((decltype(votes){1} << lane) - 1));
    }
    TRIARCH_UNROLL
    for (unsigned j = 0; j < depth; ++j) {
      if (!remains[j]) continue;
      TRIARCH_UNROLL
      for (unsigned c = 0; c < Width; ++c) staged[slot * Width + c] = sums[j][c];
      targets[slot++] = rows[j];
    }
    thread.wave_barrier();
    for (unsigned at = lane; at < total * Width; at += lanes) {
      const std::size_t row = targets[at / Width];
      if (has_hot && cache.add(row, at % Width, staged[at])) continue;
      out.add(row * Width + at % Width, staged[at]);
    }
    thread.wave_barrier();
  }

  // Adds sum j to the lane's next sum if that has the same row, or else, with `matches`, to the
  // leader of its peers in the wave. Returns true if this lane must still add sum j to the output.
  TRIARCH_ON_DEVICE bool combine(const std::size_t (&rows)[depth], T (&sums)[depth][Width],
                                 unsigned j, bool matches) const {
    const unsigned next = (j + 1) % depth;
    if (next && rows[j] == rows[next]) {
      TRIARCH_UNROLL
      for (unsigned c = 0; c < Width; ++c) sums[next][c] += sums[j][c];
      return false;
    }
    if (!matches) return true;
    // Rows that fit are compared in 32 bits, where the match instruction and ballots are faster.
    const wave::peers same =
        in.index.rows >> 32 ? wave::peers(rows[j]) : wave::peers(static_cast<unsigned>(rows[j]));
    same.reduce(sums[j]);
    return same.is_leader();
  }
};

}  // namespace triarch::impl
