// Makes every input on the device.
#include "keys.hpp"
#include "peers.hpp"
#include "queue.hpp"

#include <triarch/triarch.h>

#include <cmath>

template <class T, class Make>
void generate(T* out, std::size_t count, Make make) {
  triarch::for_each(count, [=] TRIARCH_HOST_DEVICE(std::size_t i) { out[i] = make(i); });
}

template <class Make>
const char* fill(void* out, std::size_t count, const Make& make) {
  return run_peer([&] { generate(static_cast<decltype(make(0))*>(out), count, make); });
}

// Signed keys lie about 0, and floating-point ones between -1 and 1.
template <class T>
struct Number {
  Keys keys;
  TRIARCH_HOST_DEVICE T operator()(std::size_t i) const {
    const std::uint64_t key = keys(i);
    const auto centred = static_cast<T>(static_cast<std::int64_t>(key - keys.half()));
    if (std::is_floating_point_v<T>) return centred / static_cast<T>(keys.half());
    return std::is_signed_v<T> ? centred : static_cast<T>(key);
  }
};

// A 16-bit float whose bits rise with the key. It is finite, and is never -0.
struct ShortFloat {
  Keys keys;
  std::uint64_t infinity;
  TRIARCH_HOST_DEVICE std::uint16_t operator()(std::size_t i) const {
    const std::uint64_t key = keys(i), half = keys.half();
    const std::uint64_t size = (key < half ? half - 1 - key : key - half) * infinity / half;
    return static_cast<std::uint16_t>(key < half && size ? 0x8000 | size : size);
  }
};

// Each of a record's other words tells where it was.
struct WordInCell {
  Keys cells;
  std::size_t words;
  TRIARCH_HOST_DEVICE unsigned operator()(std::size_t i) const {
    return static_cast<unsigned>(i % words == cell_word ? cells(i / words) : i);
  }
};

// Both orders rise with the key. The ranges, and the ties of uniform keys, are sort_queue.cpp's.
template <class Energy>
struct Particle {
  Shape shape;
  std::size_t count;
  TRIARCH_HOST_DEVICE ItemWith<Energy> operator()(std::size_t i) const {
    const Keys keys{shape, count, sizeof(Energy) == 4 ? 32 : 52};
    const bool repeats = shape == Shape::uniform && noise(i, 4) % 10 == 0;
    const auto key = static_cast<double>(keys(repeats ? noise(i, 5) % count : i));
    const double place = key / 2 / static_cast<double>(keys.half());
    const int material = static_cast<int>(12 * place), cell = static_cast<int>(256 * place);
    const double E = 1e-5 * std::exp((12 * place - material) * std::log(2e12));
    return {static_cast<int>(i), shape == Shape::one_material ? 0 : material,
            static_cast<Energy>(E), cell, static_cast<int>((256 * place - cell) * 200) - 100};
  }
};

void split_particles(int* materials, float* energies, Particle<float> make) {
  triarch::for_each(make.count, [=] TRIARCH_HOST_DEVICE(std::size_t i) {
    const Item item = make(i);
    materials[i] = item.material;
    energies[i] = item.E;
  });
}

// In the order of suite/assembly.py's.
enum class Pattern : std::size_t { runs, random, power_law, mesh };

struct Index {
  Pattern pattern;
  std::size_t rows, length;  // of a run, or of the mesh's edge
  TRIARCH_HOST_DEVICE std::size_t row(std::size_t i) const {
    if (pattern == Pattern::runs) return i / length;
    if (pattern == Pattern::random) return noise(i, 0) % rows;
    if (pattern == Pattern::mesh) {
      return (i / 3 + (i % 3 == 0 ? 1 : i % 3 == 1 ? length : length * length)) % rows;
    }
    const double u = static_cast<double>(noise(i, 0) >> 24) / 0x1p40, cube = u * u * u;
    return static_cast<std::size_t>(static_cast<double>(rows) * cube * cube);
  }
  TRIARCH_HOST_DEVICE int operator()(std::size_t i) const { return static_cast<int>(row(i)); }
};

// One of `levels` multiples of `step`, from `first` times it.
template <class T>
struct Level {
  std::size_t seed, levels;
  double first, step;
  TRIARCH_HOST_DEVICE T operator()(std::size_t i) const {
    return static_cast<T>((first + static_cast<double>(noise(i, seed) % levels)) * step);
  }
};

struct Zero {
  TRIARCH_HOST_DEVICE Chunk operator()(std::size_t) const { return {}; }
};

extern "C" {

const char* peer_fill_keys(void* out, std::size_t type, Shape shape, std::size_t count,
                           std::size_t bits) {
  const Keys keys{shape, count, bits};
  if (type == TRIARCH_INT8) return fill(out, count, Number<std::int8_t>{keys});
  if (type == TRIARCH_INT16) return fill(out, count, Number<std::int16_t>{keys});
  if (type == TRIARCH_UINT8) return fill(out, count, Number<std::uint8_t>{keys});
  if (type == TRIARCH_UINT16) return fill(out, count, Number<std::uint16_t>{keys});
  if (type == TRIARCH_FLOAT16) return fill(out, count, ShortFloat{keys, 0x7c00});
  if (type == TRIARCH_BFLOAT16) return fill(out, count, ShortFloat{keys, 0x7f80});
  if (type == TRIARCH_INT32) return fill(out, count, Number<std::int32_t>{keys});
  // Those of fewer bits are not negative.
  if (type == TRIARCH_INT64 && bits < 64) type = TRIARCH_UINT64;
  if (type == TRIARCH_INT64) return fill(out, count, Number<std::int64_t>{keys});
  if (type == TRIARCH_UINT32) return fill(out, count, Number<std::uint32_t>{keys});
  if (type == TRIARCH_UINT64) return fill(out, count, Number<std::uint64_t>{keys});
  if (type == TRIARCH_FLOAT32) return fill(out, count, Number<float>{keys});
  // More bits than a double holds would turn close keys into equal ones.
  return fill(out, count, Number<double>{{shape, count, 54}});
}

const char* peer_fill_queue(void* out, std::size_t item_size, Shape shape, std::size_t count) {
  return item_size == sizeof(Item) ? fill(out, count, Particle<float>{shape, count})
                                   : fill(out, count, Particle<double>{shape, count});
}

const char* peer_fill_cells(void* out, std::size_t item_size, Shape shape, std::size_t count) {
  return fill(out, count * item_size / 4, WordInCell{{shape, count, 21}, item_size / 4});
}

const char* peer_fill_queue_keys(int* materials, float* energies, Shape shape, std::size_t count) {
  return run_peer([&] { split_particles(materials, energies, {shape, count}); });
}

const char* peer_fill_index(int* out, std::size_t count, Pattern pattern, std::size_t rows,
                            std::size_t length) {
  return fill(out, count, Index{pattern, rows, length});
}

const char* peer_fill_levels(double* out, std::size_t count, std::size_t seed, std::size_t levels,
                             double first, double step) {
  return fill(out, count, Level<double>{seed, levels, first, step});
}

const char* peer_fill_levels_of_floats(float* out, std::size_t count, std::size_t seed,
                                       std::size_t levels, double first, double step) {
  return fill(out, count, Level<float>{seed, levels, first, step});
}

const char* peer_clear(Chunk* out, std::size_t bytes) {
  return fill(out, chunks_in(bytes), Zero());
}
}
