// Makes a vector instruction of its meaning. That is a function of one lane, whose types give the
// operands' widths.
#pragma once

#include "wave.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace emulator {

using In = const Instruction&;

template <class T>
constexpr bool is_real = std::is_floating_point_v<T> || std::is_same_v<T, Half>;

// To the range from 0 to 1, and NaN to 0.
template <class T>
T clamped(T value) {
  return value > 1 ? 1 : value > 0 ? value : 0;
}

template <class Integer>
Integer saturated(double value) {
  using Limits = std::numeric_limits<Integer>;
  return value != value ? 0 : Integer(std::clamp<double>(value, Limits::min(), Limits::max()));
}

// The smaller or the larger. A number is preferred to NaN, and -0 is less than +0.
template <bool larger, class T>
T extreme(T a, T b) {
  if (a == b) return std::signbit(double(a)) == larger ? b : a;
  return a != a || (larger ? b > a : b < a) ? b : a;
}

// A result with a bit for a lane mask, which is the second operand.
template <class T>
struct Carried {
  T value;
  bool carry;
};

template <class T>
using Bits = std::conditional_t<sizeof(T) == 8, U64, U32>;

template <class T>
Bits<T> to_bits(T value) {
  if constexpr (sizeof(T) == 2) {
    return std::bit_cast<U16>(value);
  } else if constexpr (std::is_integral_v<T>) {
    return value;
  } else {
    return std::bit_cast<Bits<T>>(value);
  }
}

// A bool is a lane's bit in a mask.
template <class T>
struct Source {
  alignas(64) Bits<T> room[lanes];
  const Bits<T>* values;

  Source(const Wave& w, const Operand& from) {
    if constexpr (std::is_same_v<T, bool>) {
      values = w.bits(from, room);
    } else if constexpr (sizeof(T) == 8) {
      values = w.pairs(from, room, std::is_same_v<T, double>);
    } else if constexpr (std::is_same_v<T, Half>) {
      values = w.halves(from, room);
    } else {
      values = w.words(from, room);
    }
  }
  T operator[](unsigned lane) const {
    if constexpr (std::is_integral_v<T>) {
      return T(values[lane]);
    } else if constexpr (std::is_same_v<T, Half>) {
      return std::bit_cast<Half>(U16(values[lane]));
    } else {
      return std::bit_cast<T>(values[lane]);
    }
  }
};

template <class R>
struct Result {
  static constexpr unsigned operands = 1;
  alignas(64) Bits<R> values[lanes];

  void put(unsigned lane, R value) { values[lane] = to_bits(value); }
  void write(Wave& w, const Operand* to) const {
    if constexpr (std::is_same_v<R, bool>) {
      w.write_mask(to->number, values);
    } else {
      w.write(to->number, values);
    }
  }
};

template <class T>
struct Result<Carried<T>> {
  static constexpr unsigned operands = 2;
  Result<T> values;
  Result<bool> carries;

  void put(unsigned lane, Carried<T> both) {
    values.put(lane, both.value);
    carries.put(lane, both.carry);
  }
  void write(Wave& w, const Operand* to) const {
    values.write(w, to);
    carries.write(w, to + 1);
  }
};

template <class F, class R, class... Sources>
Handler by_signature(R (F::*)(Sources...) const) {
  return [](Wave& w, In i) {
    Result<R> result;
    const auto compute = [&](const Source<Sources>&... sources) {
#pragma GCC ivdep
      for (unsigned lane = 0; lane < lanes; ++lane) result.put(lane, F{}(sources[lane]...));
      if constexpr (is_real<R>) {
        for (unsigned lane = 0; i.clamp && lane < lanes; ++lane)
          result.put(lane, clamped(F{}(sources[lane]...)));
      }
    };
    [&]<std::size_t... n>(std::index_sequence<n...>) {
      compute(Source<Sources>(w, i.op[Result<R>::operands + n])...);
    }(std::index_sequence_for<Sources...>{});
    result.write(w, i.op);
  };
}

template <class F>
Handler valu(F) {
  return by_signature(&F::operator());
}

}  // namespace emulator
