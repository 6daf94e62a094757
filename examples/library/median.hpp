#pragma once

#include <vector>

// Of an even number of values, the upper of the two in the middle.
int median(const std::vector<int>& values);
