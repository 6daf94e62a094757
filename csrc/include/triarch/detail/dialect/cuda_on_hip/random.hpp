// cuRAND's XORWOW and Philox generators for kernels, with cuRAND's numbers from the same seed.
// rocRAND has the same engines, but seeds XORWOW and makes floats in other ways. The dialect's
// table, names.tsv, gives hipRAND's names to the functions that return one number, so their
// definitions here are overloads of hipRAND's functions.
#pragma once
#pragma GCC system_header

#if defined(__HIP__)
namespace triarch::detail::dialect {

template <class Engine>
struct Generator {
  Engine engine;
  // Normal deviates come in pairs, and the second waits here.
  float spare_float;
  double spare_double;
  bool has_float, has_double;
};
using Xorwow = Generator<hiprandStateXORWOW_t>;
using Philox = Generator<hiprandStatePhilox4_32_10_t>;

// Returns the inverse of an odd number modulo 2^32, by Newton's method.
constexpr unsigned inverse(unsigned odd) {
  unsigned result = odd;
  for (int step = 0; step < 4; ++step) result *= 2 - odd * result;
  return result;
}

// Returns the seed that gives rocRAND the state that `seed` gives cuRAND. Both libraries scramble
// each half of a seed as (half ^ key) * factor, with different constants.
constexpr unsigned long long xorwow_seed(unsigned long long seed) {
  const unsigned low =
      (unsigned(seed) ^ 0xaad26b49) * 1099087573u * inverse(1228688033) ^ 0x2c7f967f;
  const unsigned high =
      (unsigned(seed >> 32) ^ 0xf7dcefdd) * 2591861531u * inverse(2073658381) ^ 0xa03697cb;
  return uint64_t{high} << 32 | low;
}

// These return uniform numbers in (0, 1].
__host__ __device__ inline float uniform_float(unsigned bits) {
  return __builtin_fmaf(bits, 0x1p-32f, 0x1p-33f);
}
__host__ __device__ inline double uniform_double(unsigned low, unsigned high) {
  return __builtin_fma(low ^ uint64_t{high} << 21, 0x1p-53, 0x1p-54);
}
template <class T>
__host__ __device__ T uniform_of(const unsigned* bits) {
  if constexpr (sizeof(T) == 4) return uniform_float(bits[0]);
  return uniform_double(bits[0], bits[1]);
}

// Makes a pair of normal deviates from the words of two uniform numbers.
__host__ __device__ inline void box_muller(const unsigned* bits, float& x, float& y) {
  const float radius = sqrtf(-2 * logf(uniform_float(bits[0])));
  sincospif(2 * uniform_float(bits[1]), &x, &y);
  x *= radius, y *= radius;
}
__host__ __device__ inline void box_muller(const unsigned* bits, double& x, double& y) {
  const double radius = sqrt(-2 * log(uniform_double(bits[0], bits[1])));
  sincospi(2 * uniform_double(bits[2], bits[3]), &x, &y);
  x *= radius, y *= radius;
}

template <class Pair, class Engine>
__device__ Pair normal_pair(Engine& engine) {
  unsigned bits[sizeof(Pair) / 4];
  for (unsigned& word : bits) word = hiprand(&engine);
  Pair pair;
  box_muller(bits, pair.x, pair.y);
  return pair;
}

}  // namespace triarch::detail::dialect

#undef curandState
#undef curandState_t
#undef curandStateXORWOW
#undef curandStateXORWOW_t
#undef curandStatePhilox4_32_10
#undef curandStatePhilox4_32_10_t
typedef triarch_cuda::Xorwow curandState, curandState_t, curandStateXORWOW, curandStateXORWOW_t;
typedef triarch_cuda::Philox curandStatePhilox4_32_10, curandStatePhilox4_32_10_t;

#define TRIARCH_DETAIL_DRAW(Result) \
  template <class Engine>           \
  __device__ Result
#define TRIARCH_DETAIL_STATE triarch_cuda::Generator<Engine>* state

TRIARCH_DETAIL_DRAW(void)
curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
            TRIARCH_DETAIL_STATE) {
  if (std::is_same_v<Engine, hiprandStateXORWOW_t>) seed = triarch_cuda::xorwow_seed(seed);
  hiprand_init(seed, sequence, offset, &state->engine);
  state->spare_float = state->spare_double = 0;
  state->has_float = state->has_double = false;
}
TRIARCH_DETAIL_DRAW(void) skipahead(unsigned long long count, TRIARCH_DETAIL_STATE) {
  skipahead(count, &state->engine);
}
TRIARCH_DETAIL_DRAW(void) skipahead_sequence(unsigned long long count, TRIARCH_DETAIL_STATE) {
  skipahead_sequence(count, &state->engine);
}

TRIARCH_DETAIL_DRAW(unsigned) curand(TRIARCH_DETAIL_STATE) {
  return hiprand(&state->engine);
}
TRIARCH_DETAIL_DRAW(float) curand_uniform(TRIARCH_DETAIL_STATE) {
  return triarch_cuda::uniform_float(curand(state));
}

__device__ inline double curand_uniform_double(curandStateXORWOW* state) {
  const unsigned low = curand(state);
  return triarch_cuda::uniform_double(low, curand(state));
}
// cuRAND draws only 32 bits here.
__device__ inline double curand_uniform_double(curandStatePhilox4_32_10* state) {
  return (curand(state) + 1.0) * 0x1p-32;
}

// Defines the functions that draw one, two or four normal or log-normal deviates.
#define TRIARCH_DETAIL_NORMAL(T, suffix)                                                        \
  TRIARCH_DETAIL_DRAW(T##2) curand_normal2##suffix(TRIARCH_DETAIL_STATE) {                      \
    return triarch_cuda::normal_pair<T##2>(state->engine);                                      \
  }                                                                                             \
  TRIARCH_DETAIL_DRAW(T) curand_normal##suffix(TRIARCH_DETAIL_STATE) {                          \
    state->has_##T = !state->has_##T;                                                           \
    if (!state->has_##T) return state->spare_##T;                                               \
    const T##2 pair = curand_normal2##suffix(state);                                            \
    state->spare_##T = pair.y;                                                                  \
    return pair.x;                                                                              \
  }                                                                                             \
  TRIARCH_DETAIL_DRAW(T) curand_log_normal##suffix(TRIARCH_DETAIL_STATE, T mean, T deviation) { \
    return exp(mean + deviation * curand_normal##suffix(state));                                \
  }                                                                                             \
  TRIARCH_DETAIL_DRAW(T##2)                                                                     \
  curand_log_normal2##suffix(TRIARCH_DETAIL_STATE, T mean, T deviation) {                       \
    const T##2 pair = curand_normal2##suffix(state);                                            \
    return {exp(mean + deviation * pair.x), exp(mean + deviation * pair.y)};                    \
  }                                                                                             \
  template <class OtherState>                                                                   \
  __device__ T##2 curand_normal2##suffix(OtherState* state) {                                   \
    return triarch_cuda::same_bits<T##2>(hiprand_normal2##suffix(state));                       \
  }                                                                                             \
  template <class OtherState>                                                                   \
  __device__ T##2 curand_log_normal2##suffix(OtherState* state, T mean, T deviation) {          \
    return triarch_cuda::same_bits<T##2>(hiprand_log_normal2##suffix(state, mean, deviation));  \
  }                                                                                             \
  __device__ inline T##4 curand_normal4##suffix(curandStatePhilox4_32_10* state) {              \
    const T##2 first = curand_normal2##suffix(state), second = curand_normal2##suffix(state);   \
    return {first.x, first.y, second.x, second.y};                                              \
  }                                                                                             \
  __device__ inline T##4 curand_log_normal4##suffix(curandStatePhilox4_32_10* state, T mean,    \
                                                    T deviation) {                              \
    const T##2 first = curand_log_normal2##suffix(state, mean, deviation);                      \
    const T##2 second = curand_log_normal2##suffix(state, mean, deviation);                     \
    return {first.x, first.y, second.x, second.y};                                              \
  }
TRIARCH_DETAIL_NORMAL(float, )
TRIARCH_DETAIL_NORMAL(double, _double)
#undef TRIARCH_DETAIL_NORMAL

__device__ inline uint4 curand4(curandStatePhilox4_32_10* state) {
  return triarch_cuda::same_bits<uint4>(hiprand4(&state->engine));
}
__device__ inline float4 curand_uniform4(curandStatePhilox4_32_10* state) {
  using triarch_cuda::uniform_float;
  const uint4 bits = curand4(state);
  return {uniform_float(bits.x), uniform_float(bits.y), uniform_float(bits.z),
          uniform_float(bits.w)};
}
__device__ inline double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
  const uint4 bits = curand4(state);
  return {triarch_cuda::uniform_double(bits.x, bits.y),
          triarch_cuda::uniform_double(bits.z, bits.w)};
}
__device__ inline double4 curand_uniform4_double(curandStatePhilox4_32_10* state) {
  const double2 first = curand_uniform2_double(state), second = curand_uniform2_double(state);
  return {first.x, first.y, second.x, second.y};
}

// These functions use rocRAND's algorithms, so their numbers have cuRAND's distribution but not its
// values.
#define TRIARCH_DETAIL_OF_ROCRAND(Result, name, Parameter)                               \
  TRIARCH_DETAIL_DRAW(Result) curand_##name(TRIARCH_DETAIL_STATE, Parameter parameter) { \
    return triarch_cuda::same_bits<Result>(hiprand_##name(&state->engine, parameter));   \
  }
TRIARCH_DETAIL_OF_ROCRAND(unsigned, poisson, double)
TRIARCH_DETAIL_OF_ROCRAND(uint4, poisson4, double)
TRIARCH_DETAIL_OF_ROCRAND(unsigned, discrete, curandDiscreteDistribution_t)
TRIARCH_DETAIL_OF_ROCRAND(uint4, discrete4, curandDiscreteDistribution_t)
#undef TRIARCH_DETAIL_OF_ROCRAND
#undef TRIARCH_DETAIL_STATE
#undef TRIARCH_DETAIL_DRAW
#endif
