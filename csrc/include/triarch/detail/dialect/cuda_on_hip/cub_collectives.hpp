// cub::WarpReduce and cub::WarpScan. They combine values in the order of CUB's shuffles, so sums of
// floats have the same bits. A logical warp whose size is no power of two takes the first lanes of
// each warp, where hipCUB's would take those of each wave.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/warp.hpp>

namespace triarch::detail::dialect {

template <int size>
struct LogicalWarp {
  static_assert(size >= 1 && size <= 32, "a logical warp has at most 32 lanes");
  static constexpr int width = 32 % size ? 32 : size;  // the lanes in its segment of the warp
  __device__ static int rank() { return lane() % width; }
  __device__ static void meet() { dialect::meet(~0u >> (32 - size) << (lane() & -width)); }
};

struct Plus {
  template <class T>
  __device__ T operator()(const T& a, const T& b) const {
    return a + b;
  }
};

}  // namespace triarch::detail::dialect

namespace hipcub {

template <class T, int size = 32, int = 0>
class WarpReduce {
  using Warp = triarch_cuda::LogicalWarp<size>;

 public:
  struct TempStorage {};
  __device__ WarpReduce(TempStorage&) {}

  template <class Operator>
  __device__ T Reduce(T value, Operator combine, int valid = size) {
    return up_to(valid - 1, value, combine);
  }

  template <class Operator, class Flag>
  __device__ T HeadSegmentedReduce(T value, Flag head, Operator combine) {
    return up_to(end_of_segment(triarch_cuda::ballot(bool(head)) >> 1), value, combine);
  }
  template <class Operator, class Flag>
  __device__ T TailSegmentedReduce(T value, Flag tail, Operator combine) {
    return up_to(end_of_segment(triarch_cuda::ballot(bool(tail))), value, combine);
  }

  __device__ T Sum(T value, int valid = size) { return Reduce(value, triarch_cuda::Plus(), valid); }
  template <class Flag>
  __device__ T HeadSegmentedSum(T value, Flag head) {
    return HeadSegmentedReduce(value, head, triarch_cuda::Plus());
  }
  template <class Flag>
  __device__ T TailSegmentedSum(T value, Flag tail) {
    return TailSegmentedReduce(value, tail, triarch_cuda::Plus());
  }

 private:
  // Returns the rank of the first lane, at or after this one, whose bit is set in `tails`.
  __device__ static int end_of_segment(unsigned tails) {
    return Warp::rank() + __builtin_ctz(tails >> triarch_cuda::lane() | 1u << 31);
  }

  template <class Operator>
  __device__ static T up_to(int last, T value, Operator combine) {
    Warp::meet();
#pragma unroll
    for (int step = 1; step < size; step *= 2) {
      const T later = triarch_cuda::from_wave_lane(value, triarch_cuda::wave_lane() + step);
      if (Warp::rank() + step <= ::min(last, size - 1)) value = combine(value, later);
    }
    return value;
  }
};

template <class T, int size = 32, int = 0>
class WarpScan {
  using Warp = triarch_cuda::LogicalWarp<size>;

 public:
  struct TempStorage {};
  __device__ WarpScan(TempStorage&) {}

  __device__ T Broadcast(T value, unsigned rank) {
    Warp::meet();
    return triarch_cuda::shuffle(value, rank, Warp::width);
  }

  template <class Operator>
  __device__ void InclusiveScan(T value, T& inclusive, Operator combine) {
    Warp::meet();
#pragma unroll
    for (int step = 1; step < size; step *= 2) {
      const T earlier = triarch_cuda::from_wave_lane(value, triarch_cuda::wave_lane() - step);
      if (Warp::rank() >= step) value = combine(earlier, value);
    }
    inclusive = value;
  }
  template <class Operator>
  __device__ void InclusiveScan(T value, T& inclusive, Operator combine, T& total) {
    InclusiveScan(value, inclusive, combine);
    total = Broadcast(inclusive, size - 1);
  }
  template <class Operator>
  __device__ void InclusiveScan(T value, T& inclusive, T initial, Operator combine) {
    T total;
    InclusiveScan(value, inclusive, initial, combine, total);
  }
  // The total leaves out the initial value.
  template <class Operator>
  __device__ void InclusiveScan(T value, T& inclusive, T initial, Operator combine, T& total) {
    InclusiveScan(value, inclusive, combine, total);
    inclusive = combine(initial, inclusive);
  }

  template <class Operator>
  __device__ void Scan(T value, T& inclusive, T& exclusive, Operator combine) {
    InclusiveScan(value, inclusive, combine);
    exclusive = previous(inclusive);
  }
  template <class Operator>
  __device__ void Scan(T value, T& inclusive, T& exclusive, T initial, Operator combine) {
    InclusiveScan(value, inclusive, initial, combine);
    exclusive = previous(inclusive, initial);
  }

  template <class Operator>
  __device__ void ExclusiveScan(T value, T& exclusive, Operator combine) {
    Scan(value, value, exclusive, combine);
  }
  template <class Operator>
  __device__ void ExclusiveScan(T value, T& exclusive, T initial, Operator combine) {
    Scan(value, value, exclusive, initial, combine);
  }
  template <class Operator>
  __device__ void ExclusiveScan(T value, T& exclusive, Operator combine, T& total) {
    InclusiveScan(value, value, combine, total);
    exclusive = previous(value);
  }
  template <class Operator>
  __device__ void ExclusiveScan(T value, T& exclusive, T initial, Operator combine, T& total) {
    InclusiveScan(value, value, initial, combine, total);
    exclusive = previous(value, initial);
  }

  __device__ void InclusiveSum(T value, T& inclusive) {
    InclusiveScan(value, inclusive, triarch_cuda::Plus());
  }
  __device__ void InclusiveSum(T value, T& inclusive, T& total) {
    InclusiveScan(value, inclusive, triarch_cuda::Plus(), total);
  }
  __device__ void ExclusiveSum(T value, T& exclusive) {
    ExclusiveScan(value, exclusive, T{}, triarch_cuda::Plus());
  }
  __device__ void ExclusiveSum(T value, T& exclusive, T& total) {
    ExclusiveScan(value, exclusive, T{}, triarch_cuda::Plus(), total);
  }

 private:
  __device__ static T previous(T value) { return triarch_cuda::shuffle_up(value, 1, Warp::width); }
  __device__ static T previous(T value, T for_the_first) {
    value = previous(value);
    return Warp::rank() ? value : for_the_first;
  }
};

}  // namespace hipcub
