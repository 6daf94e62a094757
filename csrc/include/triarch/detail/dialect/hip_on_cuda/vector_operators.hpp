// The operators that HIP gives float2 and the other vector types. Each works on the elements one by
// one, and a scalar is first converted to their type. They are templates, so a program's own
// operator for NVIDIA is chosen in their place.
#pragma once
#pragma GCC system_header

#include <type_traits>

namespace triarch {
namespace detail {
namespace dialect {

// The number of a vector's elements, and 0 for any other type.
template <class T>
struct length : std::integral_constant<int, 0> {};
#define TRIARCH_DETAIL_VECTOR(name, count) \
  template <>                              \
  struct length<name##count> : std::integral_constant<int, count> {};
#define TRIARCH_DETAIL_VECTORS(name) \
  TRIARCH_DETAIL_VECTOR(name, 1)     \
  TRIARCH_DETAIL_VECTOR(name, 2) TRIARCH_DETAIL_VECTOR(name, 3) TRIARCH_DETAIL_VECTOR(name, 4)
TRIARCH_DETAIL_VECTORS(char)
TRIARCH_DETAIL_VECTORS(uchar)
TRIARCH_DETAIL_VECTORS(short)
TRIARCH_DETAIL_VECTORS(ushort)
TRIARCH_DETAIL_VECTORS(int)
TRIARCH_DETAIL_VECTORS(uint)
TRIARCH_DETAIL_VECTORS(long)
TRIARCH_DETAIL_VECTORS(ulong)
TRIARCH_DETAIL_VECTORS(longlong)
TRIARCH_DETAIL_VECTORS(ulonglong)
TRIARCH_DETAIL_VECTORS(float)
TRIARCH_DETAIL_VECTORS(double)
#undef TRIARCH_DETAIL_VECTORS
#undef TRIARCH_DETAIL_VECTOR

// Names the vector's type, if one operand is a vector and the other is the same or a scalar.
template <class A, class B,
          class Vector = typename std::conditional<length<A>::value != 0, A, B>::type>
using vector_of =
    typename std::enable_if<length<Vector>::value != 0 &&
                                (std::is_same<A, B>::value || std::is_arithmetic<A>::value ||
                                 std::is_arithmetic<B>::value),
                            Vector>::type;

template <class Vector>
__host__ __device__ decltype(Vector::x) element(const Vector& vector, int index) {
  return (&vector.x)[index];
}

template <class Vector, class Scalar>
__host__ __device__
    typename std::enable_if<std::is_arithmetic<Scalar>::value, decltype(Vector::x)>::type
    element(const Scalar& scalar, int) {
  return scalar;
}

}  // namespace dialect
}  // namespace detail
}  // namespace triarch

#define TRIARCH_DETAIL_BINARY(op)                                                       \
  template <class A, class B, class Vector = triarch::detail::dialect::vector_of<A, B>> \
  __host__ __device__ Vector operator op(const A& a, const B& b) {                      \
    using namespace triarch::detail::dialect;                                           \
    Vector result;                                                                      \
    for (int n = 0; n < length<Vector>::value; ++n) {                                   \
      (&result.x)[n] = element<Vector>(a, n) op element<Vector>(b, n);                  \
    }                                                                                   \
    return result;                                                                      \
  }                                                                                     \
  template <class A, class B, class Vector = triarch::detail::dialect::vector_of<A, B>> \
  __host__ __device__ Vector& operator op## = (A & a, const B& b) {                     \
    return a = ::operator op<A, B, Vector>(a, b);                                       \
  }
TRIARCH_DETAIL_BINARY(+)
TRIARCH_DETAIL_BINARY(-)
TRIARCH_DETAIL_BINARY(*)
TRIARCH_DETAIL_BINARY(/)
TRIARCH_DETAIL_BINARY(%)
TRIARCH_DETAIL_BINARY(&)
TRIARCH_DETAIL_BINARY(|)
TRIARCH_DETAIL_BINARY(^)
TRIARCH_DETAIL_BINARY(<<)
TRIARCH_DETAIL_BINARY(>>)
#undef TRIARCH_DETAIL_BINARY

#define TRIARCH_DETAIL_UNARY(op)                                                                  \
  template <class A, class Vector = triarch::detail::dialect::vector_of<A, A>>                    \
  __host__ __device__ Vector operator op(A a) {                                                   \
    for (int n = 0; n < triarch::detail::dialect::length<A>::value; ++n) (&a.x)[n] = op(&a.x)[n]; \
    return a;                                                                                     \
  }
TRIARCH_DETAIL_UNARY(-)
TRIARCH_DETAIL_UNARY(~)
#undef TRIARCH_DETAIL_UNARY

#define TRIARCH_DETAIL_STEP(op, by)                                            \
  template <class A, class Vector = triarch::detail::dialect::vector_of<A, A>> \
  __host__ __device__ Vector& operator op(A& a) {                              \
    return a = ::operator by<A, int, Vector>(a, 1);                            \
  }                                                                            \
  template <class A, class Vector = triarch::detail::dialect::vector_of<A, A>> \
  __host__ __device__ Vector operator op(A& a, int) {                          \
    const Vector before = a;                                                   \
    op a;                                                                      \
    return before;                                                             \
  }
TRIARCH_DETAIL_STEP(++, +)
TRIARCH_DETAIL_STEP(--, -)
#undef TRIARCH_DETAIL_STEP

template <class A, class B, class Vector = triarch::detail::dialect::vector_of<A, B>>
__host__ __device__ bool operator==(const A& a, const B& b) {
  using namespace triarch::detail::dialect;
  bool equal = true;
  for (int n = 0; n < length<Vector>::value; ++n) {
    equal = equal && element<Vector>(a, n) == element<Vector>(b, n);
  }
  return equal;
}

template <class A, class B, class Vector = triarch::detail::dialect::vector_of<A, B>>
__host__ __device__ bool operator!=(const A& a, const B& b) {
  return !::operator== <A, B, Vector>(a, b);
}
