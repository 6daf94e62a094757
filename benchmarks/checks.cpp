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

struct OtherBits {
  const std::uint32_t *a, *b;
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
  using Word = const std::uint32_t;
  return error_of([&] {
    if (tolerance == 0) {
      find_difference(found, bytes / 4, OtherBits{static_cast<Word*>(a), static_cast<Word*>(b)});
    } else {
      const FarApart far{static_cast<const double*>(a), static_cast<const double*>(b), tolerance};
      find_difference(found, bytes / 8, far);
    }
  });
}
