// The operands of the checks. They are made with integer arithmetic alone, so that every compiler
// and machine makes the same ones.
#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

// One thread's operands. A check is a member function of a class derived from this one, so it
// names them directly.
struct Inputs {
  double x, y, z;
  long long l, m;
  unsigned long long ul, um;
  float f, g, h;
  int i, j, k;
  unsigned u, v, w;
  unsigned short half_bits[6], bfloat_bits[6];
};

namespace inputs {

using Bits = std::uint64_t;

// Inputs 0 to 63 are special values, those up to 255 are random, and the next 1,600 are every pair
// of special values. The rest are random again.
constexpr unsigned specials = 40, first_random = 64, first_pair = 256;

// SplitMix64's finaliser.
inline Bits scramble(Bits n) {
  n = (n + 1) * 0x9e3779b97f4a7c15;
  n = (n ^ n >> 30) * 0xbf58476d1ce4e5b9;
  n = (n ^ n >> 27) * 0x94d049bb133111eb;
  return n ^ n >> 31;
}

// Which special value an operand has, or -1 if it is random.
inline int special_for(unsigned index, unsigned operand) {
  const unsigned pair = index - first_pair;
  if (index < first_random)
    return (index * (1 + 6 * operand) + index / specials * operand) % specials;
  if (pair >= specials * specials) return -1;
  return (operand == 0   ? pair
          : operand == 1 ? pair / specials
                         : scramble(index + operand)) %
         specials;
}

// An integer of `width` bits: near a limit of it or of its halves and bytes, or random.
inline Bits integer(unsigned width, unsigned index, unsigned operand) {
  const Bits top = Bits{1} << (width - 1), wide = width == 64 ? Bits{1} << 53 : 65504;
  const Bits values[specials] = {0,
                                 1,
                                 2,
                                 3,
                                 5,
                                 31,
                                 32,
                                 33,
                                 255,
                                 2049,
                                 2051,
                                 4099,
                                 0x7fff,
                                 0x8000,
                                 0xffff,
                                 65520,
                                 0x7fffff,
                                 0x800000,
                                 0xffffff,
                                 0x1000001,
                                 0x1000003,
                                 0x7f7f7f7f,
                                 0x80808080,
                                 0x7fff8000,
                                 0x80007fff,
                                 0xff00807f,
                                 0x1010001,
                                 wide + 1,
                                 wide + 3,
                                 top - 1,
                                 top,
                                 top + 1,
                                 ~Bits{0},
                                 ~Bits{1},
                                 ~Bits{2},
                                 ~Bits{2050},
                                 ~Bits{0x1000000},
                                 ~wide,
                                 top / 2 + 1,
                                 257};
  const int special = special_for(index, operand);
  if (special >= 0) return values[special];
  const Bits random = scramble(index * 16 + operand), shape = scramble(random);
  return shape % 2 ? random : (random >> (64 - width + shape / 2 % width)) ^ -(shape >> 63);
}

// A floating-point number's bits, in a format with these numbers of exponent and fraction bits.
inline Bits real(int exponent_bits, int fraction_bits, unsigned index, unsigned operand) {
  const int bias = (1 << (exponent_bits - 1)) - 1;
  const Bits sign = Bits{1} << (exponent_bits + fraction_bits), one = Bits{1} << fraction_bits;
  const Bits infinity = sign - one;
  // (1 + sixteenths / 16) * 2^exponent, or the nearest that the format has.
  const auto number = [&](int exponent, Bits sixteenths = 0) {
    if (exponent > bias) return infinity - 2;
    return exponent <= -bias ? 3 : (exponent + bias) * one + sixteenths * (one / 16);
  };
  const Bits values[specials] = {0,
                                 sign,
                                 infinity,
                                 sign | infinity,
                                 infinity | one / 2,
                                 1,
                                 sign | 1,
                                 one - 1,
                                 one,
                                 infinity - 1,
                                 sign | (infinity - 1),
                                 number(0),
                                 sign | number(0),
                                 number(0) + 1,
                                 number(0) - 1,
                                 number(-1),
                                 number(-1) - 1,
                                 sign | number(-1),
                                 number(0, 8),
                                 number(1),
                                 number(1, 2),
                                 number(1, 4),
                                 sign | number(1, 4),
                                 number(1, 6),
                                 number(1, 8),
                                 sign | number(1, 8),
                                 number(-fraction_bits - 1),
                                 number(-25),
                                 number(-83),
                                 number(66),
                                 number(bias),
                                 number(7),
                                 number(15),
                                 number(16) - one / 2048,
                                 number(31),
                                 sign | number(31),
                                 number(32),
                                 number(63),
                                 sign | number(63) | 1,
                                 number(64)};
  const int special = special_for(index, operand);
  if (special >= 0) return values[special];

  const Bits random = scramble(index * 16 + operand + 8), shape = scramble(random);
  const Bits digits = random & (sign | (one - 1));
  switch (index % 8) {
    case 0: {  // anything but a signalling NaN
      const Bits any = random & (2 * sign - 1);
      return (any & infinity) == infinity ? any | one / 2 : any;
    }
    case 1: return digits | number(int(shape % 28) - 14);
    case 2:  // few digits, for ties
      return (digits & ~Bits{0} << shape / 64 % fraction_bits) | number(int(shape % 14) - 2);
    case 3: return digits | number(int(shape % 9));
    case 4:
    case 5: return digits | number(-1 - int(shape % 3));
    default: return digits | number(int(shape % 5) - 1);
  }
}

template <class T>
void set(T& to, Bits bits) {
  std::memcpy(&to, &bits, sizeof to);
}

inline std::vector<Inputs> make(unsigned count) {
  std::vector<Inputs> all(count);
  for (unsigned n = 0; n < count; ++n) {
    Inputs& in = all[n];
    unsigned operand = 0;
    for (double* each : {&in.x, &in.y, &in.z}) set(*each, real(11, 52, n, operand++ % 3));
    for (float* each : {&in.f, &in.g, &in.h}) set(*each, real(8, 23, n, operand++ % 3));
    for (unsigned* each : {&in.u, &in.v, &in.w}) set(*each, integer(32, n, operand++ % 3));
    in.ul = integer(64, n, 0), in.um = integer(64, n, 1);
    in.i = in.u, in.j = in.v, in.k = in.w, in.l = in.ul, in.m = in.um;
    for (operand = 0; operand < 6; ++operand) {
      in.half_bits[operand] = real(5, 10, n, operand);
      in.bfloat_bits[operand] = real(8, 7, n, operand);
    }
    // Where there are enough inputs, the last 65,536 have every 16-bit number as a first operand.
    if (count > 65536 && n >= count - 65536) in.half_bits[0] = in.bfloat_bits[0] = n;
  }
  return all;
}

}  // namespace inputs
