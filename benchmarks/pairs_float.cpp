#include "pairs.hpp"

PAIRS_PEER(float32_4, float, std::uint32_t)
PAIRS_PEER(float64_4, double, std::uint32_t)
