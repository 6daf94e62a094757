// Atomic addition for your own kernels, in which the lanes of a wave first combine their updates to
// one address. A wave is a warp, a wavefront or a sub-group; on the CPU it is one thread.
//
// A shape is float, double or a 32- or 64-bit integer, or C arrays or std::arrays of one, such as
// double[3][3]. No function takes a mask: each works among the lanes that reach it together, so it
// may be called in a branch, in a loop of any length, and after other lanes have returned.
#pragma once

#include <triarch/detail/backend.hpp>

#if defined(TRIARCH_DEVICE_HIP)
#include <triarch/detail/wave_hip.hpp>
#elif defined(TRIARCH_DEVICE_CUDA)
#include <triarch/detail/wave_cuda.hpp>
#elif defined(TRIARCH_DEVICE_SYCL)
#include <triarch/detail/wave_sycl.hpp>
#elif defined(TRIARCH_DEVICE_CPU)
#include <triarch/detail/wave_host.hpp>
#else
#error \
    "<triarch/wave.hpp> is for device sources: list this file in triarch_add_library() or triarch_target_sources()"
#endif

#include <triarch/detail/shape.hpp>

#include <cmath>

namespace triarch::detail {
inline namespace TRIARCH_DETAIL_BACKEND {

// Passes a value of 4 or 8 bytes through `move`, a word at a time.
template <class T, class Move>
TRIARCH_HOST_DEVICE T by_words(T value, const Move& move) {
  std::uint32_t words[sizeof(T) / 4];
  __builtin_memcpy(words, &value, sizeof value);
  for (std::uint32_t& word : words) word = move(word);
  __builtin_memcpy(&value, words, sizeof value);
  return value;
}

template <class T>
TRIARCH_HOST_DEVICE T shuffle(const wave_lanes& lanes, T value, unsigned from) {
  return by_words(value, [&](std::uint32_t word) { return lanes.shuffle(word, from); });
}

// Returns the mask of the active lanes with the same key, using one ballot for each distinct key.
// All lanes stay in the loop until every lane has its mask.
template <class Word>
TRIARCH_HOST_DEVICE wave_lanes::mask match_by_ballots(const wave_lanes& lanes, Word key) {
  wave_lanes::mask mine = 0;
  for (wave_lanes::mask left = lanes.active(); left;) {
    const unsigned first = lanes.lowest(left);
    const bool same =
        key == by_words(key, [&](std::uint32_t word) { return lanes.broadcast(word, first); });
    const wave_lanes::mask found = lanes.ballot(same);
    if (same) mine = found;
    left &= ~found;
  }
  return mine;
}

template <class Lanes, class Word>
TRIARCH_HOST_DEVICE wave_lanes::mask match_words(const Lanes& lanes, Word key) {
  if constexpr (Lanes::has_match) {
    return lanes.match(key);
  } else {
    return match_by_ballots(lanes, key);
  }
}

template <class Key>
TRIARCH_HOST_DEVICE wave_lanes::mask match(const wave_lanes& lanes, Key key) {
  static_assert(std::is_integral_v<Key> || std::is_enum_v<Key> || std::is_pointer_v<Key>,
                "lanes are matched by an integer, an enum or a pointer");
  const auto word = (unsigned long long)key;
  if constexpr (sizeof(Key) > 4) {
    // Matching 64 bits takes twice as long, and the upper halves seldom differ.
    const auto high = static_cast<std::uint32_t>(word >> 32);
    if (lanes.ballot(high != lanes.broadcast(high, lanes.lowest(lanes.active())))) {
      return match_words(lanes, word);
    }
  }
  return match_words(lanes, static_cast<unsigned>(word));
}

// A vector's length is scale * root. The scale is a power of two, and 1 unless the squares would
// overflow or lose digits.
template <class T>
struct scaled_length {
  static_assert(std::is_floating_point_v<T>, "a norm needs float or double");
  T scale = 1, root;

  TRIARCH_HOST_DEVICE explicit scaled_length(const T (&v)[3]) {
    constexpr T large = static_cast<T>(sizeof(T) == 4 ? 0x1p90 : 0x1p600);
    T x = v[0], y = v[1], z = v[2];
    T squares = x * x + y * y + z * z;
    if (squares > large || squares < 1 / large) {
      scale = squares > large ? large : 1 / large;
      x /= scale, y /= scale, z /= scale;
      squares = x * x + y * y + z * z;
    }
    root = std::sqrt(squares);
  }
};

}  // namespace TRIARCH_DETAIL_BACKEND
}  // namespace triarch::detail

namespace triarch::wave {
inline namespace TRIARCH_DETAIL_BACKEND {

// Returns the number of lanes in a whole wave.
TRIARCH_HOST_DEVICE inline unsigned size() {
  return detail::wave_lanes::size();
}

// Returns this thread's lane number in its wave, in a block of any shape.
TRIARCH_HOST_DEVICE inline unsigned lane() {
  return detail::wave_lanes::lane();
}

// The group of lanes that construct this object together with the same key.
class peers {
  using lanes = detail::wave_lanes;

 public:
  template <class Key>
  TRIARCH_HOST_DEVICE explicit peers(Key key) : mask_(detail::match(lanes_, key)) {}

  // Returns a mask with a bit for each peer, including this lane.
  TRIARCH_HOST_DEVICE std::uint64_t mask() const { return mask_; }
  TRIARCH_HOST_DEVICE unsigned count() const { return lanes::count(mask_); }
  // Returns true in the peer with the lowest lane number.
  TRIARCH_HOST_DEVICE bool is_leader() const { return lanes::lowest(mask_) == lane(); }

  // Replaces the leader's `value` with the sum over its peers; the others get partial sums. Every
  // lane that made this object must make this call, whatever its key.
  template <class Shape>
  TRIARCH_HOST_DEVICE void reduce(Shape& value) const {
    // The peers form a list, in which a lane that points at itself is the last. Each round, a lane
    // takes in the sum of the lane it points at, and then takes over that lane's pointer.
    const unsigned me = lane();
    const lanes::mask above = mask_ & ~lanes::mask{1} << me;
    unsigned next = above ? lanes::lowest(above) : me;
    detail::flat<Shape> sums(value);
    while (lanes_.ballot(next != me)) {
      for (auto& sum : sums.at) {
        const auto theirs = detail::shuffle(lanes_, sum, next);
        if (next != me) sum += theirs;
      }
      const unsigned beyond = lanes_.shuffle(next, next);
      next = beyond == next ? me : beyond;
    }
    sums.store(value);
  }

 private:
  lanes lanes_;
  lanes::mask mask_;
};

// Adds `value` to the target, with one atomic operation for each number of the shape.
template <class Shape>
TRIARCH_HOST_DEVICE void atomic_add(Shape* target, const detail::as_target<Shape>& value) {
  const detail::flat<Shape> numbers(value);
  for (std::size_t i = 0; i < numbers.size; ++i) {
    detail::atomic_fetch_add(numbers.first(target) + i, numbers.at[i]);
  }
}

// Swaps `value` with the target. Each number is swapped atomically, but not the shape as a whole.
template <class Shape>
TRIARCH_HOST_DEVICE void atomic_exchange(Shape* target, Shape& value) {
  detail::flat<Shape> numbers(value);
  for (std::size_t i = 0; i < numbers.size; ++i) {
    numbers.at[i] = detail::atomic_swap(numbers.first(target) + i, numbers.at[i]);
  }
  numbers.store(value);
}

// Adds as atomic_add does, but lanes with the same target first sum their values, and only their
// leader updates the target.
template <class Shape>
TRIARCH_HOST_DEVICE void add(Shape* target, const detail::as_target<Shape>& value) {
  // `value` is loaded before the match, because the compiler moves no load across a match.
  Shape sum;
  detail::flat<Shape>(value).store(sum);
  const peers same(target);
  same.reduce(sum);
  if (same.is_leader()) wave::atomic_add(target, sum);
}

// Returns the length of a 3-vector, without intermediate overflow or underflow.
template <class Vector>
TRIARCH_HOST_DEVICE auto norm(const Vector& vector) {
  const detail::flat<Vector> v(vector);
  static_assert(detail::shape<Vector>::size == 3, "norm takes a 3-vector");
  const detail::scaled_length<typename detail::shape<Vector>::scalar> length(v.at);
  return length.scale * length.root;
}

// Scales a 3-vector to length 1. A zero vector stays zero.
template <class Vector>
TRIARCH_HOST_DEVICE void normalise(Vector& vector) {
  detail::flat<Vector> v(vector);
  static_assert(detail::shape<Vector>::size == 3, "normalise takes a 3-vector");
  const detail::scaled_length<typename detail::shape<Vector>::scalar> length(v.at);
  if (length.root == 0) return;
  for (auto& x : v.at) x = x / length.scale / length.root;
  v.store(vector);
}

}  // namespace TRIARCH_DETAIL_BACKEND
}  // namespace triarch::wave
