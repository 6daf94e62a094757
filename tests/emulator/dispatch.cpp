// Blocks run one after another, in order, which is what rocPRIM's look-back needs. Those of a
// cooperative launch take turns. A wave runs until it reaches a barrier, sleeps or ends.
#include "dispatch.hpp"

#include "hostcall.hpp"
#include "wave.hpp"

#include <algorithm>
#include <functional>

namespace emulator {
namespace {

constexpr U32 packet_size = 64, dynamic_stack_size = 16 << 10;
constexpr U64 turn = 1 << 20;  // instructions

// What the device library's barrier for a grid works on.
struct GridBarrier {
  U64 of_several_devices[4];
  U32 arrivals[2], blocks;
};

template <class T>
void put(Byte* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

// The dispatch packet, and behind it the arguments and the grid's barrier.
const Allocation& place_arguments(const Dispatch& dispatch, U32 blocks) {
  const Kernel& kernel = *dispatch.kernel;
  const U32 barrier = (packet_size + kernel.descriptor.arguments_size + 16) / 8 * 8;
  const Allocation& memory = *allocate(barrier + sizeof(GridBarrier), Origin::internal, 0);
  Byte *const packet = memory.bytes, *const arguments = packet + packet_size;
  std::memset(packet, 0, memory.size);
  std::ranges::copy(dispatch.arguments, arguments);
  put(packet + barrier, GridBarrier{.blocks = blocks});
  std::map<std::string, U64> hidden = {
      {"hidden_grid_dims", 3},
      {"hidden_multigrid_sync_arg", dispatch.cooperative ? memory.address + barrier : 0},
      {"hidden_dynamic_lds_size", dispatch.dynamic_lds}};
  for (int d = 0; d < 3; ++d) {
    const std::string axis(1, "xyz"[d]);
    hidden["hidden_block_count_" + axis] = dispatch.global[d] / dispatch.block[d];
    hidden["hidden_remainder_" + axis] = dispatch.global[d] % dispatch.block[d];
    hidden["hidden_group_size_" + axis] = dispatch.block[d];
    put(packet + 4 + 2 * d, U16(dispatch.block[d]));
    put(packet + 12 + 4 * d, dispatch.global[d]);
  }
  for (const Argument& argument : kernel.arguments) {
    if (argument.kind == "hidden_hostcall_buffer") hidden[argument.kind] = hostcall_buffer();
    if (!hidden.contains(argument.kind)) continue;
    std::memcpy(arguments + argument.offset, &hidden[argument.kind], argument.size);
  }
  return memory;
}

// Which registers a kernel wants set is in its descriptor, and their order is fixed.
void set_scalar_registers(Wave& wave, const Descriptor& wants, U64 packet, U64 dispatch_id,
                          const Extent& block_id) {
  std::memset(wave.s, garbage, sizeof wave.s);
  // A buffer, the packet, the queue, the arguments, and the launch's number.
  constexpr unsigned sizes[] = {4, 2, 2, 2, 2};
  const U64 values[] = {0, packet, 0, packet + packet_size, dispatch_id};
  unsigned next = 0;
  for (int n = 0; n < 5; ++n) {
    if (!(wants.properties >> n & 1)) continue;
    wave.set(next, values[n]);
    next += sizes[n];
  }
  next = wants.rsrc2 >> 1 & 31;
  for (int d = 0; d < 3; ++d) {
    if (wants.rsrc2 >> (7 + d) & 1) wave.s[next++] = block_id[d];
  }
}

void set_thread_ids(Wave& wave, U32 first, const Extent& size) {
  const U32 count = std::min(lanes, size[0] * size[1] * size[2] - first);
  wave.set(exec, ~U64{0} >> (lanes - count));
  U32 x = first % size[0], y = first / size[0] % size[1], z = first / size[0] / size[1];
  for (U32 lane = 0; lane < count; ++lane) {
    wave.v[0][lane] = x | y << 10 | z << 20;
    if (++x == size[0] && (x = 0, ++y == size[1])) y = 0, ++z;
  }
}

// Returns how many instructions it ran. One that waits in a loop of its own is made to take turns.
U64 run_until_it_waits(Wave& wave) {
  U64 count = 0;
  for (wave.state = Wave::running; wave.state == Wave::running && count < turn; ++count) {
    wave.current = wave.next++;
    wave.current->run(wave, *wave.current);
  }
  if (wave.state == Wave::running) wave.state = Wave::sleeping;
  if (wave.state == Wave::sleeping) answer_hostcalls();
  return count;
}

struct Block {
  std::span<Wave> waves;
  bool backwards;

  bool any(int state) const { return std::ranges::count(waves, state, &Wave::state) > 0; }
  bool ended() const { return !any(Wave::sleeping) && !any(Wave::at_barrier); }

  // Runs the sleeping waves, or if there are none, lets the others through their barrier.
  U64 take_a_turn() const {
    const auto due = any(Wave::sleeping) ? Wave::sleeping : Wave::at_barrier;
    U64 count = 0;
    for (std::size_t n = 0; n < waves.size(); ++n) {
      Wave& wave = waves[backwards ? waves.size() - 1 - n : n];
      if (wave.state == due) count += run_until_it_waits(wave);
    }
    return count;
  }
};

}  // namespace

void Dispatch::run() const {
  static Wave* const waves = new Wave[compute_units * largest_block / lanes];
  static U64 last_id = 0;
  log("kernel " + kernel->symbol);
  Extent counts;
  for (int d = 0; d < 3; ++d) counts[d] = (U64{global[d]} + block[d] - 1) / block[d];
  const U64 total = U64{counts[0]} * counts[1] * counts[2], at_once = cooperative ? total : 1;
  const U32 waves_each = (block[0] * block[1] * block[2] + lanes - 1) / lanes;

  const Descriptor& wants = kernel->descriptor;
  const Allocation& packet = place_arguments(*this, total);
  const U64 dispatch_id = ++last_id;
  std::vector<std::vector<Byte>> lds(at_once, std::vector<Byte>(wants.lds_size + dynamic_lds));
  const U32 stack_size = wants.stack_size + (kernel->dynamic_stack ? dynamic_stack_size : 0);
  GlobalWaveSync gws;
  for (U32 n = 0; n < at_once * waves_each; ++n) {
    Wave& wave = waves[n];
    std::memset(wave.v, garbage, sizeof wave.v);
    wave.stacks.assign(lanes * stack_size, garbage);
    wave.code = kernel->code, wave.kernel = &kernel->symbol, wave.device = device;
    wave.lds = lds[n / waves_each], wave.recent = &packet;
    wave.source_index = wave.result_index = wave.gws_round = 0;
    wave.gws = cooperative ? &gws : nullptr;
  }

  // Neighbouring blocks take their waves in opposite orders, so that a missing barrier shows.
  const auto start = [&](U64 n) {
    const Extent id = {U32(n % counts[0]), U32(n / counts[0] % counts[1]),
                       U32(n / counts[0] / counts[1])};
    Extent size;
    for (int d = 0; d < 3; ++d) size[d] = std::min(block[d], global[d] - id[d] * block[d]);
    const std::span own(waves + n % at_once * waves_each,
                        (size[0] * size[1] * size[2] + lanes - 1) / lanes);
    for (U32 w = 0; w < own.size(); ++w) {
      set_scalar_registers(own[w], wants, packet.address, dispatch_id, id);
      set_thread_ids(own[w], w * lanes, size);
      own[w].next = kernel->entry, own[w].state = Wave::sleeping;
    }
    std::ranges::fill(lds[n % at_once], garbage);
    return Block{own, n % 2 != 0};
  };
  U64 instructions = 0;
  std::vector<Block> running;
  for (U64 n = 0; n < total;) {
    while (running.size() < at_once) running.push_back(start(n++));
    for (; !running.empty(); std::erase_if(running, std::mem_fn(&Block::ended))) {
      for (const Block& each : running) instructions += each.take_a_turn();
    }
  }
  log("instructions " + std::to_string(instructions));
  release(packet);
}

}  // namespace emulator
