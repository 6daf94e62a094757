// Blocks run one after another, in order, which is what rocPRIM's look-back needs. A wave runs
// until it reaches a barrier, sleeps or ends.
#include "dispatch.hpp"

#include "wave.hpp"

#include <algorithm>

namespace emulator {
namespace {

constexpr U32 packet_size = 64, dynamic_stack_size = 16 << 10;

template <class T>
void put(Byte* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

// The dispatch packet, and behind it the arguments.
const Allocation& place_arguments(const Dispatch& dispatch) {
  const Kernel& kernel = *dispatch.kernel;
  const U32 size = kernel.descriptor.arguments_size;
  const Allocation& memory = *allocate(packet_size + size + 16, Origin::internal, 0);
  Byte *const packet = memory.bytes, *const arguments = packet + packet_size;
  std::memset(packet, 0, memory.size);
  std::ranges::copy(dispatch.arguments, arguments);
  std::map<std::string, U64> hidden = {{"hidden_grid_dims", 3},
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
    if (!hidden.contains(argument.kind)) continue;
    std::memcpy(arguments + argument.offset, &hidden[argument.kind], argument.size);
  }
  return memory;
}

// Which registers a kernel wants set is in its descriptor, and their order is fixed.
void set_scalar_registers(Wave& wave, const Descriptor& wants, U64 packet, const Extent& block_id) {
  std::memset(wave.s, garbage, sizeof wave.s);
  constexpr unsigned sizes[] = {4, 2, 2, 2};  // a buffer, the packet, the queue, the arguments
  const U64 values[] = {0, packet, 0, packet + packet_size};
  unsigned next = 0;
  for (int n = 0; n < 4; ++n) {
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

void run_until_it_waits(Wave& wave) {
  for (wave.state = Wave::running; wave.state == Wave::running;) {
    wave.current = wave.next++;
    wave.current->run(wave, *wave.current);
  }
}

// Neighbouring blocks take their waves in opposite orders, so that a missing barrier shows.
void run_block(std::span<Wave> waves, bool backwards) {
  const auto any = [&](auto state) { return std::ranges::count(waves, state, &Wave::state) > 0; };
  for (auto due = Wave::sleeping; any(due);
       due = any(Wave::sleeping) ? Wave::sleeping : Wave::at_barrier) {
    for (std::size_t n = 0; n < waves.size(); ++n) {
      Wave& wave = waves[backwards ? waves.size() - 1 - n : n];
      if (wave.state == due) run_until_it_waits(wave);
    }
  }
}

}  // namespace

void Dispatch::run() const {
  static Wave* const waves = new Wave[1024 / lanes];
  log("kernel " + kernel->symbol);
  const Descriptor& wants = kernel->descriptor;
  const Allocation& packet = place_arguments(*this);
  std::vector<Byte> lds(wants.lds_size + dynamic_lds);
  const U32 stack_size = wants.stack_size + (kernel->dynamic_stack ? dynamic_stack_size : 0);
  for (Wave& wave : std::span(waves, (block[0] * block[1] * block[2] + lanes - 1) / lanes)) {
    std::memset(wave.v, garbage, sizeof wave.v);
    wave.stacks.assign(lanes * stack_size, garbage);
    wave.code = kernel->code, wave.kernel = &kernel->symbol, wave.device = device;
    wave.lds = lds, wave.recent = &packet, wave.source_index = wave.result_index = 0;
  }

  Extent blocks, id, size;
  for (int d = 0; d < 3; ++d) blocks[d] = (U64{global[d]} + block[d] - 1) / block[d];
  for (U64 n = 0; n < U64{blocks[0]} * blocks[1] * blocks[2]; ++n) {
    id = {U32(n % blocks[0]), U32(n / blocks[0] % blocks[1]), U32(n / blocks[0] / blocks[1])};
    for (int d = 0; d < 3; ++d) size[d] = std::min(block[d], global[d] - id[d] * block[d]);
    const U32 count = (size[0] * size[1] * size[2] + lanes - 1) / lanes;
    for (U32 w = 0; w < count; ++w) {
      set_scalar_registers(waves[w], wants, packet.address, id);
      set_thread_ids(waves[w], w * lanes, size);
      waves[w].next = kernel->entry, waves[w].state = Wave::sleeping;
    }
    std::memset(lds.data(), garbage, lds.size());
    run_block({waves, count}, n % 2);
  }
  release(packet);
}

}  // namespace emulator
