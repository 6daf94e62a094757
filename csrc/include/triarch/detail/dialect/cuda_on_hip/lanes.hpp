// Emulates a warp of 32 lanes within AMD's wave, which has 32 or 64 lanes. A wave of 64 is two
// warps: lanes 0 to 31, and lanes 32 to 63.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/basics.hpp>
#include <triarch/detail/dialect/cuda_on_hip/language.hpp>

namespace triarch::detail::dialect {

__device__ inline unsigned wave_lane() {
  const unsigned lane = triarch_hip___lane_id();
  __builtin_assume(lane < 64);
  return lane;
}
__device__ inline uint64_t wave_ballot(bool vote) {
  return __builtin_amdgcn_ballot_w64(vote);
}

__device__ inline unsigned lane() {
  return wave_lane() % 32;
}
__device__ inline unsigned ballot(bool vote) {
  return wave_ballot(vote) >> (wave_lane() & 32);
}
__device__ inline unsigned lanes_below() {
  return (1u << lane()) - 1;
}

__device__ inline unsigned rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// Orders a warp's accesses to memory. The lanes themselves already run in lockstep.
__device__ inline void warp_barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

// Passes a value of any type through `move`, a word at a time.
template <class T, class Move>
__device__ __attribute__((always_inline)) T by_words(T value, Move move) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof value);
#pragma unroll
  for (int& word : words) word = move(word);
  __builtin_memcpy(&value, words, sizeof value);
  return value;
}

template <class T>
__device__ T from_wave_lane(T value, unsigned source) {
  return by_words(value, [=](int word) { return __builtin_amdgcn_ds_bpermute(4 * source, word); });
}

// Returns the `value` of lane `source` of this warp.
template <class T>
__device__ T from_lane(T value, unsigned source) {
  return from_wave_lane(value, (wave_lane() & 32) | source);
}

// The four shuffles, as PTX defines them. A warp is cut into segments of `width` lanes, and only
// the lowest five bits of a distance count.
template <class T>
__device__ T shuffle(T value, int source, int width) {
  return from_wave_lane(value, (wave_lane() & -width) | (source & (width - 1)));
}

template <class T>
__device__ T shuffle_up(T value, unsigned distance, int width) {
  const unsigned self = wave_lane();
  return from_wave_lane(value, (self & (width - 1)) >= distance % 32 ? self - distance % 32 : self);
}

// A swizzle moves values within each warp, and needs no address.
template <int pattern, class T>
__device__ T swizzle(T value) {
  return by_words(value, [](int word) { return __builtin_amdgcn_ds_swizzle(word, pattern); });
}
// These return the swizzle patterns that read from lane `self | bits`, `self ^ bits` and
// `self + distance`.
constexpr int lane_or(int bits) {
  return bits << 5 | 31;
}
constexpr int lane_xor(int bits) {
  return bits << 10 | 31;
}
constexpr int lane_plus(int distance) {
  return 0xc000 | distance << 5;
}

template <class T>
__device__ __attribute__((always_inline)) T shuffle_down(T value, unsigned distance, int width) {
  const unsigned self = wave_lane();
  const bool is_inside = int(self & (width - 1)) < width - int(distance % 32);
  if (__builtin_constant_p(distance) && __builtin_constant_p(width) && int(distance) < width) {
    const auto or_own = [&](T theirs) {
      // The empty asm statement keeps the comparison here, where it runs while the swizzle is under
      // way.
      asm volatile("" ::"s"(wave_ballot(is_inside)));
      return is_inside ? theirs : value;
    };
    if (distance == 16) return swizzle<lane_or(16)>(value);
    if (distance == 8) return or_own(swizzle<lane_plus(8)>(value));
    if (distance == 4) return or_own(swizzle<lane_plus(4)>(value));
    if (distance == 2) return or_own(swizzle<lane_plus(2)>(value));
    if (distance == 1) return or_own(swizzle<lane_plus(1)>(value));
  }
  return from_wave_lane(value, is_inside ? self + distance % 32 : self);
}

// shuffle_xor may read from an earlier segment, but not from a later one.
template <class T>
__device__ __attribute__((always_inline)) T shuffle_xor(T value, int bits, int width) {
  if (__builtin_constant_p(bits) && __builtin_constant_p(width) && bits < width) {
    if (bits == 1) return swizzle<lane_xor(1)>(value);
    if (bits == 2) return swizzle<lane_xor(2)>(value);
    if (bits == 4) return swizzle<lane_xor(4)>(value);
    if (bits == 8) return swizzle<lane_xor(8)>(value);
    if (bits == 16) return swizzle<lane_xor(16)>(value);
  }
  const unsigned self = wave_lane(), source = self ^ (bits & 31);
  return from_wave_lane(value, (bits & 31) < width || source < self ? source : self);
}

// Returns the mask of the active lanes of this warp whose value has the same bits. It takes one
// ballot for each distinct value in the wave.
template <class T>
__device__ unsigned same_as(T value) {
  using Bits = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
  const Bits own = same_bits<Bits>(value);
  uint64_t same = 0;
  for (uint64_t left = wave_ballot(true); left;) {
    const int first = __builtin_ctzll(left);
    const bool equal =
        own == by_words(own, [=](int word) { return __builtin_amdgcn_readlane(word, first); });
    const uint64_t found = wave_ballot(equal);
    if (equal) same = found;
    left &= ~found;
  }
  return same >> (wave_lane() & 32);
}

// Returns the inclusive scan over the lanes in `members`. They must all be active, but need not be
// neighbours: each holds a link to an earlier member, and doubles that link's reach in each round.
template <class T, class Operator>
__device__ T scan_among(unsigned members, T value, Operator combine) {
  const unsigned self = lane(), earlier = members & lanes_below();
  unsigned link = earlier ? 31 - __builtin_clz(earlier) : self;
  while (wave_ballot(link != self)) {
    const T theirs = from_lane(value, link);
    const unsigned beyond = from_lane(link, link);
    if (link != self) value = combine(theirs, value);
    link = beyond == link ? self : beyond;
  }
  return value;
}

// Gives each of the `members` the combination of all their values.
template <class T, class Operator>
__device__ T reduce_among(unsigned members, T value, Operator combine) {
  if (wave_ballot(members != ~0u)) {
    return from_lane(scan_among(members, value, combine), 31 - __builtin_clz(members));
  }
  for (int bit = 16; bit; bit /= 2) value = combine(value, shuffle_xor(value, bit, 32));
  return value;
}

}  // namespace triarch::detail::dialect
