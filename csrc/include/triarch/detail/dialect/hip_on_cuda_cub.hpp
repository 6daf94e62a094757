// Makes hipcub:: mean CUB.
#pragma once

#include <cub/config.cuh>

namespace cub {}
namespace hipcub = cub;
