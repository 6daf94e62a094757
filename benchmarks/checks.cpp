// Compares results where they are, as a copy to the host would take longer than the timing.
#include "peers.hpp"

#include <cmath>

template <class Differs>
void find_difference(int* found, std::size_t count, Differs differs) {
  static int* const flag = (new triarch::device_buffer<int>(1))->data();
  int* const seen = flag;
  *found = 0;
  triarch::copy(found, found + 1, seen);
  triarch::for_each(count, [=] TRIARCH_HOST_DEVICE(std::size_t i) {
    if (differs(i)) *seen = 1;
  });
  triarch::copy(seen, seen + 1, found);
}

template <class Unit>
struct OtherBits {
  const Unit *a, *b;
  TRIARCH_HOST_DEVICE bool operator()(std::size_t i) const { return a[i] != b[i]; }
};

struct FarApart {
  const double *a, *b;
  double tolerance;
  TRIARCH_HOST_DEVICE bool operator()(std::size_t i) const {
    return !(std::fabs(a[i] - b[i]) <= tolerance * (1 + std::fabs(b[i])));
  }
};

// With a tolerance of 0 it compares bits, and otherwise doubles.
extern "C" const char* peer_differ(int* found, const void* a, const void* b, std::size_t bytes,
                                   double tolerance) {
  const auto compare_bits = [&](auto unit) {
    using Unit = const decltype(unit);
    const OtherBits<decltype(unit)> other{static_cast<Unit*>(a), static_cast<Unit*>(b)};
    find_difference(found, bytes / sizeof unit, other);
  };
  return error_of([&] {
    if (tolerance == 0) {
      bytes % 4 ? compare_bits(std::uint8_t{}) : compare_bits(std::uint32_t{});
    } else {
      const FarApart far{static_cast<const double*>(a), static_cast<const double*>(b), tolerance};
      find_difference(found, bytes / 8, far);
    }
  });
}
