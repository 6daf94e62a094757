// CUDA's vector types: plain structures with CUDA's alignments. HIP's vector types have operators
// that clash with a program's own, other alignments, and in HIP 6 a float4{1} that is all ones.
// This header is also compiled as C.
#pragma once
#pragma GCC system_header

// A uint3 converts to a dim3. Every vector type declares the conversion, but the template matches
// only for uint3.
#if defined(__cplusplus)
struct uint3;
#define TRIARCH_DETAIL_METHODS(name)                                                 \
  template <class Self = name,                                                       \
            class = typename std::enable_if<std::is_same<Self, uint3>::value>::type> \
  __host__ __device__ operator dim3() const {                                        \
    const Self& self = *this;                                                        \
    return dim3(self.x, self.y, self.z);                                             \
  }
#else
#define TRIARCH_DETAIL_METHODS(name)
#endif

#define TRIARCH_DETAIL_VECTOR(name, alignment, members, parameters, ...) \
  typedef struct __attribute__((aligned(alignment))) name {              \
    members __VA_ARGS__;                                                 \
    TRIARCH_DETAIL_METHODS(name)                                         \
  } name;                                                                \
  __host__ __device__ static inline name make_##name parameters {        \
    name vector = {__VA_ARGS__};                                         \
    return vector;                                                       \
  }
#define TRIARCH_DETAIL_VECTORS(name, T)                                                          \
  TRIARCH_DETAIL_VECTOR(name##1, sizeof(T), T, (T x), x)                                         \
  TRIARCH_DETAIL_VECTOR(name##2, 2 * sizeof(T), T, (T x, T y), x, y)                             \
  TRIARCH_DETAIL_VECTOR(name##3, sizeof(T), T, (T x, T y, T z), x, y, z)                         \
  TRIARCH_DETAIL_VECTOR(name##4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, T, (T x, T y, T z, T w), x, \
                        y, z, w)
TRIARCH_DETAIL_VECTORS(char, signed char)
TRIARCH_DETAIL_VECTORS(uchar, unsigned char)
TRIARCH_DETAIL_VECTORS(short, short)
TRIARCH_DETAIL_VECTORS(ushort, unsigned short)
TRIARCH_DETAIL_VECTORS(int, int)
TRIARCH_DETAIL_VECTORS(uint, unsigned)
TRIARCH_DETAIL_VECTORS(long, long)
TRIARCH_DETAIL_VECTORS(ulong, unsigned long)
TRIARCH_DETAIL_VECTORS(longlong, long long)
TRIARCH_DETAIL_VECTORS(ulonglong, unsigned long long)
TRIARCH_DETAIL_VECTORS(float, float)
TRIARCH_DETAIL_VECTORS(double, double)
#undef TRIARCH_DETAIL_VECTORS
#undef TRIARCH_DETAIL_VECTOR
#undef TRIARCH_DETAIL_METHODS
