// The distributions of the sorts' keys. A key depends on its position alone, so any device makes
// the same ones.
#pragma once

#include <triarch/device.hpp>

#include <cstddef>
#include <cstdint>

// SplitMix64's i-th number, from one of many starts.
TRIARCH_HOST_DEVICE inline std::uint64_t noise(std::uint64_t i, std::uint64_t seed) {
  std::uint64_t x = (i + 1 + (seed << 48)) * 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

// In the order of KEYS in suite/sweep.py.
enum class Shape : std::size_t {
  uniform,
  sorted,
  reversed,
  all_equal,
  few_valued,
  heavy_tailed,
  clustered,
  sorted_a_step_ago,
  one_material,
  tight_clusters,
  many_scales,
  periodic
};

// `count` whole numbers below 2^bits.
struct Keys {
  Shape shape;
  std::size_t count, bits;

  TRIARCH_HOST_DEVICE std::uint64_t half() const { return std::uint64_t{1} << (bits - 1); }

  TRIARCH_HOST_DEVICE std::uint64_t operator()(std::uint64_t i) const {
    constexpr std::uint64_t all = ~std::uint64_t{0};
    const std::uint64_t a = noise(i, 0), b = noise(i, 1), c = noise(i, 2);
    const std::uint64_t unused = 64 - bits, step = all / count;
    switch (shape) {
      case Shape::sorted: return (i * step + a % step) >> unused;
      case Shape::reversed: return ((count - 1 - i) * step + a % step) >> unused;
      case Shape::all_equal: return noise(0, 3) >> unused;
      case Shape::few_valued: return noise(a % 16, 3) >> unused;
      case Shape::heavy_tailed: {
        const std::uint64_t distance = a >> (unused + 1) >> b % (bits - 1);
        return c % 2 ? half() + distance : half() - 1 - distance;
      }
      case Shape::clustered: return (noise(a % 64, 3) + (b >> 13) + (c >> 13)) >> unused;
      case Shape::sorted_a_step_ago: return (b % 10 ? i * step - (c >> 10) : a) >> unused;
      case Shape::tight_clusters: {
        const std::uint64_t centre = noise(b % (count / 2048 + 1), 3) >> unused;
        return c % 64 ? centre ^ a >> (64 - bits / 4) : a >> unused;
      }
      case Shape::many_scales: {
        const std::uint64_t clusters = count / 4096 + 1;
        return (b % clusters * (all / clusters) + (a / clusters >> c % bits)) >> unused;
      }
      case Shape::periodic: return (i % 1024 << 54 | a >> 10) >> unused;
      default: return a >> unused;
    }
  }
};
