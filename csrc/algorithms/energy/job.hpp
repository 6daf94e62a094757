// LULESH's energy update of one zone, for every backend.
#pragma once

#include "support/basics.hpp"

#include <cmath>

namespace triarch::impl {

struct EnergyJob {
  triarch_energy_arrays arrays;
  triarch_energy_constants constants;
  std::size_t zones;

  // Every input is read before an output is written, so an output may be one of the inputs.
  TRIARCH_INLINE void operator()(std::size_t i) const {
    const triarch_energy_arrays& a = arrays;
    const double e_old = a.e_old[i], delvc = a.delvc[i], stress_old = a.p_old[i] + a.q_old[i];
    const double work = a.work[i], compression = a.comp_half_step[i], p_half = a.p_half_step[i];
    const double p_new = a.p_new[i], bvc = a.bvc[i], pbvc = a.pbvc[i];
    const double linear = a.ql_old[i], quadratic = a.qq_old[i], volume = a.vnewc[i];
    const double rho0 = constants.rho0, e_cut = constants.e_cut, emin = constants.emin;

    // Returns the artificial viscosity, which is 0 in a zone that expands. The comparisons are
    // written so that a NaN propagates.
    const auto viscosity = [=](double e, double v, double p) {
      const double squared = (pbvc * e + v * v * bvc * p) / rho0;
      const double sound_speed = squared <= 0.1111111e-36 ? 0.3333333e-18 : std::sqrt(squared);
      const double q = sound_speed * linear + quadratic;
      return delvc > 0 ? 0.0 : q;
    };
    const auto limited = [=](double e) {
      if (std::fabs(e) < e_cut) e = 0;
      return e < emin ? emin : e;
    };

    double e = e_old - 0.5 * delvc * stress_old + 0.5 * work;
    const double q_half = viscosity(e, 1 / (1 + compression), p_half);
    e += 0.5 * delvc * (3 * stress_old - 4 * (p_half + q_half));
    e = limited(e + 0.5 * work);
    const double q_trial = viscosity(e, volume, p_new);
    e = limited(e - (7 * stress_old - 8 * (p_half + q_half) + (p_new + q_trial)) * delvc / 6);
    const double q = viscosity(e, volume, p_new);

    a.e_new[i] = e;
    a.q_new[i] = delvc <= 0 ? (std::fabs(q) < constants.q_cut ? 0.0 : q) : q_half;
  }
};

}  // namespace triarch::impl
