#include "pairs.hpp"

PAIRS_PEER(uint8_4, std::uint8_t, std::uint32_t)
PAIRS_PEER(uint16_4, std::uint16_t, std::uint32_t)
