// A bitonic sorting network for a few vectors in registers.
//
// Item i is lane i / Count of vector i % Count. So most steps compare whole vectors, and only those
// over the longest distances need to shuffle lanes.
#pragma once

#include <cstddef>
#include <utility>

namespace triarch::impl {
namespace {

#define TRIARCH_ALWAYS_INLINE inline __attribute__((always_inline))

template <class Vector, int Lanes>
struct Network {
  template <int Count>
  TRIARCH_ALWAYS_INLINE static void sort(Vector (&v)[Count]) {
    merge_up_to<Count * Lanes>(v);
    for_each<log2(Count)>([&](auto) __attribute__((always_inline)) { interleave(v); });
  }

 private:
  static constexpr int log2(int n) { return n > 1 ? 1 + log2(n / 2) : 0; }

  template <class F, int... I>
  TRIARCH_ALWAYS_INLINE static void for_each(const F& f, std::integer_sequence<int, I...>) {
    (f(std::integral_constant<int, I>()), ...);
  }
  template <int N, class F>
  TRIARCH_ALWAYS_INLINE static void for_each(const F& f) {
    for_each(f, std::make_integer_sequence<int, N>());
  }

  // Lane l of the result is lane Pick::of(l) of a and b joined, in which b starts at lane `Lanes`.
  template <class Pick, int... L>
  TRIARCH_ALWAYS_INLINE static Vector shuffle(Vector a, Vector b,
                                              std::integer_sequence<int, L...>) {
#if defined(__clang__)
    return __builtin_shufflevector(a, b, Pick::of(L)...);
#else
    return __builtin_shuffle(a, b, Vector{Pick::of(L)...});
#endif
  }
  template <class Pick>
  TRIARCH_ALWAYS_INLINE static Vector shuffle(Vector a, Vector b) {
    return shuffle<Pick>(a, b, std::make_integer_sequence<int, Lanes>());
  }

  template <int Bits>
  struct Partner {
    static constexpr int of(int lane) { return lane ^ Bits; }
  };
  template <int Bit>
  struct SecondWhere {
    static constexpr int of(int lane) { return lane & Bit ? Lanes + lane : lane; }
  };
  template <int Half>
  struct Zip {
    static constexpr int of(int lane) { return lane % 2 * Lanes + Half * Lanes / 2 + lane / 2; }
  };

  struct Pair {
    Vector low, high;
  };

  TRIARCH_ALWAYS_INLINE static Pair in_order(Vector a, Vector b) {
    if constexpr (sizeof(Vector) == 64) {
      // XOR finds the maximum, as Intel's processors have only one port for a 512-bit min or max.
      const Vector low = a < b ? a : b;
      return {low, a ^ b ^ low};
    } else if constexpr (Lanes == 4) {
      // The lanes are swapped through a mask, as AVX2 has no minimum of 64-bit lanes.
      const Vector swap = (a ^ b) & (b < a);
      return {a ^ swap, b ^ swap};
    } else {
      return {a < b ? a : b, a < b ? b : a};
    }
  }

  // Orders each item i with item i ^ Distance.
  template <int Distance, int Count>
  TRIARCH_ALWAYS_INLINE static void step(Vector (&v)[Count]) {
    constexpr int vectors = Distance % Count, lanes = Distance / Count, upper = 1 << log2(lanes);
    for_each<Count>([&](auto index) __attribute__((always_inline)) {
      constexpr int own = decltype(index)::value, other = own ^ vectors;
      if constexpr (own <= other) {
        const Vector a = v[own], b = shuffle<Partner<lanes>>(v[other], v[other]);
        const auto [low, high] = in_order(a, b);
        if constexpr (lanes == 0) {
          v[own] = low, v[other] = high;
        } else {
          const Vector theirs = shuffle<SecondWhere<upper>>(high, low);
          v[other] = shuffle<Partner<lanes>>(theirs, theirs);
          v[own] = shuffle<SecondWhere<upper>>(low, high);
        }
      }
    });
  }

  // Sorts each run of `Run` items.
  template <int Run, int Count>
  TRIARCH_ALWAYS_INLINE static void merge_up_to(Vector (&v)[Count]) {
    if constexpr (Run > 2) merge_up_to<Run / 2>(v);
    step<Run - 1>(v);
    for_each<log2(Run) - 1>([&](auto level) __attribute__((always_inline)) {
      step<(Run / 4 >> decltype(level)::value)>(v);
    });
  }

  // Interleaves the vectors. Doing so log2(Count) times transposes the items into memory order.
  template <int Count>
  TRIARCH_ALWAYS_INLINE static void interleave(Vector (&v)[Count]) {
    Vector zipped[Count];
    for_each<Count>([&](auto index) __attribute__((always_inline)) {
      constexpr int i = decltype(index)::value;
      zipped[i] = shuffle<Zip<i % 2>>(v[i / 2], v[i / 2 + Count / 2]);
    });
    for_each<Count>([&](auto i) __attribute__((always_inline)) { v[i.value] = zipped[i.value]; });
  }
};

}  // namespace
}  // namespace triarch::impl
