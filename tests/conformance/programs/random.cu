// cuRAND's generators for kernels, which must give the same numbers from the same seed.
#include <curand_kernel.h>

#define INPUT_COUNT 256
#include "harness.hpp"

using Xorwow = curandState_t;
using Philox = curandStatePhilox4_32_10_t;

// The value of an expression of the generator `s`, after one number has been drawn.
#define DRAWN(State, ...)             \
  [this] {                            \
    State state, *const s = &state;   \
    curand_init(ul, v % 3, w % 6, s); \
    curand(s);                        \
    return __VA_ARGS__;               \
  }()

// A normal deviate comes from the fast sine and cosine on NVIDIA, and is at most 6.7.
#define GENERATOR(State)                                                                           \
  EXACT(unsigned, DRAWN(State, curand(s)));                                                        \
  EXACT(float, DRAWN(State, curand_uniform(s)));                                                   \
  EXACT(double, DRAWN(State, curand_uniform_double(s)));                                           \
  WITHIN_EITHER(0, 1e-5, float, DRAWN(State, curand_normal(s)));                                   \
  WITHIN_EITHER(0, 1e-5, float, DRAWN(State, curand_normal(s), curand_normal(s)));                 \
  WITHIN_EITHER(0, 1e-5, float, DRAWN(State, curand_normal(s), curand_normal2(s).y));              \
  WITHIN_EITHER(0, 1e-14, double, DRAWN(State, curand_normal_double(s)));                          \
  WITHIN_EITHER(0, 1e-14, double, DRAWN(State, curand_normal_double(s), curand_normal_double(s))); \
  WITHIN_EITHER(0, 1e-14, double, DRAWN(State, curand_normal2_double(s).y));                       \
  WITHIN(100, float, DRAWN(State, curand_log_normal(s, 1, 0.5f)));                                 \
  WITHIN(100, float, DRAWN(State, curand_log_normal2(s, 1, 0.5f).y));                              \
  WITHIN(20, double, DRAWN(State, curand_log_normal_double(s, 1, 0.5)));                           \
  WITHIN(20, double, DRAWN(State, curand_log_normal2_double(s, 1, 0.5).y));                        \
  EXACT(unsigned, DRAWN(State, curand_normal(s), curand_normal_double(s), curand(s)));             \
  EXACT(unsigned, DRAWN(State, curand_uniform_double(s), skipahead(9, s),                          \
                        skipahead_sequence(2, s), curand(s)))
GENERATOR(Xorwow);
GENERATOR(Philox);

EXACT(unsigned, DRAWN(Philox, curand4(s).z));
EXACT(float, DRAWN(Philox, curand_uniform4(s).w));
EXACT(double, DRAWN(Philox, curand_uniform2_double(s).y));
EXACT(double, DRAWN(Philox, curand_uniform4_double(s).z));
WITHIN_EITHER(0, 1e-5, float, DRAWN(Philox, curand_normal4(s).z));
WITHIN_EITHER(0, 1e-14, double, DRAWN(Philox, curand_normal4_double(s).w));
WITHIN(100, float, DRAWN(Philox, curand_log_normal4(s, 1, 0.5f).z));
WITHIN(20, double, DRAWN(Philox, curand_log_normal4_double(s, 1, 0.5).w));
