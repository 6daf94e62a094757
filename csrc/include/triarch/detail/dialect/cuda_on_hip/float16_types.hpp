// A 16-bit type and its pair. See float16.hpp.
#pragma GCC system_header

struct Real {
  Real() = default;
  __host__ __device__ constexpr Real(const TRIARCH_DETAIL_RAW& raw) : __x(raw.x) {}
  __host__ __device__ explicit Real(TRIARCH_DETAIL_OTHER other);

  __host__ __device__ Real& operator=(const TRIARCH_DETAIL_RAW& raw) { return __x = raw.x, *this; }
  __host__ __device__ volatile Real& operator=(const TRIARCH_DETAIL_RAW& raw) volatile {
    return __x = raw.x, *this;
  }
  __host__ __device__ volatile Real& operator=(const volatile TRIARCH_DETAIL_RAW& raw) volatile {
    return __x = raw.x, *this;
  }
  __host__ __device__ operator TRIARCH_DETAIL_RAW() const { return {__x}; }
  __host__ __device__ operator TRIARCH_DETAIL_RAW() const volatile { return {__x}; }

#if TRIARCH_DETAIL_NO_CONVERSIONS
  // A program turns CUDA's conversions off so that a class which converts to both float and this
  // type, as PyTorch's do, is not ambiguous. These templates accept only arithmetic types, which
  // has the same effect.
  template <class T, class = typename std::enable_if<std::is_arithmetic<T>::value>::type>
  __host__ __device__ Real(T value)
      : __x(triarch_cuda::narrow<Format>(triarch_cuda::Rounding::nearest, +value)) {}
  template <class T, class = typename std::enable_if<std::is_arithmetic<T>::value>::type>
  __host__ __device__ Real& operator=(T value) {
    return *this = Real(value);
  }
#define TRIARCH_DETAIL_FROM(T)
#else
#define TRIARCH_DETAIL_FROM(T)                                                       \
  __host__ __device__ Real(T value)                                                  \
      : __x(triarch_cuda::narrow<Format>(triarch_cuda::Rounding::nearest, value)) {} \
  __host__ __device__ Real& operator=(T value) {                                     \
    return *this = Real(value);                                                      \
  }
#endif
#define TRIARCH_DETAIL_TO(T)                                                                 \
  __host__ __device__ operator T() const {                                                   \
    return triarch_cuda::to_integer<T>(triarch_cuda::Rounding::to_zero, Format::widen(__x)); \
  }
#define TRIARCH_DETAIL_INTEGERS(T) \
  TRIARCH_DETAIL_FROM(T)           \
  TRIARCH_DETAIL_FROM(unsigned T) TRIARCH_DETAIL_TO(T) TRIARCH_DETAIL_TO(unsigned T)
  TRIARCH_DETAIL_FROM(float)
  TRIARCH_DETAIL_FROM(double)
  TRIARCH_DETAIL_INTEGERS(short)
  TRIARCH_DETAIL_INTEGERS(int)
  TRIARCH_DETAIL_INTEGERS(long)
  TRIARCH_DETAIL_INTEGERS(long long)
  TRIARCH_DETAIL_TO(char)
  TRIARCH_DETAIL_TO(signed char)
  TRIARCH_DETAIL_TO(unsigned char)
#undef TRIARCH_DETAIL_INTEGERS
#undef TRIARCH_DETAIL_TO
#undef TRIARCH_DETAIL_FROM

  __host__ __device__ operator float() const { return Format::widen(__x); }
  // CUDA has no conversion to double, and nvcc goes through float. Other compilers find that
  // ambiguous.
  __host__ __device__ operator double() const { return Format::widen(__x); }
  __host__ __device__ constexpr operator bool() const { return __x & 0x7fff; }

 protected:
  unsigned short __x;
};

struct alignas(4) Pair {
  Real x, y;

  Pair() = default;
  __host__ __device__ constexpr Pair(const Real& low, const Real& high) : x(low), y(high) {}
  __host__ __device__ Pair(const TRIARCH_DETAIL_RAW_PAIR& raw)
      : x(TRIARCH_DETAIL_RAW{raw.x}), y(TRIARCH_DETAIL_RAW{raw.y}) {}
  __host__ __device__ operator TRIARCH_DETAIL_RAW_PAIR() const {
    return triarch_cuda::same_bits<TRIARCH_DETAIL_RAW_PAIR>(*this);
  }
};
