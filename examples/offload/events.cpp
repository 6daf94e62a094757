#include "events.hpp"

#include <triarch/kernels.hpp>
#include <utility>

#include "physics.hpp"

namespace {

struct Item {
  int material, group, particle;
};

// Neighbouring threads then read the same cross sections. With no stream named, the sort waits.
void sort_queue(Item* queue, int length) {
#pragma omp target data use_device_ptr(queue)
  triarch::sort_records(queue, queue + length, &Item::material, &Item::group);
}

}  // namespace

Tally run_events(int count) {
  Tally tally{std::vector<int>(slabs)};
  std::vector<Particle> bank(count);
  std::vector<Item> first(count), second(count);
  Particle* particles = bank.data();
  Item *queue = first.data(), *next = second.data();
  int* absorbed = tally.absorbed.data();

#pragma omp target data map(alloc : particles[ : count], queue[ : count], next[ : count]) \
    map(tofrom : absorbed[ : slabs])
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < count; ++i) {
      particles[i] = born(i);
      queue[i] = {material_of(particles[i]), particles[i].group, i};
    }

    for (int length = count; length > 0; std::swap(queue, next)) {
      sort_queue(queue, length);

      int out_of_order = 0;
#pragma omp target teams distribute parallel for reduction(+ : out_of_order) \
    map(tofrom : out_of_order)
      for (int i = 0; i < length; ++i) {
        look_up(particles[queue[i].particle]);
        const Item &before = queue[i ? i - 1 : 0], &item = queue[i];
        out_of_order +=
            before.material * groups + before.group > item.material * groups + item.group;
      }
      tally.out_of_order += out_of_order;

      int survivors = 0;
#pragma omp target teams distribute parallel for map(tofrom : survivors)
      for (int i = 0; i < length; ++i) {
        Particle& particle = particles[queue[i].particle];
        const Fate fate = collide(particle);
        if (fate == Fate::absorbed) {
#pragma omp atomic
          ++absorbed[particle.slab];
        } else if (fate == Fate::alive) {
          int place;
#pragma omp atomic capture
          place = survivors++;
          next[place] = {material_of(particle), particle.group, queue[i].particle};
        }
      }
      length = survivors;
    }
  }
  return tally;
}
