// The C and C++ interfaces: spelling, placement, scratch memory, and what bad input is told.
#include "harness.hpp"

#include <sys/mman.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>

namespace {

constexpr triarch_status invalid = TRIARCH_ERROR_INVALID_ARGUMENT;
constexpr triarch_key whole_int = {0, TRIARCH_INT32, 0, nullptr};

struct Tagged {
  int id;
};
enum class Species : std::int8_t { photon = -1, neutron = 1 };
struct Particle : Tagged {
  Species species;
  double E;
};

std::vector<int> ids(const std::vector<Particle>& particles) {
  std::vector<int> result;
  for (const Particle& particle : particles) result.push_back(particle.id);
  return result;
}

void members_as_keys() {
  const auto photon = Species::photon, neutron = Species::neutron;
  const OnDevice<Particle> p({{{0}, neutron, NAN},
                              {{1}, neutron, 0.0},
                              {{2}, photon, 1.0},
                              {{3}, neutron, -0.0},
                              {{4}, neutron, 2.0},
                              {{5}, neutron, -1.0}});
  triarch::sort_records(p.begin(), p.end(), &Particle::species, &Particle::E);
  EXPECT(ids(p.read()) == std::vector<int>({2, 5, 1, 3, 4, 0}));
  triarch::sort_records(p.begin(), p.end(), triarch::descending(&Particle::E).range(-1, 2));
  EXPECT(ids(p.read()) == std::vector<int>({4, 2, 1, 3, 5, 0}));
  triarch::sort_records(triarch::context(BUILT_BACKEND), p.begin(), p.end(), &Particle::id);
  EXPECT(ids(p.read()) == std::vector<int>({0, 1, 2, 3, 4, 5}));
}

void a_sorted_copy_leaves_the_records() {
  const auto photon = Species::photon;
  const std::vector<Particle> given = {{{0}, photon, 2}, {{1}, photon, 3}, {{2}, photon, 1}};
  const OnDevice<Particle> p(given), out{std::vector<Particle>(3)};
  triarch::sort_records_copy(p.begin(), p.end(), out.begin(), &Particle::E);
  EXPECT(ids(out.read()) == std::vector<int>({2, 0, 1}) && ids(p.read()) == ids(given));
  triarch::sort_records_copy(p.begin(), p.end(), out.begin(), &Particle::species);
  EXPECT(ids(out.read()) == ids(given));
  triarch::sort_records_copy(p.begin() + 2, p.end(), out.begin(), &Particle::E);
  EXPECT(ids(out.read()) == std::vector<int>({2, 1, 2}));
  EXPECT_ERROR(triarch_sort_records_copy(p.begin() + 1, p.begin(), 2, sizeof(Particle), &whole_int,
                                         1, nullptr),
               invalid, "shares memory with records");
}

void calls_run_where_the_memory_lives() {
  std::vector<int> host = {3, 1, 2};
  const OnDevice<int> device(host);
  triarch_backend where = TRIARCH_BACKEND_AUTO;
  triarch::check(triarch_backend_of(device.begin() + 1, &where));
  EXPECT(where == BUILT_BACKEND);
  triarch::check(triarch_backend_of(host.data(), &where));
  EXPECT(where == TRIARCH_BACKEND_CPU);
  std::int32_t number = 0;
  EXPECT(triarch_device_of(host.data(), &number) == TRIARCH_SUCCESS && number == -1);
  const bool numbered =
      BUILT_BACKEND == TRIARCH_BACKEND_CUDA || BUILT_BACKEND == TRIARCH_BACKEND_HIP;
  EXPECT(triarch_device_of(device.begin(), &number) == TRIARCH_SUCCESS &&
         number == (numbered ? 0 : -1));
  triarch::check(triarch_sort_records(host.data(), 3, 4, &whole_int, 1, nullptr));
  EXPECT(host == std::vector<int>({1, 2, 3}));

  void* memory = nullptr;
  triarch::check(triarch_malloc(&memory, 64, nullptr));
  triarch::check(triarch_backend_of(memory, &where));
  triarch::check(triarch_free(memory, nullptr));
  EXPECT(where == BUILT_BACKEND);
  for (const int* other : {host.data(), device.begin()}) {
    triarch::check(triarch_malloc_beside(&memory, 64, other));
    triarch::check(triarch_backend_of(memory, &where));
    triarch::check(triarch_free(memory, nullptr));
    EXPECT(where == (other == host.data() ? TRIARCH_BACKEND_CPU : BUILT_BACKEND));
  }

  if (BUILT_BACKEND == TRIARCH_BACKEND_CPU) return;
  const triarch::context cpu(TRIARCH_BACKEND_CPU), far(BUILT_BACKEND, 999);
  EXPECT_ERROR(triarch_sort_records(device.begin(), 3, 4, &whole_int, 1, &cpu), invalid,
               "but the memory belongs to");
  EXPECT_ERROR(triarch_malloc(&memory, 64, &far), TRIARCH_ERROR_NO_DEVICE, "context.device is 999");
  EXPECT_ERROR(triarch_sort_records(device.begin(), 1u << 31, 64, &whole_int, 1, nullptr), invalid,
               "smaller than the 137438953472 bytes");
  EXPECT_ERROR(triarch_sort_records(device.begin(), 1ul << 32, 4, &whole_int, 1, nullptr), invalid,
               "at most 4294967295 items");
}

void empty_input() {
  EXPECT(triarch_sort_records(nullptr, 0, 4, &whole_int, 1, nullptr) == TRIARCH_SUCCESS);
  EXPECT(triarch_memcpy(nullptr, nullptr, 0, nullptr) == TRIARCH_SUCCESS);
  EXPECT(triarch_free(nullptr, nullptr) == TRIARCH_SUCCESS);
}

void bad_arguments_leave_the_data() {
  const std::vector<int> values = {3, 1, 2};
  const OnDevice<int> device(values);
  int* const data = device.begin();
  const auto with_key = [&](triarch_key key) {
    return triarch_sort_records(data, 3, 4, &key, 1, nullptr);
  };
  const auto with_context = [&](triarch_context context) {
    return triarch_sort_records(data, 3, 4, &whole_int, 1, &context);
  };
  const int backwards[] = {3, 1};
  EXPECT_ERROR(triarch_sort_records(data, 3, 4, &whole_int, 0, nullptr), invalid, "1 to 4 keys");
  EXPECT_ERROR(triarch_sort_records(data, 3, 4, &whole_int, 5, nullptr), invalid, "key_count is 5");
  EXPECT_ERROR(triarch_sort_records(data, 3, 4, nullptr, 1, nullptr), invalid, "keys is null");
  EXPECT_ERROR(triarch_sort_records(data, 3, 0, &whole_int, 1, nullptr), invalid, "record_size");
  EXPECT_ERROR(triarch_sort_records(nullptr, 3, 4, &whole_int, 1, nullptr), invalid, "is null");
  EXPECT_ERROR(triarch_sort_records(data, SIZE_MAX, 4, &whole_int, 1, nullptr), invalid,
               "negative number");
  EXPECT_ERROR(with_key({0, TRIARCH_COMPLEX64, 0, nullptr}), invalid, "keys[0].type is 13");
  EXPECT_ERROR(with_key({1, TRIARCH_INT32, 0, nullptr}), invalid, "4 bytes at offset 1");
  EXPECT_ERROR(with_key({SIZE_MAX, TRIARCH_INT16, 0, nullptr}), invalid, "a record has 4");
  EXPECT_ERROR(with_key({0, TRIARCH_INT32, 1, backwards}), invalid, "least value first");
  try {
    triarch::sort_keys(data + 3, data);
    EXPECT(false);
  } catch (const triarch::error& refusal) {
    EXPECT(std::string(refusal.what()).find("first lies after last") != std::string::npos);
  }
  EXPECT_ERROR(with_context({}), invalid, "TRIARCH_CONTEXT_INIT");
  EXPECT_ERROR(with_context(triarch::context(9)), invalid, "context.backend is 9");
  EXPECT_ERROR(with_context(triarch::context(TRIARCH_BACKEND_AUTO, -2)), invalid, "device is -2");
  EXPECT(device.read() == values);
}

void a_later_versions_context() {
  struct {
    triarch_context known;
    std::size_t added;
  } later = {TRIARCH_CONTEXT_INIT, 0};
  later.known.size = sizeof later;
  int values[] = {2, 1};
  triarch::check(triarch_sort_records(values, 2, 4, &whole_int, 1, &later.known));
  EXPECT(values[0] == 1);
  later.added = 1;
  EXPECT_ERROR(triarch_sort_records(values, 2, 4, &whole_int, 1, &later.known), invalid,
               "does not know");
}

void a_stream_is_never_ignored() {
  int values[] = {2, 1};
  const triarch::context context(TRIARCH_BACKEND_AUTO, -1, values);
  EXPECT_ERROR(triarch_sort_records(values, 2, 4, &whole_int, 1, &context), invalid,
               "would run on the CPU");
}

void memory_the_host_cannot_write() {
  for (const int protection : {PROT_NONE, PROT_READ}) {
    void* page = mmap(nullptr, 4096, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT_ERROR(triarch_sort_records(page, 8, 4, &whole_int, 1, nullptr), invalid,
                 "writable host memory");
    munmap(page, 4096);
  }
}

void an_absent_module_is_named() {
  const bool hip = BUILT_BACKEND == TRIARCH_BACKEND_HIP;
  const triarch::context other(hip ? TRIARCH_BACKEND_CUDA : TRIARCH_BACKEND_HIP);
  void* memory = nullptr;
  EXPECT_ERROR(triarch_malloc(&memory, 8, &other), TRIARCH_ERROR_MISSING_MODULE,
               ".so is not there. Build Triarch with TRIARCH_BACKEND=");
  std::int32_t count = 0;
  EXPECT_ERROR(triarch_device_count(other.backend, &count), TRIARCH_ERROR_MISSING_MODULE,
               ".so is not there");
  EXPECT(!triarch_backend_installed(other.backend));
}

void backends_and_their_devices() {
  EXPECT(triarch_backend_installed(TRIARCH_BACKEND_CPU) &&
         triarch_backend_installed(BUILT_BACKEND));
  EXPECT(!triarch_backend_installed(TRIARCH_BACKEND_AUTO) && !triarch_backend_installed(9));
  std::int32_t count = 0;
  triarch::check(triarch_device_count(BUILT_BACKEND, &count));
  char name[256], cut[4];
  triarch::check(triarch_device_name(BUILT_BACKEND, count - 1, name, sizeof name));
  triarch::check(triarch_device_name(BUILT_BACKEND, count - 1, cut, sizeof cut));
  EXPECT(std::string(name).size() > 3 && std::string(name, 3) == cut);
  for (const int device : {-1, count}) {
    EXPECT_ERROR(triarch_device_name(BUILT_BACKEND, device, name, sizeof name),
                 TRIARCH_ERROR_NO_DEVICE, "numbered from 0");
  }
  EXPECT_ERROR(triarch_device_count(TRIARCH_BACKEND_AUTO, &count), invalid, "backend is 0");
  EXPECT_ERROR(triarch_device_count(BUILT_BACKEND, nullptr), invalid, "count is null");
}

void too_little_memory() {
  const triarch::context where(BUILT_BACKEND);
  void* memory = nullptr;
  EXPECT_ERROR(triarch_malloc(&memory, std::size_t{1} << 55, &where), TRIARCH_ERROR_OUT_OF_MEMORY,
               "cannot allocate 36028797018963968 bytes");
  members_as_keys();  // the failure does not linger
}

void scratch_is_reused_and_released() {
  std::vector<int> values(300000);
  std::iota(values.rbegin(), values.rend(), 0);
  const OnDevice<int> device(values);
  const auto held = [] {
    std::size_t bytes = 0;
    triarch::check(triarch_scratch_bytes(&bytes));
    return bytes;
  };
  triarch::check(triarch_sort_records(device.begin(), values.size(), 4, &whole_int, 1, nullptr));
  const std::size_t first = held();
  triarch::check(triarch_sort_records(device.begin(), values.size(), 4, &whole_int, 1, nullptr));
  EXPECT(first >= values.size() * 4 && held() == first);
  triarch::check(triarch_release_scratch());
  EXPECT(held() == 0);
}

}  // namespace

int main() {
  return run_cases({CASE(members_as_keys), CASE(a_sorted_copy_leaves_the_records),
                    CASE(calls_run_where_the_memory_lives), CASE(empty_input),
                    CASE(bad_arguments_leave_the_data), CASE(a_later_versions_context),
                    CASE(a_stream_is_never_ignored), CASE(memory_the_host_cannot_write),
                    CASE(an_absent_module_is_named), CASE(backends_and_their_devices),
                    CASE(too_little_memory), CASE(scratch_is_reused_and_released)});
}
