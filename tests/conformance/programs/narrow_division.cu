// For AMD, clang divides in floats if it can prove that both operands have at most 24 bits. Before
// version 23 it gets these wrong, and the plan says so.
#include "harness.hpp"

// The quotient of the least number and -1 needs one more bit than the operands.
EXACT(int, short(i) / short(j | 1));
// A float's rounding carries a quotient up to the next integer.
EXACT(unsigned, (u >> 8) / (v >> 8 | 1));
EXACT(unsigned, (u >> 8) % (v & 255 | 1));
