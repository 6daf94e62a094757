// Moves records with a thread for each unit of a record, so that the accesses of a wave coalesce.
#pragma once

#include "algorithms/sort/jobs.hpp"
#include "backends/cuda_hip/vendor.hpp"

namespace triarch::impl {

// The units that a thread has in flight.
template <class Unit>
constexpr unsigned move_depth = sizeof(Unit) == 4   ? 8
                                : sizeof(Unit) == 8 ? 6
                                                    : 4;

// Sets `to(r, u) = from(r, u)` for each of `units` units of `records` records, shared among the
// `threads` threads of a block. Several loads are issued before the first store.
template <class Unit, class To, class From>
__device__ void move_records(unsigned records, unsigned units, unsigned thread, unsigned threads,
                             const To& to, const From& from) {
  constexpr unsigned depth = move_depth<Unit>;
  const unsigned abreast = min(units, threads), rows = threads / abreast, row = thread / abreast;
  if (row >= rows) return;
  _Pragma("nounroll") for (unsigned unit = thread % abreast; unit < units; unit += abreast) {
    _Pragma("nounroll") for (unsigned first = row; first < records; first += depth * rows) {
      // To move the last record many times costs less than a branch around each access.
      const auto record = [&](unsigned i) { return min(first + i * rows, records - 1); };
      Unit value[depth];
      TRIARCH_UNROLL
      for (unsigned i = 0; i < depth; ++i) value[i] = from(record(i), unit);
      TRIARCH_UNROLL
      for (unsigned i = 0; i < depth; ++i) to(record(i), unit) = value[i];
    }
  }
}

}  // namespace triarch::impl
