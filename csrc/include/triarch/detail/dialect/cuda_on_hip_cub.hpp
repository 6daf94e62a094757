// Makes cub:: mean hipCUB.
#pragma once

namespace hipcub {}
namespace cub = hipcub;
