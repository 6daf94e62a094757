#include "pairs.hpp"

PAIRS_PEER(uint8_0, std::uint8_t, NoValue)
PAIRS_PEER(uint16_0, std::uint16_t, NoValue)
PAIRS_PEER(uint32_0, std::uint32_t, NoValue)
PAIRS_PEER(uint64_0, std::uint64_t, NoValue)
PAIRS_PEER(float32_0, float, NoValue)
PAIRS_PEER(float64_0, double, NoValue)
