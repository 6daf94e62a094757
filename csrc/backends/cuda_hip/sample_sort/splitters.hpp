// Keys as strings of 64-bit words, the samples that are drawn from them, and the tree of splitters.
#pragma once

#include "algorithms/sort/keys.hpp"

namespace triarch::impl {

// All of an item's keys in a row, from the top of the first word.
template <int Words>
struct alignas(Words > 1 ? 16 : 8) WideKey {
  EncodedKey word[Words];

  __device__ bool precedes(const WideKey& other, bool if_equal) const {
    TRIARCH_UNROLL
    for (int w = Words - 1; w >= 0; --w) {
      if_equal = (word[w] < other.word[w]) | ((word[w] == other.word[w]) & if_equal);
    }
    return if_equal;
  }
};

// Where the keys leave room, the position follows them, so that no two items are equal.
template <int Words, int N>
__device__ void load_wide_keys(const Keys& keys, const unsigned (&items)[N],
                               WideKey<Words> (&wide)[N]) {
  TRIARCH_UNROLL
  for (int i = 0; i < N; ++i) wide[i] = {};
  unsigned used = 0;
  _Pragma("nounroll") for (int k = 0; k < keys.count; ++k) {
    EncodedKey codes[N];
    load_codes(keys.key[k], items, codes);
    const unsigned bits = 8 * keys.key[k].size, at = Words > 1 ? used / 64 : 0, shift = used % 64;
    TRIARCH_UNROLL
    for (int i = 0; i < N; ++i) {
      const EncodedKey code = codes[i] << (64 - bits);
      TRIARCH_UNROLL
      for (unsigned w = 0; w < Words; ++w) {
        if (w == at) wide[i].word[w] |= code >> shift;
        if (w && w - 1 == at) wide[i].word[w] |= code << 1 << (63 - shift);
      }
    }
    used += bits;
  }
  if (used + 32 > 64 * Words) return;
  TRIARCH_UNROLL
  for (int i = 0; i < N; ++i) wide[i].word[Words - 1] |= items[i];
}

// One item from each of some equal stretches, at random. No order of the input is worse than
// another, and the samples keep their order.
struct Sampling {
  std::uint64_t step;  // the length of a stretch, in units of 2^-32
  unsigned seed;

  TRIARCH_INLINE static Sampling of(unsigned samples, unsigned items, unsigned seed) {
    return {(std::uint64_t{items} << 32) / samples, seed};
  }

  __device__ unsigned position(unsigned sample) const {
    const auto begin = static_cast<unsigned>(sample * step >> 32);
    const auto end = static_cast<unsigned>((sample + 1) * step >> 32);
    unsigned hash = (sample + seed) * 0x9e3779b1;
    hash = (hash ^ hash >> 15) * 0x85ebca6b;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35;
    return begin + __umulhi(hash, end - begin);
  }
};

// A search tree lies level by level from node 1, and node n has the children 2n and 2n + 1. The
// nodes that a wave reads in one step are then neighbours, and so in different banks.
__device__ inline unsigned node_of(unsigned rank, unsigned levels) {
  return ((rank + 1) | 1u << levels) >> __ffs(static_cast<int>(rank + 1));
}

// Bucket b has the items above splitter b - 1, up to splitter b. A splitter is a key with a
// position, so equal keys spread over buckets in their given order.
struct Splitters {
  EncodedKey* words;  // the first word of every node, then the second, and so on
  unsigned* positions;
  unsigned levels;
  unsigned oversampling;  // samples for each bucket

  TRIARCH_INLINE unsigned buckets() const { return 1u << levels; }
};

}  // namespace triarch::impl
