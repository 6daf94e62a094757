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

// Sets `to(r)[u] = from(r)[u]` for each of `units` units of `records` records, shared among the
// `threads` threads of a block. Several loads are issued before the first store.
template <class Unit, class To, class From>
__device__ void move_records(unsigned records, unsigned units, unsigned thread, unsigned threads,
                             const To& to, const From& from) {
  constexpr unsigned depth = move_depth<Unit>;
  const unsigned abreast = min(units, threads), rows = threads / abreast, row = thread / abreast;
  if (row >= rows) return;
  _Pragma("nounroll") for (unsigned unit = thread % abreast; unit < units; unit += abreast) {
    _Pragma("nounroll") for (unsigned first = row; first < records; first += depth * rows) {
      // Without a first value, nvcc keeps their registers for the whole kernel.
      Unit value[depth] = {};
      TRIARCH_UNROLL
      for (unsigned i = 0; i < depth; ++i) {
        if (first + i * rows < records) value[i] = from(first + i * rows)[unit];
      }
      TRIARCH_UNROLL
      for (unsigned i = 0; i < depth; ++i) {
        if (first + i * rows < records) to(first + i * rows)[unit] = value[i];
      }
    }
  }
}

}  // namespace triarch::impl
