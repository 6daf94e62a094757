// The sums of a scatter plan on the CPU. They add in the very order that the GPUs' kernels do.
#pragma once

#include "algorithms/scatter/plan.hpp"
#include "backends/cpu/executor.hpp"

namespace triarch::impl {

// Sums the pieces from `begin` to `end`. `Width` is 0 if the width is not known at compile time.
template <std::size_t Width, class T>
void sum_some_pieces(const PieceWork<T> work, std::size_t begin, std::size_t end) {
  const std::size_t width = Width ? Width : work.width;
  for (std::size_t i = begin; i < end; ++i) {
    const Piece piece = work.piece(i);
    if (piece.end - piece.begin - 1 >= Piece::most) continue;  // the piece is empty or heavy
    const bool is_partial = i < work.heavy_count;
    T* const target = (is_partial ? work.partial : work.out) + piece.target * width;
    for (std::size_t component = 0; component < width; ++component) {
      const T* const values = work.values + component;
      T sum = -T{0};
      if (work.order) {
        for (std::size_t at = piece.begin; at < piece.end; ++at) {
          // Prefetches into the L2 cache, which can have more misses in flight than L1.
          __builtin_prefetch(values + work.order[at + Plan::look_ahead] * width, 0, 2);
          sum += values[work.order[at] * width];
        }
      } else {
        for (std::size_t at = piece.begin; at < piece.end; ++at) sum += values[at * width];
      }
      target[component] = is_partial ? sum : target[component] + sum;
    }
  }
}

template <class T>
void sum_pieces(HostExecutor&, const PieceWork<T>& work, std::size_t pieces,
                std::size_t contributions) {
  const std::size_t numbers = std::min(contributions, pieces * Piece::most) * work.width;
  const std::size_t threads =
      detail::threads_for(std::max(numbers, pieces), policy::Grain::scatter);
  const std::size_t parts = policy::Grain::tasks_per_thread * threads;
  const auto sum = work.width == 1 ? sum_some_pieces<1, T> : sum_some_pieces<0, T>;
  detail::run_tasks(parts, threads, [&](std::size_t part) {
    sum(work, detail::part_begin(pieces, parts, part), detail::part_begin(pieces, parts, part + 1));
  });
}

template <class T>
void sum_tile(const std::uint32_t* entries, const T* values, T* copy, std::size_t width) {
  for (unsigned e = 0; e < Tiles::size && entries[e] >> 16 != Tiles::no_row;) {
    const std::uint32_t row = entries[e] >> 16;
    T sum = -T{0};
    while (e < Tiles::size && entries[e] >> 16 == row) {
      T of_chunk = values[(entries[e] & 0xffff) * width];
      while (++e % Tiles::chunk && entries[e] >> 16 == row) {
        of_chunk += values[(entries[e] & 0xffff) * width];
      }
      sum += of_chunk;
    }
    copy[row * width] += sum;
  }
}

// Does what sum_tile does, for a full tile whose rows have few contributions each. It has no branch
// on where a row ends.
template <class T>
void sum_tile_of_short_rows(const std::uint32_t* entries, const T* values, T* copy,
                            std::size_t width) {
  constexpr unsigned chunk = Tiles::chunk;
  constexpr T nothing = -T{0};
  T carry = nothing;
  for (unsigned first = 0; first < Tiles::size; first += chunk) {
    const std::uint32_t* const own = entries + first;
    // A row's sum is kept at its first entry in the chunk. The extra place stands for no carry.
    T sums[chunk + 1];
    for (T& sum : sums) sum = nothing;
    unsigned place = 0;
    _Pragma("GCC unroll 8") for (unsigned j = 0; j < chunk; ++j) {
      if (j) place += (j - place) & -unsigned{own[j] >> 16 != own[j - 1] >> 16};
      sums[place] += values[(own[j] & 0xffff) * width];
    }
    sums[0] = carry + sums[0];
    const std::uint32_t next_row = first + chunk < Tiles::size ? own[chunk] >> 16 : Tiles::no_row;
    const unsigned carried =
        place + ((chunk - place) & -unsigned{next_row != own[chunk - 1] >> 16});
    carry = std::exchange(sums[carried], nothing);
    _Pragma("GCC unroll 8") for (unsigned j = 0; j < chunk; ++j) copy[(own[j] >> 16) * width] +=
        sums[j];
  }
}

template <class T>
void sum_stretches(HostExecutor&, const Stretches<T>& job) {
  const std::size_t threads = detail::threads_for(job.count * job.width, policy::Grain::loop);
  const bool has_short_rows = job.rows >= policy::HostScatter::short_rows_from;
  detail::run_tasks(job.stretches, threads, [&](std::size_t stretch) {
    std::fill_n(job.copy(stretch), job.rows * job.width, -T{0});
    for (std::size_t t = job.first_tile(stretch); t < job.first_tile(stretch + 1); ++t) {
      const std::size_t numbers = Tiles::size * job.width;
      const T* const values = job.values + t * numbers;
      const bool is_whole = (t + 1) * Tiles::size <= job.count;
      // The tile is prefetched, as it is read in an order that the hardware cannot predict.
      for (std::size_t n = 0; is_whole && n < numbers; n += 64 / sizeof(T))
        __builtin_prefetch(values + n, 0, 2);
      const auto sum = has_short_rows && is_whole ? sum_tile_of_short_rows<T> : sum_tile<T>;
      for (std::size_t c = 0; c < job.width; ++c) {
        sum(job.entries + t * Tiles::size, values + c, job.copy(stretch) + c, job.width);
      }
    }
  });
}

}  // namespace triarch::impl
