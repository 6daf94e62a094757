// A column of water, 1 m wide and high, collapses in a tank 4 m long.
#include "solver.hpp"

#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <stdexcept>
#include <string>

namespace {

constexpr const char* usage =
    "usage: sph [OPTION VALUE]...\n"
    "  --across N      particles across the column (60)\n"
    "  --time S        seconds to simulate (0.5)\n"
    "  --length M      of the tank; with 1 the water stays at rest (4)\n"
    "  --ps-freq N     search for neighbours every N steps (1)\n"
    "  --output DIR    write 11 frames and the last neighbour lists, as CSV\n";

Scene make_scene(int across, float length) {
  const float d = 1.0f / across, c = 10 * std::sqrt(2 * gravity);
  const int columns = std::lround(length * across), rows = 3 * across;
  Scene scene{{}, across * across, d, c, columns * d, rows * d};
  for (int j = 0; j < across; ++j) {
    const float y = (j + 0.5f) * d, pressure = rest_density * gravity * (1 - y);
    for (int i = 0; i < across; ++i) {
      scene.particles.push_back(
          {(i + 0.5f) * d, y, 0, 0, rest_density + pressure / (c * c), pressure});
    }
  }
  for (int j = -3; j < rows; ++j) {
    for (int i = -3; i < columns + 3; ++i) {
      if (j >= 0 && i >= 0 && i < columns) continue;
      scene.particles.push_back({(i + 0.5f) * d, (j + 0.5f) * d, 0, 0, rest_density, 0});
    }
  }
  return scene;
}

template <class Write>
void write_file(const std::filesystem::path& path, const Write& write) {
  const std::string partial = path.string() + ".partial";
  std::ofstream file(partial);
  file.precision(9);
  write(file);
  file.close();
  if (!file) throw std::runtime_error("cannot write " + path.string() + ".");
  std::filesystem::rename(partial, path);
}

void write_frame(const std::filesystem::path& folder, int frame, const Scene& scene,
                 const Solver& solver) {
  write_file(folder / ("frame" + std::to_string(frame) + ".csv"), [&](std::ostream& file) {
    file << "x,y,u,v,pressure,wall\n";
    int i = 0;
    for (const Particle& p : solver.particles()) {
      file << p.x << ',' << p.y << ',' << p.u << ',' << p.v << ',' << p.pressure << ','
           << (i++ >= scene.fluid) << '\n';
    }
  });
}

void write_neighbours(const std::filesystem::path& folder, const Solver& solver) {
  write_file(folder / "neighbours.csv", [&](std::ostream& file) {
    file << "particle,neighbour\n";
    int i = 0;
    for (const std::vector<int>& list : solver.neighbours()) {
      for (const int j : list) file << i << ',' << j << '\n';
      ++i;
    }
  });
}

// Sums over all the water, which single splashes hardly move.
void print_figures(const Scene& scene, const Solver& solver) {
  const std::vector<Particle> particles = solver.particles();
  double x = 0, y = 0, kinetic = 0;
  for (int i = 0; i < scene.fluid; ++i) {
    const Particle& p = particles[i];
    x += p.x, y += p.y, kinetic += (p.u * p.u + p.v * p.v) / 2;
  }
  if (!std::isfinite(x + y + kinetic))
    throw std::runtime_error("the flow has blown up. Lower --ps-freq.");
  std::printf("centre of mass: %.6f %.6f m\n", x / scene.fluid, y / scene.fluid);
  std::printf("kinetic energy: %.6f J/kg\n", kinetic / scene.fluid);
}

void run(std::map<std::string, std::string> options) {
  const auto number = [&](const char* name, double least, double most) {
    char* end = nullptr;
    const double value = std::strtod(options[name].c_str(), &end);
    if (!*end && value >= least && value <= most) return value;
    throw std::invalid_argument(std::string(name) + " is '" + options[name] +
                                "', and out of range.");
  };
  const Scene scene = make_scene(number("--across", 4, 4000), number("--length", 1, 20));
  const long steps =
      10 * std::lround(std::ceil(number("--time", 1e-6, 100) / scene.time_step() / 10));
  const long frequency = number("--ps-freq", 1, 1e9);
  const std::filesystem::path folder = options["--output"];
  if (!folder.empty()) std::filesystem::create_directories(folder);

  Solver solver(scene);
  for (long step = 0; step < steps; ++step) {
    if (!folder.empty() && step % (steps / 10) == 0)
      write_frame(folder, step / (steps / 10), scene, solver);
    if (step % frequency == 0) solver.find_neighbours();
    solver.step();
  }
  if (!folder.empty()) {
    write_frame(folder, 10, scene, solver);
    solver.find_neighbours();
    write_neighbours(folder, solver);
  }
  print_figures(scene, solver);
}

}  // namespace

int main(int argc, char** argv) try {
  std::map<std::string, std::string> options = {{"--across", "60"},
                                                {"--time", "0.5"},
                                                {"--length", "4"},
                                                {"--ps-freq", "1"},
                                                {"--output", ""}};
  for (int i = 1; i < argc; i += 2) {
    if (!options.count(argv[i]) || i + 1 == argc) {
      throw std::invalid_argument(std::string(argv[i]) + " is no option, or lacks its value.");
    }
    options[argv[i]] = argv[i + 1];
  }
  run(options);
} catch (const std::invalid_argument& failure) {
  std::fprintf(stderr, "sph: %s\n%s", failure.what(), usage);
  return 2;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "sph: %s\n", failure.what());
  return 1;
}
