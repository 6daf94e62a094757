// Treats a number, or C arrays and std::arrays of numbers nested to any depth, as a flat list.
#pragma once

#include <triarch/detail/backend.hpp>

#include <array>
#include <cstddef>
#include <type_traits>

namespace triarch::detail {

template <class T>
struct shape {
  static_assert(std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
                "a shape is a float, a double or a 32- or 64-bit integer, or an array of them");
  using scalar = T;
  static constexpr std::size_t size = 1;
};

template <class T, std::size_t N>
struct shape<T[N]> {
  using scalar = typename shape<T>::scalar;
  static constexpr std::size_t size = N * shape<T>::size;
};

template <class T, std::size_t N>
struct shape<std::array<T, N>> : shape<T[N]> {
  static_assert(sizeof(std::array<T, N>) == sizeof(T[N]));
};

// Holds a copy of a shape's numbers, because C arrays cannot be passed by value.
template <class Shape>
struct flat {
  using scalar = typename shape<Shape>::scalar;
  static constexpr std::size_t size = shape<Shape>::size;
  scalar at[size];

  // Copies number by number, because nvcc would compile a memcpy to byte-by-byte copies.
  TRIARCH_HOST_DEVICE explicit flat(const Shape& from) {
    for (std::size_t i = 0; i < size; ++i) at[i] = reinterpret_cast<const scalar*>(&from)[i];
  }
  TRIARCH_HOST_DEVICE void store(Shape& to) const {
    for (std::size_t i = 0; i < size; ++i) first(&to)[i] = at[i];
  }
  TRIARCH_HOST_DEVICE static scalar* first(Shape* of) { return reinterpret_cast<scalar*>(of); }
};

// Keeps an argument out of deduction, so that add(&a_double, 1) means 1.0.
template <class T>
using as_target = typename std::enable_if<true, T>::type;

}  // namespace triarch::detail
