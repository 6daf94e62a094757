// <cuda/std/...>, <cuda/atomic> and <cuda/functional>, on the host and in a kernel.
#include <cuda/atomic>
#include <cuda/functional>
#include <cuda/std/array>
#include <cuda/std/atomic>
#include <cuda/std/bit>
#include <cuda/std/cmath>
#include <cuda/std/complex>
#include <cuda/std/functional>
#include <cuda/std/limits>
#include <cuda/std/tuple>
#include <cuda/std/type_traits>
#include <cuda/std/utility>

#include "expect.hpp"

namespace cs = cuda::std;

__host__ __device__ void check_containers(int two) {
  cs::array<int, 3> three{1, two, 3}, same{};
  EXPECT(three != same && three[1] == 2 && sizeof three == 12);
  same.fill(two), three = {2, 2, 2};
  EXPECT(three == same && cs::tuple_size<decltype(same)>::value == 3);

  cs::pair<int, float> both = cs::make_pair(two, 0.5f), other;
  cs::swap(both, other);
  const auto [first, second] = other;
  EXPECT(both.first == 0 && first == 2 && second == 0.5f && both < other);

  cs::tuple<int, double> items = cs::make_tuple(1, 1.5);
  items = cs::make_tuple(two, 2.5);
  int whole = 0;
  double real = 0;
  cs::tie(whole, real) = items;
  EXPECT(cs::exchange(whole, 7) == 2 && whole == 7 && real == cs::get<1>(items) && real == 2.5);
}

__host__ __device__ void check_numbers(unsigned two) {
  EXPECT(cs::popcount(7 * two) == 3 && cs::bit_width(two) == 2 && cs::has_single_bit(two));
  EXPECT(cs::countl_zero(uint8_t(two)) == 6 && cs::countl_zero(two - 2) == 32);
  EXPECT(cs::countr_zero(uint16_t(two - 2)) == 16 && cs::countr_zero(4ull << 40) == 42);
  EXPECT(cs::bit_floor(3 * two) == 4 && cs::bit_ceil(3 * two) == 8 && cs::bit_ceil(two - 2) == 1);
  EXPECT(cs::identity{}(two) == 2);
  EXPECT(cs::bit_cast<unsigned>(float(two)) == 0x40000000 && cs::sqrt(2.0f * two) == 2);

  const float nan = cs::numeric_limits<float>::quiet_NaN();
  EXPECT(cuda::maximum<>{}(two, 1.5) == 2 && cuda::minimum<int>{}(two, -1) == -1);
  EXPECT(cuda::maximum<>{}(1.f, nan) == 1 && cuda::minimum<float>{}(nan, 1) == 1);
  // Before CUDA 13.2, NVIDIA's own functions only compare, and give NaN for this order.
#if !defined(CCCL_VERSION) || CCCL_VERSION >= 3002000
  EXPECT(cuda::maximum<float>{}(nan, 1) == 1 && cuda::minimum<>{}(1.f, nan) == 1);
#endif

  cs::complex<float> z(3, 2.0f * two);
  static_assert(alignof(decltype(z)) == 8 && alignof(cs::complex<double>) == 16);
  EXPECT(cs::abs(z) == 5 && cs::norm(z) == 25);
  z = z * cs::conj(z) + 1.0f;
  EXPECT(z.real() == 26 && z.imag() == 0);
}

__host__ __device__ void check_one_atomic(int* word) {
  cuda::atomic_ref<int, cuda::thread_scope_device> a(*word);
  a = 12;
  EXPECT(a.fetch_and(6) == 12 && a.fetch_or(1) == 4 && a.fetch_xor(7) == 5 && a.fetch_sub(5) == 2);
  EXPECT(a.fetch_min(-9) == -3 && a.fetch_max(4) == -9 && a.exchange(1) == 4 && a.is_lock_free());
  EXPECT(++a == 2 && a-- == 2 && (a += 4) == 5 && a.load(cuda::memory_order_acquire) == 5);
  int expected = 0;
  EXPECT(!a.compare_exchange_strong(expected, 8, cuda::memory_order_release) && expected == 5);
  while (!a.compare_exchange_weak(expected, 8)) continue;
  a.store(a + 1, cuda::memory_order_release);
  cuda::atomic_thread_fence(cuda::memory_order_seq_cst, cuda::thread_scope_device);
  EXPECT(*word == 9);
}

struct Shared {
  cuda::atomic<unsigned long long> count{0};
  cuda::atomic<double, cuda::thread_scope_device> sum{0};
  cs::atomic<int*> cursor{nullptr};
  int word;
};

__global__ void check(Shared* shared, int two) {
  shared->count.fetch_add(1ull << 32, cuda::memory_order_relaxed);
  shared->sum.fetch_add(0.5);
  shared->cursor++;
  if (threadIdx.x + blockIdx.x) return;
  check_containers(two), check_numbers(two), check_one_atomic(&shared->word);
  EXPECT(cuda::proclaim_return_type<int>([=] { return two; })() == 2);
}

int main(int count, char**) {
  int word;
  check_containers(2), check_numbers(2), check_one_atomic(&word);
  end_of_the_hosts_checks(count);

  Shared* shared;
  MUST(cudaMallocManaged(&shared, sizeof *shared));
  new (shared) Shared;
  shared->cursor = &word;
  check<<<2, 100>>>(shared, 2);
  MUST(cudaDeviceSynchronize());
  EXPECT(shared->count == 200ull << 32 && shared->sum == 100);
  EXPECT(size_t(shared->cursor.load()) - size_t(&word) == 200 * sizeof word);
  return verdict();
}
