// Plain C++, for the project's own compiler.
#include "queue.hpp"

#include <algorithm>
#include <exception>
#include <iostream>
#include <random>
#include <tuple>

int main() {
  std::mt19937 random(1);
  std::vector<Particle> particles;
  for (int id = 0; id < 100000; ++id) {
    particles.push_back({id, static_cast<int>(random() % 12), static_cast<float>(random() % 5000)});
  }

  std::vector<Particle> expected = particles;
  for (Particle& particle : expected) particle.energy *= particle.material % 2 ? 0.5f : 0.25f;
  std::stable_sort(expected.begin(), expected.end(), [](const Particle& a, const Particle& b) {
    return std::tie(a.material, a.energy) < std::tie(b.material, b.energy);
  });

  try {
    scatter_and_sort(particles);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
  const bool right = std::equal(
      particles.begin(), particles.end(), expected.begin(),
      [](const Particle& a, const Particle& b) { return a.id == b.id && a.energy == b.energy; });
  std::cout << (right ? "sorted " : "WRONG ORDER of ") << particles.size() << " particles on "
            << queue_backend() << '\n';
  return right ? 0 : 1;
}
