// As much of HSA as allocates the way OpenMP offload does, and tells of a pointer.
#include "runtime.hpp"

#include <hsa/hsa_ext_amd.h>

using namespace emulator;

namespace {

// An agent's handle is its one memory pool's too.
constexpr U64 cpu = 1, first_gpu = 2;

}  // namespace

hsa_status_t hsa_init() {
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*visit)(hsa_agent_t, void*), void* data) {
  hsa_status_t status = HSA_STATUS_SUCCESS;
  for (U64 agent = cpu; !status && agent < first_gpu + device_count; ++agent) {
    status = visit({agent}, data);
  }
  return status;
}

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute, void* value) {
  U32& answer = *static_cast<U32*>(value);
  switch (int{attribute}) {
    case HSA_AGENT_INFO_DEVICE:
      answer = agent.handle == cpu ? HSA_DEVICE_TYPE_CPU : HSA_DEVICE_TYPE_GPU;
      break;
    case HSA_AMD_AGENT_INFO_BDFID: answer = pci_bus(agent.handle - first_gpu) << 8; break;
    case HSA_AMD_AGENT_INFO_DOMAIN: answer = 0; break;
    default: stop("unknown agent attribute " + std::to_string(attribute));
  }
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_agent_iterate_memory_pools(hsa_agent_t agent,
                                                hsa_status_t (*visit)(hsa_amd_memory_pool_t, void*),
                                                void* data) {
  return visit({agent.handle}, data);
}

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t pool, size_t size, U32, void** to) {
  const std::lock_guard lock(mutex);
  const Allocation* const made = pool.handle == cpu
                                     ? allocate(size, Origin::pinned, 0)
                                     : allocate(size, Origin::hsa, pool.handle - first_gpu);
  if (made) *to = reinterpret_cast<void*>(made->address);
  return made ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_OUT_OF_RESOURCES;
}

hsa_status_t hsa_amd_memory_pool_free(void* memory) {
  const std::lock_guard lock(mutex);
  release(*allocation_of(memory));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_pointer_info(const void* pointer, hsa_amd_pointer_info_t* info,
                                  void* (*)(size_t), U32*, hsa_agent_t**) {
  const std::lock_guard lock(mutex);
  const Allocation* const found = allocation_of(pointer);
  info->type = HSA_EXT_POINTER_TYPE_UNKNOWN;
  // Managed memory is plain host memory that the kernel's driver migrates.
  if (!found || found->origin == Origin::managed) return HSA_STATUS_SUCCESS;
  // HSA knows the range that hipMemMap maps into, and not what is mapped there.
  const bool mapped = found->origin == Origin::mapped;
  info->type = mapped                                ? HSA_EXT_POINTER_TYPE_RESERVED_ADDR
               : found->origin == Origin::registered ? HSA_EXT_POINTER_TYPE_LOCKED
                                                     : HSA_EXT_POINTER_TYPE_HSA;
  info->agentOwner = {found->in_vram() && !mapped ? first_gpu + found->device : cpu};
  info->agentBaseAddress = reinterpret_cast<void*>(found->address);
  info->hostBaseAddress = found->in_vram() ? nullptr : found->bytes;
  info->sizeInBytes = found->size;
  if (info->size > offsetof(hsa_amd_pointer_info_t, global_flags)) {
    info->global_flags = found->fine_grained() ? HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED
                                               : HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED;
  }
  return HSA_STATUS_SUCCESS;
}
