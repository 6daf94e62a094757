// Moves records with a thread for each unit of a record, so that the accesses of a wave coalesce.
#pragma once

#include "algorithms/gpu_policies.hpp"
#include "algorithms/sort/jobs.hpp"
#include "backends/cuda_hip/vendor.hpp"

namespace triarch::impl {

template <class Unit>
constexpr unsigned units_in_flight = policy::Gather::units_per_thread(sizeof(Unit));

// Sets `to(r, u) = from(r, u)` for each of `units` units of `records` records, shared among the
// `threads` threads of a block. Several loads are issued before the first store.
template <class Unit, unsigned depth = units_in_flight<Unit>, class To, class From>
__device__ void move_records(unsigned records, unsigned units, unsigned thread, unsigned threads,
                             const To& to, const From& from) {
  const unsigned columns = min(units, threads), rows = threads / columns, row = thread / columns;
  if (row >= rows) return;
  _Pragma("unroll 1") for (unsigned unit = thread % columns; unit < units; unit += columns) {
    _Pragma("unroll 1") for (unsigned first = row; first < records; first += depth * rows) {
      // Indices past the end repeat the last record, which costs less than a branch at each access.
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
