#pragma once

__device__ float scale(float value);
