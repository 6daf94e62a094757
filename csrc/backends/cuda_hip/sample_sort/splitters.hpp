// Keys as strings of 64-bit words, the samples that are drawn from them, and the tree of splitters.
#pragma once

#include "algorithms/gpu_policies.hpp"
#include "algorithms/sort/keys.hpp"
#include "backends/cuda_hip/block.hpp"

namespace triarch::impl {

// All of an item's keys, concatenated from the most significant bit of the first word.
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

// Loads the keys of N items. If there is room, the position is appended, so that no two are equal.
template <int Words, int N>
__device__ void load_wide_keys(const Keys& keys, const unsigned (&items)[N],
                               WideKey<Words> (&wide)[N]) {
  TRIARCH_UNROLL
  for (int i = 0; i < N; ++i) wide[i] = {};
  unsigned used = 0;
  _Pragma("unroll 1") for (int k = 0; k < keys.count; ++k) {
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

// A part of the input that is sorted by itself, and its tiles.
struct alignas(16) Segment {
  unsigned begin, size, first_tile, tiles;
};

// A kernel's blocks work on the segment that blockIdx.y names.
struct Segments {
  const Segment* table;  // null if there is only one
  Segment only;
  unsigned count;

  static Segments whole(unsigned items, unsigned tile) {
    return {nullptr, {0, items, 0, static_cast<unsigned>(blocks_for(items, tile))}, 1};
  }

  __device__ Segment own() const { return table ? table[blockIdx.y] : only; }
};

// Stratified sampling: one item at random from each of some equal stretches. No order of the input
// is worse than another, and the samples keep their order.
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

// Returns the tree node of the splitter with this rank. The tree is stored level by level from node
// 1, and node n has the children 2n and 2n + 1. The nodes that a wave reads in one step are then
// neighbours, and so in different banks.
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

  // Returns the splitters of this block's segment, for keys of `key_words` words.
  __device__ Splitters own(unsigned key_words) const {
    const unsigned first = blockIdx.y << levels;
    return {words + first * key_words, positions + first, levels, oversampling};
  }
};

template <int Words>
__device__ bool is_above(const Splitters& tree, unsigned node, const WideKey<Words>& key,
                         unsigned position) {
  WideKey<Words> splitter;
  TRIARCH_UNROLL
  for (int w = 0; w < Words; ++w) splitter.word[w] = tree.words[w * tree.buckets() + node];
  return splitter.precedes(key, tree.positions[node] < position);
}

// Takes N items from the root to their leaves side by side, so that their loads overlap.
template <int N, class GoesRight>
__device__ void descend(const Splitters& tree, unsigned (&node)[N], const GoesRight& goes_right) {
  TRIARCH_UNROLL
  for (int i = 0; i < N; ++i) node[i] = 1;
  for (unsigned level = 0; level < tree.levels; ++level) {
    TRIARCH_UNROLL
    for (int i = 0; i < N; ++i) node[i] += node[i] + goes_right(i);
  }
}

// Searches by the first word, which mostly decides. Returns false if several splitters tie with a
// key.
template <int Words, int N>
__device__ bool find_buckets_quickly(const Splitters& tree, const WideKey<Words> (&keys)[N],
                                     const unsigned (&positions)[N], unsigned (&bucket)[N]) {
  descend(tree, bucket, [&](int i) { return tree.words[bucket[i]] < keys[i].word[0]; });
  bool settled = true;
  TRIARCH_UNROLL
  for (int i = 0; i < N; ++i) {
    const unsigned node = bucket[i] >> __ffs(static_cast<int>(~bucket[i]));
    bucket[i] -= tree.buckets();
    if (tree.words[node] != keys[i].word[0] || !node) continue;
    if (!is_above(tree, node, keys[i], positions[i])) continue;
    settled &= tree.words[node_of(++bucket[i], tree.levels)] != keys[i].word[0];
  }
  return settled;
}

template <int Words, int N>
__device__ void find_buckets(const Splitters& tree, const WideKey<Words> (&keys)[N],
                             const unsigned (&positions)[N], unsigned (&bucket)[N]) {
  descend(tree, bucket, [&](int i) { return is_above(tree, bucket[i], keys[i], positions[i]); });
  TRIARCH_UNROLL
  for (int i = 0; i < N; ++i) bucket[i] -= tree.buckets();
}

// Keeps the splitters of a block's segment in shared memory, and searches them.
template <int Words>
class BucketFinder {
 public:
  // Loads the splitters. The finder is ready after the next barrier.
  __device__ BucketFinder(const Splitters& all, EncodedKey* words, unsigned* positions)
      : tree_{words, positions, all.levels, all.oversampling} {
    const Splitters own = all.own(Words);
    const unsigned buckets = all.buckets();
    for (unsigned node = thread_id(); node < buckets; node += block_size()) {
      positions[node] = own.positions[node];
      TRIARCH_UNROLL
      for (int w = 0; w < Words; ++w) words[w * buckets + node] = own.words[w * buckets + node];
    }
  }

  // Finds the buckets of N items. All lanes of a group must call it.
  template <int N>
  __device__ void find(const Keys& keys, const unsigned (&items)[N], unsigned (&bucket)[N]) {
    WideKey<Words> wide[N];
    load_wide_keys(keys, items, wide);
    if (!slow_rounds_ && ballot_of_32(!find_buckets_quickly(tree_, wide, items, bucket))) {
      slow_rounds_ = policy::SampleSort::rounds_after_a_tie;
    }
    if (slow_rounds_) find_buckets(tree_, wide, items, bucket), --slow_rounds_;
  }

 private:
  Splitters tree_;
  unsigned slow_rounds_ = 0;
};

}  // namespace triarch::impl
