// Fills arrays with the numbers of cuRAND's XORWOW and Philox generators, in cuRAND's order.
//
// A generator has a fixed number of sequences, which take turns. In its turn, a sequence of XORWOW
// draws one number or one pair of normal deviates, and a sequence of Philox draws four numbers.
#pragma once
#pragma GCC system_header

#include <curand_kernel.h>

#include <algorithm>
#include <type_traits>

namespace triarch::detail::dialect {

// A distribution turns `words` random words into `numbers` numbers of its type.
struct RawWords {
  using Type = unsigned;
  static constexpr unsigned words = 1, numbers = 1;
  __host__ __device__ void operator()(const unsigned* bits, unsigned* out) const { *out = *bits; }
};

template <class T>
struct Uniform {
  using Type = T;
  static constexpr unsigned words = sizeof(T) / 4, numbers = 1;
  __host__ __device__ void operator()(const unsigned* bits, T* out) const {
    *out = uniform_of<T>(bits);
  }
};

template <class T, bool of_logarithm>
struct Normal {
  using Type = T;
  static constexpr unsigned words = sizeof(T) / 2, numbers = 2;
  T mean, deviation;
  __host__ __device__ void operator()(const unsigned* bits, T* out) const {
    box_muller(bits, out[0], out[1]);
    for (int n = 0; n < 2; ++n) {
      out[n] = mean + deviation * out[n];
      if (of_logarithm) out[n] = exp(out[n]);
    }
  }
};

struct XorwowSequences {
  using State = rocrand_state_xorwow;
  static constexpr unsigned count = 4096;
  // A place is what an offset counts: here a whole turn, and for Philox one number.
  static constexpr unsigned places_in_turn = 1;
  template <class Distribution>
  static constexpr unsigned numbers_in_turn = Distribution::numbers;
  __host__ __device__ static unsigned long long key(unsigned long long seed) {
    return xorwow_seed(seed);
  }
};

struct PhiloxSequences {
  using State = rocrand_state_philox4x32_10;
  static constexpr unsigned count = 65536, places_in_turn = 4;
  template <class Distribution>
  static constexpr unsigned numbers_in_turn = 4;
  __host__ __device__ static unsigned long long key(unsigned long long seed) { return seed; }
};

// Sets each sequence to where it would be after `offset` words had been drawn from them all.
template <class Sequences>
struct Seeding {
  typename Sequences::State* states;
  unsigned long long seed, offset;

  __host__ __device__ void operator()(size_t sequence) const {
    const unsigned long long turns = offset / Sequences::places_in_turn;
    const unsigned long long own = turns / Sequences::count + (sequence < turns % Sequences::count);
    rocrand_init(Sequences::key(seed), sequence, own * Sequences::places_in_turn,
                 states + sequence);
  }
};

// Takes the turns of one sequence, and stores what the distribution makes of them.
template <class Sequences, class Distribution>
struct Drawing {
  using T = typename Distribution::Type;
  static constexpr unsigned turn_size = Sequences::template numbers_in_turn<Distribution>;

  typename Sequences::State* states;
  unsigned first_sequence;
  unsigned skipped;  // the numbers of the first turn that an earlier call has taken
  T* out;
  size_t count;
  Distribution distribution;

  __host__ __device__ void operator()(size_t first_turn) const {
    auto& stored = states[(first_sequence + first_turn) % Sequences::count];
    auto state = stored;
    const size_t end = skipped + count;
    for (size_t at = first_turn * turn_size; at < end; at += Sequences::count * turn_size) {
      // The next call repeats a turn that this one leaves unfinished.
      if (at + turn_size > end) stored = state;
      for (unsigned part = 0; part < turn_size; part += Distribution::numbers) {
        unsigned bits[Distribution::words];
        for (unsigned& word : bits) word = rocrand(&state);
        T numbers[Distribution::numbers];
        distribution(bits, numbers);
        for (unsigned n = 0; n < Distribution::numbers; ++n) {
          if (const size_t index = at + part + n - skipped; index < count) out[index] = numbers[n];
        }
      }
      if (at + turn_size > end) return;
    }
    stored = state;
  }
};

// XORWOW has too few sequences to keep a GPU busy. So the sequences only store the raw words of
// each pair of normal deviates in the pair's place, and `Transforming` then converts them with a
// thread for each pair.
template <class Distribution>
struct WordsOf : Distribution {
  __host__ __device__ void operator()(const unsigned* bits, typename WordsOf::Type* out) const {
    __builtin_memcpy(out, bits, 4 * Distribution::words);
  }
};

template <class Distribution>
struct Transforming {
  typename Distribution::Type* out;
  Distribution distribution;

  __host__ __device__ void operator()(size_t index) const {
    unsigned bits[Distribution::words];
    __builtin_memcpy(bits, out + index * Distribution::numbers, sizeof bits);
    distribution(bits, out + index * Distribution::numbers);
  }
};

}  // namespace triarch::detail::dialect
