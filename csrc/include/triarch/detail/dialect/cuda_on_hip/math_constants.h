// The constants that HIP's header lacks.
#pragma once
#pragma GCC system_header

#define CUDART_2_OVER_PI_F 0.636619772f
#define CUDART_SQRT_2_OVER_PI_F 0.797884561f
#define CUDART_2_OVER_PI 0.63661977236758134
