// The common part of <cuda/std/...>. cuda::std is the host's library, whose constexpr functions
// clang lets a kernel call. What is not constexpr in C++17, or is not in it, is written here.
#pragma once
#pragma GCC system_header

#if __cplusplus < 201703L
#error "Triarch: <cuda/std/...> needs C++17 on AMD. Compile this file with -std=c++17."
#endif

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>

#define TRIARCH_DETAIL_ANYWHERE __host__ __device__ constexpr

namespace cuda::std {

using namespace ::std;

template <class T>
TRIARCH_DETAIL_ANYWHERE void swap(T& a, T& b) {
  T kept = ::std::move(a);
  a = ::std::move(b);
  b = ::std::move(kept);
}

template <class T, class U = T>
TRIARCH_DETAIL_ANYWHERE T exchange(T& target, U&& value) {
  T old = ::std::move(target);
  target = ::std::forward<U>(value);
  return old;
}

struct identity {
  template <class T>
  TRIARCH_DETAIL_ANYWHERE T&& operator()(T&& value) const {
    return ::std::forward<T>(value);
  }
};

template <class T, ::std::size_t count>
struct array : ::std::array<T, count> {
  TRIARCH_DETAIL_ANYWHERE void fill(const T& value) {
    for (T& item : *this) item = value;
  }
  friend TRIARCH_DETAIL_ANYWHERE bool operator==(const array& a, const array& b) {
    for (::std::size_t n = 0; n < count; ++n) {
      if (!(a[n] == b[n])) return false;
    }
    return true;
  }
  friend TRIARCH_DETAIL_ANYWHERE bool operator!=(const array& a, const array& b) {
    return !(a == b);
  }
};
template <class T, class... More>
__host__ __device__ array(T, More...) -> array<T, 1 + sizeof...(More)>;

template <class First, class Second>
struct pair : ::std::pair<First, Second> {
  // A kernel cannot call a constructor that is inherited from the host's library.
  template <class A = First, class B = Second>
  TRIARCH_DETAIL_ANYWHERE pair(A&& a, B&& b)
      : ::std::pair<First, Second>(::std::forward<A>(a), ::std::forward<B>(b)) {}
  template <class A, class B>
  TRIARCH_DETAIL_ANYWHERE pair(const ::std::pair<A, B>& other)
      : ::std::pair<First, Second>(other) {}
  pair() = default;
  pair(const pair&) = default;
  pair(pair&&) = default;
  TRIARCH_DETAIL_ANYWHERE pair& operator=(pair other) {
    this->first = ::std::forward<First>(other.first);
    this->second = ::std::forward<Second>(other.second);
    return *this;
  }
};
template <class First, class Second>
__host__ __device__ pair(First, Second) -> pair<First, Second>;
template <class First, class Second>
TRIARCH_DETAIL_ANYWHERE pair<First, Second> make_pair(First first, Second second) {
  return {::std::move(first), ::std::move(second)};
}

template <class... T>
struct tuple : ::std::tuple<T...> {
  template <class... Items,
            ::std::enable_if_t<::std::is_constructible_v<::std::tuple<T...>, Items...>, int> = 0>
  TRIARCH_DETAIL_ANYWHERE tuple(Items&&... items)
      : ::std::tuple<T...>(::std::forward<Items>(items)...) {}
  tuple() = default;
  tuple(const tuple&) = default;
  tuple(tuple&&) = default;
  TRIARCH_DETAIL_ANYWHERE tuple& operator=(const tuple& other) { return operator= <tuple>(other); }
  template <class Other,
            class = ::std::enable_if_t<::std::tuple_size<Other>::value == sizeof...(T)>>
  TRIARCH_DETAIL_ANYWHERE tuple& operator=(const Other& other) {
    return assign(other, ::std::index_sequence_for<T...>{}), *this;
  }

 private:
  template <class Other, ::std::size_t... n>
  TRIARCH_DETAIL_ANYWHERE void assign(const Other& other, ::std::index_sequence<n...>) {
    ((::std::get<n>(*this) = ::std::get<n>(other)), ...);
  }
};
template <class... T>
__host__ __device__ tuple(T...) -> tuple<T...>;
template <class... T>
TRIARCH_DETAIL_ANYWHERE tuple<T...> make_tuple(T... items) {
  return tuple<T...>(::std::move(items)...);
}
template <class... T>
TRIARCH_DETAIL_ANYWHERE tuple<T&...> tie(T&... items) {
  return tuple<T&...>(items...);
}

// <bit>, for unsigned integers of up to 64 bits.
template <class To, class From>
TRIARCH_DETAIL_ANYWHERE To bit_cast(const From& from) {
  return __builtin_bit_cast(To, from);
}
#define TRIARCH_DETAIL_OF_BITS(Result, name, ...)                                            \
  template <class T, ::std::enable_if_t<::std::is_unsigned_v<T> && sizeof(T) <= 8, int> = 0> \
  TRIARCH_DETAIL_ANYWHERE Result name(T bits) {                                              \
    return __VA_ARGS__;                                                                      \
  }
TRIARCH_DETAIL_OF_BITS(int, popcount, __builtin_popcountll(bits))
TRIARCH_DETAIL_OF_BITS(int, bit_width, bits ? 64 - __builtin_clzll(bits) : 0)
TRIARCH_DETAIL_OF_BITS(int, countl_zero, 8 * sizeof(T) - ::cuda::std::bit_width(bits))
TRIARCH_DETAIL_OF_BITS(int, countr_zero, bits ? __builtin_ctzll(bits) : 8 * sizeof(T))
TRIARCH_DETAIL_OF_BITS(bool, has_single_bit, __builtin_popcountll(bits) == 1)
TRIARCH_DETAIL_OF_BITS(T, bit_floor, bits ? T{1} << (::cuda::std::bit_width(bits) - 1) : 0)
TRIARCH_DETAIL_OF_BITS(T, bit_ceil, bits < 2 ? 1 : T{1} << ::cuda::std::bit_width(T(bits - 1)))
#undef TRIARCH_DETAIL_OF_BITS

}  // namespace cuda::std

// These specialisations make structured bindings work.
namespace std {
template <class T, size_t count>
struct tuple_size<::cuda::std::array<T, count>> : integral_constant<size_t, count> {};
template <size_t n, class T, size_t count>
struct tuple_element<n, ::cuda::std::array<T, count>> : tuple_element<n, array<T, count>> {};
template <class First, class Second>
struct tuple_size<::cuda::std::pair<First, Second>> : integral_constant<size_t, 2> {};
template <size_t n, class First, class Second>
struct tuple_element<n, ::cuda::std::pair<First, Second>> : tuple_element<n, pair<First, Second>> {
};
template <class... T>
struct tuple_size<::cuda::std::tuple<T...>> : integral_constant<size_t, sizeof...(T)> {};
template <size_t n, class... T>
struct tuple_element<n, ::cuda::std::tuple<T...>> : tuple_element<n, tuple<T...>> {};
}  // namespace std

#undef TRIARCH_DETAIL_ANYWHERE
