// Stops a kernel whose lanes try to meet from two sides of a branch.
//
// Since Volta, the lanes that a mask names may wait for each other at different calls. AMD's lanes
// cannot, because they run one side of a branch after the other. A mask may also name lanes that
// have returned, which look the same as lanes on the other side. So a call records its missing
// lanes and assumes that they have returned. If only those lanes reach a later call, they had not
// returned, and the kernel traps.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/lanes.hpp>

extern "C" __device__ uint64_t triarch_detail_dispatch_id() __asm__("llvm.amdgcn.dispatch.id");

namespace triarch::detail::dialect {

// Identifies a block of one launch. The kernel passes this to the check below. If the check read
// these values itself, each kernel would start by moving them into the registers of a call.
struct Block {
  const uint16_t* packet;
  uint64_t launch;
  unsigned x, y, z;
};

// Returns a hash of a warp that differs in each block and each launch.
__device__ inline uint64_t warp_identity(Block block, unsigned warp) {
  uint64_t hash = reinterpret_cast<uint64_t>(block.packet);
  for (const uint64_t part : {block.launch, uint64_t{block.x} << 8 | warp,
                              uint64_t{block.z} << 32 | block.y, uint64_t{0}}) {
    hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15 + part;
  }
  return hash;
}

// Traps if the lanes of `mask` are found at different calls. The function's name is the message,
// because a debugger shows it when the kernel stops.
__device__ __attribute__((noinline, cold)) inline void lanes_of_one_mask_must_reach_one_call(
    unsigned mask, Block block) {
  const uint16_t* const size = block.packet + 2;  // where a launch's packet has the block's sizes
  const unsigned row =
      __builtin_amdgcn_workitem_id_z() * size[1] + __builtin_amdgcn_workitem_id_y();
  const unsigned warp = (row * size[0] + __builtin_amdgcn_workitem_id_x()) / 32;
  const unsigned in_block = size[0] * size[1] * size[2] - warp * 32;
  const unsigned missing = mask & ~ballot(true) & (in_block < 32 ? (1u << in_block) - 1 : ~0u);
  if (!missing) return;
  // A note is a warp's identity, XORed with the missing lanes of one half of the warp. Another warp
  // may overwrite it, which can hide a fault from this warp and cannot invent one.
  static uint64_t notes[1024][2];
  constexpr int scope = __HIP_MEMORY_SCOPE_WAVEFRONT;
  const uint64_t identity = warp_identity(block, warp);
  uint64_t* const note = notes[identity >> 54];
  const uint64_t noted = identity ^ __hip_atomic_load(note + lane() / 16, __ATOMIC_RELAXED, scope);
  const bool was_missed = noted >> 16 == 0 && (noted >> lane() % 16 & 1);
  if (!(ballot(!was_missed) & mask)) __builtin_trap();
  __hip_atomic_store(note, identity ^ (missing & 0xffff), __ATOMIC_RELAXED, scope);
  __hip_atomic_store(note + 1, identity ^ missing >> 16, __ATOMIC_RELAXED, scope);
}

__device__ __attribute__((always_inline)) inline void meet(unsigned mask) {
  // A fully active wave has no missing lane, and testing for that takes two scalar instructions.
  // Each later test reads the active lanes afresh, or the optimiser would merge all the tests into
  // one slow test.
#if defined(__GFX9__)
  const uint64_t whole_wave = ~uint64_t{0};
#else
  const uint64_t whole_wave = 0xffffffff;  // or one whole warp of a wave of 64, which serves too
#endif
  if (__builtin_expect(wave_ballot(true) == whole_wave, true)) return;
  if (__builtin_constant_p(mask) && mask == ~0u) {
    const uint64_t first_warp = 0xffffffff;
    if (wave_ballot(true) == first_warp || wave_ballot(true) == ~first_warp) return;
  } else if (!wave_ballot(mask & ~ballot(true))) {
    return;
  }
  const Block block{(const uint16_t*)__builtin_amdgcn_dispatch_ptr(), triarch_detail_dispatch_id(),
                    __builtin_amdgcn_workgroup_id_x(), __builtin_amdgcn_workgroup_id_y(),
                    __builtin_amdgcn_workgroup_id_z()};
  lanes_of_one_mask_must_reach_one_call(mask, block);
}

}  // namespace triarch::detail::dialect
