#include "pairs.hpp"

PAIRS_PEER(uint64_4, std::uint64_t, std::uint32_t)
PAIRS_PEER(uint64_8, std::uint64_t, std::uint64_t)
