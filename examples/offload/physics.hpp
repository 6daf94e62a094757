// Neutrons that scatter down in energy through a stack of slabs. It is all in integers, so that a
// GPU and the host agree exactly.
#pragma once

#include <cstdint>

constexpr int slabs = 12, materials = 3, groups = 64;

struct Particle {
  std::uint64_t seed;
  int slab, group;
  int absorption;  // in thousandths, for its material and group
};

enum class Fate { alive, absorbed, leaked };

#pragma omp declare target
inline int draw(Particle& particle, int limit) {
  particle.seed = particle.seed * 6364136223846793005u + 1442695040888963407u;
  return static_cast<int>((particle.seed >> 33) % limit);
}

inline Particle born(int number) {
  return {0x9e3779b97f4a7c15u * (number + 1u), slabs / 2, groups - 1, 0};
}

inline int material_of(const Particle& particle) {
  return particle.slab % materials;
}

inline void look_up(Particle& particle) {
  particle.absorption = 40 * (1 + material_of(particle)) + 3 * (groups - particle.group);
}

inline Fate collide(Particle& particle) {
  if (draw(particle, 1000) < particle.absorption) return Fate::absorbed;
  particle.group -= draw(particle, particle.group / 4 + 1);
  particle.slab += draw(particle, 3) - 1;
  return particle.slab < 0 || particle.slab >= slabs ? Fate::leaked : Fate::alive;
}
#pragma omp end declare target
