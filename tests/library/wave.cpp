// <triarch/wave.hpp> against sums on the host. The values are whole numbers, so sums are exact.
#include "grid.hpp"

#include <triarch/wave.hpp>

#include <algorithm>
#include <cfloat>
#include <numeric>
#include <random>

namespace wave = triarch::wave;

namespace {

constexpr unsigned blocks = 5, cells = 700;
// Whole waves, a partial last wave, rows shorter than a wave, and rows of no wave's size.
constexpr Block shapes[] = {{128, 1}, {100, 1}, {8, 16}, {24, 5}, {70, 2}, {1, 1}};

std::vector<std::vector<unsigned>> index_patterns(unsigned count) {
  std::mt19937 random(count);
  std::vector<std::vector<unsigned>> patterns(6, std::vector<unsigned>(count));
  for (unsigned i = 0; i < count; ++i) {
    const unsigned of[] = {i / 3, unsigned(random() % 9), unsigned(random() % cells), 7, i, i % 32};
    for (int p = 0; p < 6; ++p) patterns[p][i] = of[p];
  }
  return patterns;
}

// Lanes leave early, part ways, and loop for different lengths.
template <class Add>
TRIARCH_HOST_DEVICE void diverge(unsigned i, unsigned cell, const Add& add) {
  if (i % 11 == 3 || (i / 64 % 3 == 1 && i % 64 < 37)) return;
  if (i % 5 < 2) {
    add(cell, i + 1);
  } else {
    for (unsigned round = 0; round < i % 4; ++round) add((cell + round) % cells, 2 * i + round);
  }
  add(cell, 1);
}

template <class Shape, bool Combine>
struct AddKernel {
  using Numbers = triarch::detail::flat<Shape>;
  const unsigned* index;
  typename Numbers::scalar* out;

  TRIARCH_HOST_DEVICE void operator()(unsigned i) const {
    diverge(i, index[i], [&](unsigned cell, unsigned amount) {
      Shape value{};
      Numbers numbers(value);
      for (unsigned c = 0; c < Numbers::size; ++c) numbers.at[c] = amount + c;
      numbers.store(value);
      Shape* const target = reinterpret_cast<Shape*>(out) + cell;
      Combine ? wave::add(target, value) : wave::atomic_add(target, value);
    });
  }
};

template <class Shape, bool Combine, int Lanes>
void check_adds() {
  using T = typename triarch::detail::shape<Shape>::scalar;
  constexpr unsigned width = sizeof(Shape) / sizeof(T);
  for (const Block block : shapes) {
    for (const std::vector<unsigned>& pattern : index_patterns(blocks * block.size())) {
      std::vector<T> expected(cells * width, 1);
      Shared<T> out(expected);
      const Shared<unsigned> index(pattern);
      run_blocks<Lanes>(blocks, block, AddKernel<Shape, Combine>{index.data(), out.data()});
      for (unsigned i = 0; i < pattern.size(); ++i) {
        diverge(i, pattern[i], [&](unsigned cell, unsigned amount) {
          for (unsigned c = 0; c < width; ++c) expected[cell * width + c] += amount + c;
        });
      }
      expect(out.read() == expected, __FILE__, __LINE__,
             "width " + std::to_string(width) + ", lanes " + std::to_string(Lanes) + ", block " +
                 std::to_string(block.x) + "x" + std::to_string(block.y));
    }
  }
}

void adds_of_every_shape_under_divergence() {
  for_wave_sizes([](auto lanes) {
    check_adds<double, true, lanes()>();
    check_adds<float[3], true, lanes()>();
    check_adds<double[3][3], true, lanes()>();
    check_adds<std::array<long long, 6>, true, lanes()>();
  });
  check_adds<float, false, 16>();
  check_adds<int[2][3], false, 16>();
}

struct Seen {
  std::uint64_t peers, by_ballots;
  unsigned lane, size, count, leader, sum;
};

struct MatchKernel {
  const unsigned* index;
  Seen* seen;

  TRIARCH_HOST_DEVICE void operator()(unsigned i) const {
    // Keys that differ only above bit 32.
    const unsigned long long key = static_cast<unsigned long long>(index[i]) << 32 | 5;
    if (i % 7 == 2) return;
    const std::uint64_t by_ballots = triarch::detail::match_by_ballots({}, key);
    const wave::peers same(key);
    unsigned sum = i;
    same.reduce(sum);
    seen[i] = {same.mask(),  by_ballots,       wave::lane(), wave::size(),
               same.count(), same.is_leader(), sum};
  }
};

void lanes_find_exactly_their_peers() {
  for_wave_sizes([](auto lanes) {
    unsigned size = 0;
    for (const Block block : {Block{128, 1}, Block{100, 1}, Block{64, 2}}) {
      for (const std::vector<unsigned>& pattern : index_patterns(blocks * block.size())) {
        const Shared<unsigned> index(pattern);
        Shared<Seen> results{std::vector<Seen>(pattern.size())};
        run_blocks<lanes()>(blocks, block, MatchKernel{index.data(), results.data()});
        const std::vector<Seen> seen = results.read();
        size = seen[0].size;
        EXPECT(!lanes() || size == lanes());
        for (unsigned i = 0; i < pattern.size(); ++i) {
          if (i % 7 == 2) continue;
          const unsigned lane = i % block.size() % size;
          const unsigned end = std::min(i - lane + size, (i / block.size() + 1) * block.size());
          Seen wanted{0, 0, lane, size, 0, 1, 0};
          for (unsigned j = i - lane; j < end; ++j) {
            if (j % 7 == 2 || pattern[j] != pattern[i]) continue;
            wanted.peers |= std::uint64_t{1} << (j - (i - lane));
            wanted.leader &= j >= i;
            wanted.sum += j;
            ++wanted.count;
          }
          EXPECT(seen[i].lane == lane && seen[i].count == wanted.count);
          EXPECT(seen[i].peers == wanted.peers && seen[i].by_ballots == wanted.peers);
          EXPECT(seen[i].leader == wanted.leader && (!wanted.leader || seen[i].sum == wanted.sum));
        }
      }
    }
    std::printf("matched at %u lanes\n", size);
  });
}

void add_works_in_for_each() {
  Shared<double> out{std::vector<double>(334)};
  double* const sums = out.data();
  triarch::for_each(1001, [=] TRIARCH_HOST_DEVICE(std::size_t i) { wave::add(sums + i / 3, 1); });
  std::vector<double> expected(334, 3);
  expected.back() = 2;
  EXPECT(out.read() == expected);
}

// Every thread swaps with one target. Each value is then held exactly once.
void exchange_loses_nothing() {
  constexpr unsigned count = 1000;
  std::vector<double> start((count + 1) * 3);
  std::iota(start.begin(), start.end(), 0.5);
  Shared<double> memory(start);
  auto* const rows = reinterpret_cast<double (*)[3]>(memory.data());
  triarch::for_each(count, [=] TRIARCH_HOST_DEVICE(std::size_t i) {
    wave::atomic_exchange(rows + count, rows[i]);
  });
  std::vector<double> end = memory.read();
  EXPECT(end != start);
  for (std::size_t i = 0; i < end.size(); ++i) EXPECT(std::size_t(end[i]) % 3 == i % 3);
  std::sort(end.begin(), end.end());
  EXPECT(end == start);
}

template <class T>
void check_norms(const std::vector<T>& scales, T tolerance) {
  std::vector<T> vectors;
  for (const T scale : scales) vectors.insert(vectors.end(), {2 * scale, -3 * scale, 6 * scale, 0});
  Shared<T> memory(vectors);
  T* const rows = memory.data();
  triarch::for_each(scales.size(), [=] TRIARCH_HOST_DEVICE(std::size_t i) {
    T v[3] = {rows[4 * i], rows[4 * i + 1], rows[4 * i + 2]};
    rows[4 * i + 3] = wave::norm(v);
    wave::normalise(v);
    for (int c = 0; c < 3; ++c) rows[4 * i + c] = v[c];
  });
  const std::vector<T> got = memory.read();
  for (std::size_t i = 0; i < scales.size(); ++i) {
    const T unit = scales[i] ? T(1) / 7 : 0;
    const T wanted[] = {2 * unit, -3 * unit, 6 * unit, 7 * scales[i]};
    for (int c = 0; c < 4; ++c) {
      EXPECT(std::abs(got[4 * i + c] - wanted[c]) <= tolerance * std::abs(wanted[c]));
    }
  }
}

void norms_hold_from_the_least_number_to_the_greatest() {
  check_norms<float>({0, 1, 0.1f, FLT_MIN, 1e-20f, 1e-13f, 1e13f, 1e20f, FLT_MAX / 8}, 1e-6f);
  check_norms<double>({0, 1, 0.1, DBL_MIN, 1e-160, 1e-90, 1e90, 1e160, DBL_MAX / 8}, 1e-15);
}

}  // namespace

int main() {
  return run_cases({CASE(lanes_find_exactly_their_peers),
                    CASE(adds_of_every_shape_under_divergence), CASE(add_works_in_for_each),
                    CASE(exchange_loses_nothing),
                    CASE(norms_hold_from_the_least_number_to_the_greatest)});
}
