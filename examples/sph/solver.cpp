// The one device source. It has Wendland's C2 kernel, a linear equation of state, Monaghan's
// viscosity, diffusion of the density's non-hydrostatic part, and Adami's walls.
#include "solver.hpp"

#include <triarch/device.hpp>
#include <triarch/kernels.hpp>

#include <cmath>

namespace sph {

constexpr int most_neighbours = 48;

// Passed to kernels by value.
struct State {
  Particle *now, *next;
  unsigned* cell;  // sorted, and
  int* by_cell;    // the particle that each belongs to
  int* neighbour;  // particle i's k-th is at k * count + i
  int* found;      // how many each has, and at the end whether one had too many
  int count, fluid, columns, rows;
  float h, radius, scale, c, dt;

  // A particle that has left the tank counts to the nearest cell.
  TRIARCH_HOST_DEVICE int cell_along(float position, int cells) const {
    const float at = position / radius + 2;
    return at > 0 ? (at < cells - 1 ? static_cast<int>(at) : cells - 1) : 0;
  }

  TRIARCH_HOST_DEVICE int first_in(unsigned wanted) const {
    int low = 0;
    for (int high = count; low < high;) {
      const int middle = (low + high) / 2;
      cell[middle] < wanted ? low = middle + 1 : high = middle;
    }
    return low;
  }

  TRIARCH_HOST_DEVICE void list_neighbours(int i) const {
    const Particle a = now[i];
    const int column = cell_along(a.x, columns), row = cell_along(a.y, rows);
    int n = 0;
    for (int r = row ? row - 1 : 0; r <= row + 1; ++r) {
      const unsigned last = r * columns + (column + 1 < columns ? column + 1 : column);
      for (int s = first_in(r * columns + (column ? column - 1 : 0)); s < count && cell[s] <= last;
           ++s) {
        const int j = by_cell[s];
        const float dx = a.x - now[j].x, dy = a.y - now[j].y;
        if (j == i || dx * dx + dy * dy >= radius * radius) continue;
        if (n < most_neighbours) {
          neighbour[std::size_t(n++) * count + i] = j;
        } else {
          found[count] = 1;
        }
      }
    }
    found[i] = n;
  }

  // A wall takes the pressure that the fluid beside it would have there at rest.
  TRIARCH_HOST_DEVICE void press_wall(int i) const {
    Particle& wall = now[i];
    float weights = 0, pressures = 0;
    for (int k = 0; k < found[i]; ++k) {
      const int j = neighbour[std::size_t(k) * count + i];
      if (j >= fluid) continue;
      const float dx = wall.x - now[j].x, dy = wall.y - now[j].y;
      const float q = std::sqrt(dx * dx + dy * dy) / h, t = 1 - q / 2;
      const float weight = t > 0 ? t * t * t * t * (2 * q + 1) : 0;
      weights += weight;
      pressures += weight * (now[j].pressure - now[j].density * gravity * dy);
    }
    wall.pressure = pressures > 0 && weights > 1e-12f ? pressures / weights : 0;
    wall.density = rest_density + wall.pressure / (c * c);
  }

  // Calls f(other, dx, dy, r2, w), where the mass times the kernel's gradient is w * (dx, dy).
  template <class F>
  TRIARCH_HOST_DEVICE void for_pairs(const Particle* all, int i, const F& f) const {
    for (int k = 0; k < found[i]; ++k) {
      const int j = neighbour[std::size_t(k) * count + i];
      const float dx = all[i].x - all[j].x, dy = all[i].y - all[j].y, r2 = dx * dx + dy * dy;
      const float t = 1 - std::sqrt(r2) / (2 * h);
      if (t > 0) f(j, dx, dy, r2, -scale * t * t * t);
    }
  }

  // The force kernel.
  TRIARCH_HOST_DEVICE void accelerate(int i) const {
    Particle a = now[i];
    float ax = 0, ay = -gravity;
    if (i < fluid) {
      for_pairs(now, i, [&](int j, float dx, float dy, float r2, float w) {
        const Particle b = now[j];
        const float approach = (a.u - b.u) * dx + (a.v - b.v) * dy;
        const float viscosity =
            -0.1f * c * h * approach / ((r2 + 0.01f * h * h) * (a.density + b.density));
        const float push = (a.pressure + b.pressure) / (a.density * b.density) + viscosity;
        ax -= push * w * dx;
        ay -= push * w * dy;
      });
      a.u += dt * ax;
      a.v += dt * ay;
    }
    next[i] = a;
  }

  // With the new velocities, which keeps sound waves from growing.
  TRIARCH_HOST_DEVICE void move(int i) const {
    Particle a = next[i];
    float rate = 0;
    for_pairs(next, i, [&](int j, float dx, float dy, float r2, float w) {
      const Particle b = next[j];
      rate += w * ((a.u - b.u) * dx + (a.v - b.v) * dy);
      const float excess = a.density - b.density + rest_density * gravity * dy / (c * c);
      if (j < fluid) rate += 0.2f * h * c * excess * w / b.density * r2 / (r2 + 0.01f * h * h);
    });
    a.density += dt * rate;
    a.pressure = c * c * (a.density - rest_density);
    a.x += dt * a.u;
    a.y += dt * a.v;
    now[i] = a;
  }
};

// The mass times the kernel's constant, such that gradients are exact on the starting lattice. With
// the textbook's constant they are 3% short there, and the pressure makes up for it.
float gradient_scale(const Scene& scene) {
  double moment = 0;
  for (int i = -3; i <= 3; ++i) {
    for (int j = -3; j <= 3; ++j) {
      const double x = i * scene.spacing,
                   t = 1 - std::hypot(x, j * scene.spacing) / (2 * scene.smoothing());
      if (t > 0) moment += t * t * t * x * x;
    }
  }
  return static_cast<float>(rest_density / moment);
}

void search(const State s) {
  triarch::for_each(s.count, [=] TRIARCH_HOST_DEVICE(std::size_t i) {
    s.cell[i] = s.cell_along(s.now[i].y, s.rows) * s.columns + s.cell_along(s.now[i].x, s.columns);
    s.by_cell[i] = static_cast<int>(i);
    if (i == 0) s.found[s.count] = 0;
  });
  triarch::sort_pairs(s.cell, s.by_cell, s.count, std::ilogb(s.rows * s.columns) + 1);
  triarch::for_each(s.count, [=] TRIARCH_HOST_DEVICE(std::size_t i) { s.list_neighbours(i); });
  int crowded = 0;
  triarch::copy(s.found + s.count, s.found + s.count + 1, &crowded);
  if (crowded) throw std::runtime_error("particles have run into each other. Lower --ps-freq.");
}

void advance(const State s) {
  triarch::for_each(s.count - s.fluid,
                    [=] TRIARCH_HOST_DEVICE(std::size_t i) { s.press_wall(s.fluid + i); });
  triarch::for_each(s.count, [=] TRIARCH_HOST_DEVICE(std::size_t i) { s.accelerate(i); });
  triarch::for_each(s.fluid, [=] TRIARCH_HOST_DEVICE(std::size_t i) { s.move(i); });
}

template <class T>
std::vector<T> read(const T* first, std::size_t count) {
  std::vector<T> values(count);
  triarch::copy(first, first + count, values.data());
  return values;
}

}  // namespace sph

struct Solver::Memory {
  explicit Memory(std::size_t n)
      : particles(2 * n), cell(n), by_cell(n), neighbour(sph::most_neighbours * n), found(n + 1) {}
  triarch::device_buffer<Particle> particles;
  triarch::device_buffer<unsigned> cell;
  triarch::device_buffer<int> by_cell, neighbour, found;
  sph::State state{};
};

Solver::Solver(const Scene& scene) : memory_(std::make_unique<Memory>(scene.particles.size())) {
  Memory& m = *memory_;
  const int count = static_cast<int>(scene.particles.size());
  const float radius = scene.search_radius();
  triarch::copy(scene.particles.data(), scene.particles.data() + count, m.particles.data());
  m.state = {m.particles.data(),
             m.particles.data() + count,
             m.cell.data(),
             m.by_cell.data(),
             m.neighbour.data(),
             m.found.data(),
             count,
             scene.fluid,
             static_cast<int>(scene.width / radius) + 5,
             static_cast<int>(scene.height / radius) + 5,
             scene.smoothing(),
             radius,
             sph::gradient_scale(scene),
             scene.sound_speed,
             scene.time_step()};
}

Solver::~Solver() = default;

void Solver::find_neighbours() {
  sph::search(memory_->state);
}

void Solver::step() {
  sph::advance(memory_->state);
}

std::vector<Particle> Solver::particles() const {
  return sph::read(memory_->state.now, memory_->state.count);
}

std::vector<std::vector<int>> Solver::neighbours() const {
  const sph::State& s = memory_->state;
  const std::vector<int> found = sph::read(s.found, s.count);
  const std::vector<int> all = sph::read(s.neighbour, memory_->neighbour.size());
  std::vector<std::vector<int>> lists(s.count);
  for (int i = 0; i < s.count; ++i) {
    for (int k = 0; k < found[i]; ++k) lists[i].push_back(all[std::size_t(k) * s.count + i]);
  }
  return lists;
}
