#pragma once

#include "algorithms/sort/keys.hpp"

namespace triarch::impl {

// Sorts `words` stably by their bits from `low` up; none is set from `high` up. `spare` has room
// for as many words.
void radix_sort(EncodedKey* words, EncodedKey* spare, std::size_t count, int low, int high,
                std::size_t threads);

}  // namespace triarch::impl
