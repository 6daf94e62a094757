// The energy update's interface. tests/kernels/test_energy.py checks its numbers at length.
#include "harness.hpp"

namespace {

constexpr triarch_status invalid = TRIARCH_ERROR_INVALID_ARGUMENT;
constexpr std::size_t zones = 1001;
constexpr triarch_energy_constants constants = {1, 1e-7, -1e15, 1e-7};

// With delvc = 2, work = 4 and all else 1, e goes 1, 3, 5 and 5 - 14/6 in the update's steps.
struct Zones {
  OnDevice<double> e{std::vector<double>(zones + 1, 1)}, q{std::vector<double>(zones + 1, 1)};
  OnDevice<double> one{std::vector<double>(zones, 1)}, two{std::vector<double>(zones, 2)};
  OnDevice<double> four{std::vector<double>(zones, 4)};

  // In place: e_old and q_old are the outputs' own arrays.
  triarch_energy_arrays arrays() const {
    const double* const unit = one.begin();
    return {e.begin(), q.begin(), e.begin(), two.begin(), unit, q.begin(), four.begin(), unit,
            unit,      unit,      unit,      unit,        unit, unit,      unit};
  }
};

void an_update_in_place_stops_at_the_last_zone() {
  const Zones data;
  triarch::lulesh_energy(data.arrays(), zones, constants);
  std::vector<double> e(zones + 1, 5 - 14.0 / 6), q(zones + 1, 0);
  e.back() = q.back() = 1;
  EXPECT(data.e.read() == e && data.q.read() == q);
}

void bad_input_is_refused_and_changes_nothing() {
  const Zones data;
  const auto with = [&](const auto& change) {
    triarch_energy_arrays arrays = data.arrays();
    change(arrays);
    return triarch_lulesh_energy(&arrays, zones, &constants, nullptr);
  };
  EXPECT_ERROR(with([](auto& a) { a.bvc = nullptr; }), invalid, "bvc is null");
  EXPECT_ERROR(with([](auto& a) { a.q_new = a.e_new; }), invalid, "shares memory with q_new");
  EXPECT_ERROR(with([](auto& a) { ++a.e_old; }), invalid, "shares memory with e_old");
  EXPECT_ERROR(triarch_lulesh_energy(nullptr, 0, &constants, nullptr), invalid, "arrays is null");
  const triarch_energy_arrays none{};
  triarch::lulesh_energy(none, 0, constants);
  EXPECT(data.e.read() == std::vector<double>(zones + 1, 1));
}

}  // namespace

int main() {
  return run_cases({CASE(an_update_in_place_stops_at_the_last_zone),
                    CASE(bad_input_is_refused_and_changes_nothing)});
}
