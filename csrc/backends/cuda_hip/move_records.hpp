// Moves records with a thread for each unit of a record, so that the accesses of a wave coalesce.
#pragma once

#include "algorithms/sort/jobs.hpp"

namespace triarch::impl {

// The units that a thread has in flight.
template <class Unit>
constexpr unsigned move_depth = sizeof(Unit) > 8 ? 2 : 5;

// Sets `to(r)[u] = from(r)[u]` for each of `units` units of `records` records, shared among the
// `threads` threads of a block. Several loads are issued before the first store.
template <class Unit, class To, class From>
__device__ void move_records(unsigned records, unsigned units, unsigned thread, unsigned threads,
                             const To& to, const From& from) {
  constexpr int depth = move_depth<Unit>;
  const unsigned record_step = threads / units, unit_step = threads % units;
  unsigned record = thread / units, unit = thread % units;
  while (record < records) {
    unsigned at_record[depth], at_unit[depth];
    Unit value[depth];
    TRIARCH_UNROLL
    for (int i = 0; i < depth; ++i) {
      at_record[i] = record;
      at_unit[i] = unit;
      value[i] = from(record < records ? record : records - 1)[unit];
      record += record_step;
      unit += unit_step;
      if (unit >= units) {
        unit -= units;
        ++record;
      }
    }
    TRIARCH_UNROLL
    for (int i = 0; i < depth; ++i) {
      if (at_record[i] < records) to(at_record[i])[at_unit[i]] = value[i];
    }
  }
}

}  // namespace triarch::impl
