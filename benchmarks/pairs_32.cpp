#include "pairs.hpp"

PAIRS_PEER(uint32_4, std::uint32_t, std::uint32_t)
PAIRS_PEER(uint32_8, std::uint32_t, std::uint64_t)
