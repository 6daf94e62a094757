#pragma once

#include <vector>

const char* backend();
std::vector<float> saxpy(float a, const std::vector<float>& x, std::vector<float> y);
