// Weakly compressible SPH in two dimensions, in SI units.
#pragma once

#include <memory>
#include <vector>

constexpr float gravity = 9.81f, rest_density = 1000;

struct Particle {
  float x, y, u, v, density, pressure;
};

struct Scene {
  std::vector<Particle> particles;  // the fluid's, and then the walls'
  int fluid;
  float spacing, sound_speed, width, height;

  float smoothing() const { return 1.3f * spacing; }
  // The kernel's support, and a margin for the steps between two searches.
  float search_radius() const { return 2.2f * smoothing(); }
  float time_step() const { return 0.25f * smoothing() / sound_speed; }
};

class Solver {
 public:
  explicit Solver(const Scene& scene);
  ~Solver();

  void find_neighbours();
  void step();

  std::vector<Particle> particles() const;
  std::vector<std::vector<int>> neighbours() const;

 private:
  struct Memory;
  std::unique_ptr<Memory> memory_;
};
