// What differs between CUDA and HIP outside the kernels. Each vendor's file defines:
//
//   location_of(address)       where memory lives
//   is_coarse_grained(address)   AMD's word for device memory in which all its atomics work
//   usable_stream(given, device)   the stream to work in, for the one that the caller gave
//   DeviceScope(location_of)   makes that device, or the current one, current for its lifetime
//   allocation_id(memory)    changes when a reset of the device has freed the memory
//   allocate_mapped(bytes), free_mapped(memory)   host memory that kernels can write
//   shuffle_xor(value, lanes), wave_ballot(vote), wave_broadcast(word), wave_barrier()
//                            for all lanes of a wave; the broadcast is from the first
//   least_of_32(value), sum_of_32(value), ballot_of_32(vote), shuffle(value, lane),
//   shuffle_up(value, lanes)   for 32 neighbouring lanes
//   lanes_alike(value, bit)  those of 32 lanes whose value has that bit as this lane's has it
//   load_relaxed(address), store_relaxed(address, value)   between blocks of one kernel
//   start_copy_to_shared(to, from), finish_copies_to_shared()   of 16 bytes, for this thread
//   TRIARCH_WHOLE_PROCESSOR(threads)   launch bounds that let one block take all the registers
//   TRIARCH_SHARED_PROCESSOR(threads, blocks)   the same for that many blocks
//   opaque(value)            keeps what is computed from it out of registers until it is needed
//   reread(argument)         the same for the fields of a kernel's first argument
//   item_address(start, item, stride)   in global memory
//   prefetch(address)        asks for a cache line, where the GPU can
//   shared_memory_limit(device), allow_shared_memory(kernel, bytes)   for a block, if it asks
//   streaming_block(device)  the block size for a kernel that only streams memory
//   processor_count(device), reads_host_memory(device)
#pragma once

#include <triarch/detail/backend.hpp>

#if defined(TRIARCH_DEVICE_HIP)
#include "backends/cuda_hip/vendor_hip.hpp"
#else
#include "backends/cuda_hip/vendor_cuda.hpp"
#endif
