// The loops of KeyKernels that look at each key once, in vectors of `Bytes` bytes.
//
// The code that is compiled for a particular instruction set is all in an unnamed namespace, and
// calls no function of the standard library. Otherwise the linker might pick that copy of a
// function for a processor that lacks the instructions.
#pragma once

#include "backends/cpu/key_sort/kernels.hpp"

#include <type_traits>

namespace triarch::impl {
namespace {

template <class T>
constexpr T greatest = static_cast<T>(static_cast<std::make_unsigned_t<T>>(-1) >> 1);

template <class T, int Bytes>
class KeyLoops {
 public:
  typedef T Vector __attribute__((vector_size(Bytes)));
  static constexpr std::size_t lanes = Bytes / sizeof(T);

  static Vector load(const T* from) {
    Vector vector;
    __builtin_memcpy(&vector, from, Bytes);
    return vector;
  }

  static KeyOrder order_of(const T* keys, std::size_t count, KeyMap<T> map) {
    if (count <= lanes) return KeyOrder::none;  // so few keys are simply sorted
    Vector rises{}, falls{};
    const auto compare_all = [&](const auto& code_of) {
      const auto compare = [&](std::size_t i) {
        const Vector own = code_of(load(keys + i)), next = code_of(load(keys + i + 1));
        rises |= own < next, falls |= next < own;
      };
      constexpr std::size_t block = 32 * lanes;
      const std::size_t last = count - 1 - lanes;
      compare(last);
      for (std::size_t i = 0; i < last && !(any(rises) && any(falls));) {
        for (const std::size_t end = last - i < block ? last : i + block; i < end; i += lanes)
          compare(i);
      }
    };
    if (map.magnitude) {
      compare_all([&](Vector bits) { return encoded(bits, map); });
    } else {
      compare_all([&](Vector bits) { return wrapped_sum(bits ^ map.flip, map.bias); });
    }
    return !any(falls) ? KeyOrder::rising : !any(rises) ? KeyOrder::falling : KeyOrder::none;
  }

  static bool has_ties(const T* keys, std::size_t count, KeyMap<T> map) {
    Vector found{};
    for_vectors(count, [&](std::size_t i, std::size_t bytes) {
      Vector bits{};
      __builtin_memcpy(&bits, keys + i, bytes);
      found |= ((bits & map.magnitude) > map.infinity) | (bits == static_cast<T>(~map.magnitude));
    });
    return any(found);
  }

  static void encode(T* keys, std::size_t count, KeyMap<T> map) {
    transform(keys, count, [&](Vector bits) { return encoded(bits, map); });
  }

  static void decode(T* codes, std::size_t count, KeyMap<T> map) {
    transform(codes, count, [&](Vector code) {
      return with_sign_applied(wrapped_sum(code, -map.bias) ^ map.flip, map.magnitude);
    });
  }

  static constexpr KeyKernels<T> kernels{order_of, has_ties, encode, decode, nullptr, nullptr};

 private:
  typedef std::make_unsigned_t<T> Unsigned __attribute__((vector_size(Bytes)));

  static bool any(Vector mask) {
    std::uint64_t words[Bytes / 8], all = 0;
    __builtin_memcpy(words, &mask, Bytes);
    for (const std::uint64_t word : words) all |= word;
    return all;
  }

  static Vector wrapped_sum(Vector a, T b) {
    return (Vector)((Unsigned)a + static_cast<std::make_unsigned_t<T>>(b));
  }

  // Inverts the magnitude of negative reals, as their value falls when their magnitude rises.
  static Vector with_sign_applied(Vector bits, T magnitude) {
    return bits < 0 ? bits ^ magnitude : bits;
  }

  static Vector encoded(Vector bits, const KeyMap<T>& map) {
    const Vector code = wrapped_sum(with_sign_applied(bits, map.magnitude) ^ map.flip, map.bias);
    return (bits & map.magnitude) > map.infinity ? Vector{} + greatest<T> : code;
  }

  // Calls f(first item, bytes) for each vector. Only the last may be short.
  template <class F>
  static void for_vectors(std::size_t count, const F& f) {
    const std::size_t odd = count % lanes;
    for (std::size_t i = 0; i < count - odd; i += lanes) f(i, Bytes);
    if (odd) f(count - odd, odd * sizeof(T));
  }

  template <class F>
  static void transform(T* items, std::size_t count, const F& f) {
    for_vectors(count, [&](std::size_t i, std::size_t bytes) {
      Vector vector{};
      __builtin_memcpy(&vector, items + i, bytes);
      vector = f(vector);
      __builtin_memcpy(items + i, &vector, bytes);
    });
  }
};

}  // namespace
}  // namespace triarch::impl
