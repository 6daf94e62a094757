// Conversions of a 16-bit type, and the parts of its pair. See float16.hpp.
#pragma GCC system_header

TRIARCH_DETAIL_BOTH unsigned short TRIARCH_DETAIL_BITS(Real a) {
  return triarch_cuda::same_bits<unsigned short>(a);
}
TRIARCH_DETAIL_BOTH Real TRIARCH_DETAIL_FROM_BITS(unsigned short bits) {
  return TRIARCH_DETAIL_RAW{bits};
}
TRIARCH_DETAIL_BOTH short TRIARCH_DETAIL_NAME(__, _as_short)(Real a) {
  return TRIARCH_DETAIL_BITS(a);
}
TRIARCH_DETAIL_BOTH Real TRIARCH_DETAIL_NAME(__short_as_, )(short bits) {
  return TRIARCH_DETAIL_FROM_BITS(bits);
}

#define TRIARCH_DETAIL_FROM(suffix, rounding, T, name)                              \
  TRIARCH_DETAIL_BOTH Real TRIARCH_DETAIL_NAME(__##name##2, suffix)(T value) {      \
    return TRIARCH_DETAIL_FROM_BITS(triarch_cuda::narrow<Format>(rounding, value)); \
  }
#define TRIARCH_DETAIL_TO(suffix, rounding, T, name)                       \
  TRIARCH_DETAIL_BOTH T TRIARCH_DETAIL_NAME(__, 2##name##suffix)(Real a) { \
    return triarch_cuda::to_integer<T, float>(rounding, a);                \
  }
#define TRIARCH_DETAIL_INTEGER(T, name)                      \
  TRIARCH_DETAIL_EACH_ROUNDING(TRIARCH_DETAIL_FROM, T, name) \
  TRIARCH_DETAIL_EACH_ROUNDING(TRIARCH_DETAIL_TO, T, name)
TRIARCH_DETAIL_INTEGER(short, short)
TRIARCH_DETAIL_INTEGER(unsigned short, ushort)
TRIARCH_DETAIL_INTEGER(int, int)
TRIARCH_DETAIL_INTEGER(unsigned, uint)
TRIARCH_DETAIL_INTEGER(long long, ll)
TRIARCH_DETAIL_INTEGER(unsigned long long, ull)
TRIARCH_DETAIL_TO(_rz, triarch_cuda::Rounding::to_zero, signed char, char)
TRIARCH_DETAIL_TO(_rz, triarch_cuda::Rounding::to_zero, unsigned char, uchar)
TRIARCH_DETAIL_EACH_ROUNDING(TRIARCH_DETAIL_FROM, float, float)
#undef TRIARCH_DETAIL_INTEGER
#undef TRIARCH_DETAIL_TO
#undef TRIARCH_DETAIL_FROM

TRIARCH_DETAIL_BOTH Real TRIARCH_DETAIL_NAME(__float2, )(float value) {
  return value;
}
TRIARCH_DETAIL_BOTH Real TRIARCH_DETAIL_NAME(__double2, )(double value) {
  return value;
}
TRIARCH_DETAIL_BOTH float TRIARCH_DETAIL_NAME(__, 2float)(Real a) {
  return a;
}

TRIARCH_DETAIL_BOTH Pair TRIARCH_DETAIL_NAME(__float2, 2_rn)(float value) {
  return {value, value};
}
TRIARCH_DETAIL_BOTH Pair TRIARCH_DETAIL_NAME(__floats2, 2_rn)(float low, float high) {
  return {low, high};
}
TRIARCH_DETAIL_BOTH Pair TRIARCH_DETAIL_NAME(__float22, 2_rn)(float2 values) {
  return {values.x, values.y};
}
TRIARCH_DETAIL_BOTH float2 TRIARCH_DETAIL_NAME(__, 22float2)(Pair a) {
  return make_float2(a.x, a.y);
}
TRIARCH_DETAIL_BOTH float __low2float(Pair a) {
  return a.x;
}
TRIARCH_DETAIL_BOTH float __high2float(Pair a) {
  return a.y;
}

TRIARCH_DETAIL_BOTH Pair TRIARCH_DETAIL_NAME(make_, 2)(Real low, Real high) {
  return {low, high};
}
TRIARCH_DETAIL_BOTH Pair TRIARCH_DETAIL_NAME(__halves2, 2)(Real low, Real high) {
  return {low, high};
}
TRIARCH_DETAIL_BOTH Pair TRIARCH_DETAIL_DUPLICATE(Real a) {
  return {a, a};
}
TRIARCH_DETAIL_BOTH Real TRIARCH_DETAIL_NAME(__low2, )(Pair a) {
  return a.x;
}
TRIARCH_DETAIL_BOTH Real TRIARCH_DETAIL_NAME(__high2, )(Pair a) {
  return a.y;
}
TRIARCH_DETAIL_BOTH Pair TRIARCH_DETAIL_NAME(__low2, 2)(Pair a) {
  return {a.x, a.x};
}
TRIARCH_DETAIL_BOTH Pair TRIARCH_DETAIL_NAME(__high2, 2)(Pair a) {
  return {a.y, a.y};
}
TRIARCH_DETAIL_BOTH Pair TRIARCH_DETAIL_NAME(__lows2, 2)(Pair a, Pair b) {
  return {a.x, b.x};
}
TRIARCH_DETAIL_BOTH Pair TRIARCH_DETAIL_NAME(__highs2, 2)(Pair a, Pair b) {
  return {a.y, b.y};
}
TRIARCH_DETAIL_BOTH Pair __lowhigh2highlow(Pair a) {
  return {a.y, a.x};
}
