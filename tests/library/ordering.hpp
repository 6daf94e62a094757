// A table's keys in the form that the library's own parts take.
#pragma once

#include "algorithms/sort/jobs.hpp"
#include "table.hpp"

namespace triarch::impl {

inline Ordering ordering_of(const Table& table, const unsigned char* records) {
  Ordering ordering{table.count, {}, Ordering::Hints::none, {}};
  for (const triarch_key& key : table.keys) {
    const auto size = static_cast<std::uint8_t>(size_of(key.type));
    const Kind kind = key.type >= TRIARCH_FLOAT32 ? Kind::floating
                      : key.type >= TRIARCH_UINT8 ? Kind::unsigned_integer
                                                  : Kind::signed_integer;
    const bool aligned = (table.skew | table.size | key.offset) % size == 0;
    ordering.keys.key[ordering.keys.count++] = {records, table.size, key.offset,          0,
                                                size,    kind,       key.descending != 0, aligned};
  }
  return ordering;
}

}  // namespace triarch::impl
