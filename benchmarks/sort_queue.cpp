// Sorts a particle queue in both orders on the device, checks it against a host sort, and shows the
// times beside the vendor's sort.
//
//   triarch_sort_queue [ITEMS...]      (2000000 if none is given)
#include "queue.hpp"

#include <triarch/kernels.hpp>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <functional>
#include <memory>
#include <random>
#include <vector>

namespace {

using Clock = std::chrono::steady_clock;
using Sort = std::function<void(Item*, Item*)>;
using DeviceItems = std::unique_ptr<Item, void (*)(Item*)>;

// 12 materials, 256 cells and surfaces from -100 to 99, all uniform. Energies are log-uniform from
// 1e-5 to 2e7, and one in ten repeats an earlier one.
std::vector<Item> make_queue(std::size_t count) {
  std::mt19937_64 random(count);
  std::uniform_real_distribution<double> log_energy(std::log(1e-5), std::log(2e7));
  const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
  std::vector<Item> items(count);
  for (std::size_t i = 0; i < count; ++i) {
    const bool tie = i > 0 && below(10) == 0;
    const float E = tie ? items[random() % i].E : static_cast<float>(std::exp(log_energy(random)));
    items[i] = {static_cast<int>(i), below(12), E, below(256), below(200) - 100};
  }
  return items;
}

DeviceItems allocate(std::size_t count) {
  const triarch::context where(BUILT_BACKEND);
  void* memory = nullptr;
  triarch::check(triarch_malloc(&memory, count * sizeof(Item), &where));
  return {static_cast<Item*>(memory), [](Item* items) { triarch_free(items, nullptr); }};
}

void copy(Item* to, const Item* from, std::size_t count) {
  triarch::check(triarch_memcpy(to, from, count * sizeof(Item), nullptr));
}

// The median time of each sort in milliseconds. They take turns, each on freshly restored input.
std::vector<double> race(const std::vector<Sort>& sorts, const Item* input, Item* work,
                         std::size_t count) {
  std::vector<std::vector<double>> times(sorts.size());
  const auto deadline = Clock::now() + std::chrono::milliseconds(500);
  for (int round = 0; round < 5 || (round < 201 && Clock::now() < deadline); ++round) {
    for (std::size_t s = 0; s < sorts.size(); ++s) {
      copy(work, input, count);
      const auto start = Clock::now();
      sorts[s](work, work + count);
      times[s].push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
    }
  }
  std::vector<double> medians;
  for (std::vector<double>& series : times) {
    std::sort(series.begin(), series.end());
    medians.push_back(series[series.size() / 2]);
  }
  return medians;
}

template <class Compare>
void compare_sorts(const char* name, Order order, Compare compare, const Sort& ours,
                   const std::vector<Item>& queue) {
  const std::size_t count = queue.size();
  const DeviceItems input = allocate(count), work = allocate(count);
  copy(input.get(), queue.data(), count);
  std::vector<Sort> sorts = {ours, [=](Item* a, Item* b) { vendor::sort(a, b, order, false); }};
  if (vendor::can_keep_scratch()) {
    sorts.push_back([=](Item* a, Item* b) { vendor::sort(a, b, order, true); });
  }

  std::vector<Item> expected = queue, result(count);
  std::stable_sort(expected.begin(), expected.end(), compare);
  const auto same_keys = [&](const Item& a, const Item& b) {
    return !compare(a, b) && !compare(b, a);
  };
  triarch::check(triarch_release_scratch());
  for (std::size_t s = 0; s < sorts.size(); ++s) {
    copy(work.get(), input.get(), count);
    sorts[s](work.get(), work.get() + count);
    copy(result.data(), work.get(), count);
    // Only sort_records promises to be stable.
    const bool right = s == 0
                           ? !std::memcmp(result.data(), expected.data(), count * sizeof(Item))
                           : std::equal(result.begin(), result.end(), expected.begin(), same_keys);
    if (!right) {
      throw std::runtime_error(std::string(s == 0 ? "sort_records" : vendor::sort_name()) +
                               " disagrees with the host's sort by " + name);
    }
  }

  const std::vector<double> ms = race(sorts, input.get(), work.get(), count);
  std::size_t scratch = 0;
  triarch::check(triarch_scratch_bytes(&scratch));
  std::printf("%10zu  %-13s  %12.3f  %7.2fx", count, name, ms[0],
              static_cast<double>(scratch) / static_cast<double>(count * sizeof(Item)));
  for (std::size_t s = 1; s < ms.size(); ++s) std::printf("  %19.3f  %7.2fx", ms[s], ms[s] / ms[0]);
  std::printf("\n");
  std::fflush(stdout);
}

void run(const std::vector<std::size_t>& counts) {
  allocate(1);  // says so if there is no device
  std::printf("Sorting particle queues on %s (%s). Median times in ms.\n",
              triarch_backend_name(BUILT_BACKEND), vendor::device_name());
  std::printf("%10s  %-13s  %12s  %8s  %19s  %8s", "items", "order", "sort_records", "scratch",
              vendor::sort_name(), "speed-up");
  if (vendor::can_keep_scratch()) std::printf("  %19s  %8s", "with kept scratch", "speed-up");
  std::printf("\n");
  for (const std::size_t count : counts) {
    const std::vector<Item> queue = make_queue(count);
    compare_sorts(
        "material, E", Order::material_energy, ByMaterialEnergy(),
        [](Item* a, Item* b) { triarch::sort_records(a, b, &Item::material, &Item::E); }, queue);
    compare_sorts(
        "cell, surface", Order::cell_surface, ByCellSurface(),
        [](Item* a, Item* b) { triarch::sort_records(a, b, &Item::cell_id, &Item::surface_id); },
        queue);
  }
  std::printf("Checked: every result matches std::stable_sort on the host.\n");
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<std::size_t> counts;
  for (int i = 1; i < argc; ++i) {
    int count = 0;
    const char* const end = argv[i] + std::strlen(argv[i]);
    if (std::from_chars(argv[i], end, count).ptr != end || count < 1) {
      std::fprintf(stderr, "'%s' is not a number of items from 1 to 2147483647.\n", argv[i]);
      std::fprintf(stderr, "usage: triarch_sort_queue [ITEMS...]\n");
      return 2;
    }
    counts.push_back(static_cast<std::size_t>(count));
  }
  if (counts.empty()) counts = {2000000};
  try {
    run(counts);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
  }
}
