// The CPU's radix sort.
#pragma once

#include "algorithms/sort/keys.hpp"

namespace triarch::impl {

// Sorts `words` stably by their bits from `low` up. No bit may be set from `high` up. `spare` has
// room for as many words. A word has 32 or 64 bits.
template <class Word>
void radix_sort(Word* words, Word* spare, std::size_t count, int low, int high,
                std::size_t threads);

}  // namespace triarch::impl
