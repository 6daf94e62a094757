// Declares the CUDA features that AMD GPUs have no hardware for, so that using one is a compile
// error that says so.
#pragma once
#pragma GCC system_header

#define TRIARCH_DETAIL_UNAVAILABLE(name, what) \
  template <class... Arguments>                \
  __device__ unsigned name(Arguments...)       \
      __attribute__((unavailable("Triarch: AMD's cards have no " what)));

#define TRIARCH_DETAIL_BARRIERS "numbered barriers. Use __syncthreads, or a tile's sync"
TRIARCH_DETAIL_UNAVAILABLE(__barrier_sync, TRIARCH_DETAIL_BARRIERS)
TRIARCH_DETAIL_UNAVAILABLE(__barrier_sync_count, TRIARCH_DETAIL_BARRIERS)

#define TRIARCH_DETAIL_CONSTANTS "address space for constants. They are in global memory"
TRIARCH_DETAIL_UNAVAILABLE(__isConstant, TRIARCH_DETAIL_CONSTANTS)
TRIARCH_DETAIL_UNAVAILABLE(__isGridConstant, TRIARCH_DETAIL_CONSTANTS)
TRIARCH_DETAIL_UNAVAILABLE(__cvta_generic_to_constant, TRIARCH_DETAIL_CONSTANTS)
TRIARCH_DETAIL_UNAVAILABLE(__cvta_constant_to_generic, TRIARCH_DETAIL_CONSTANTS)
TRIARCH_DETAIL_UNAVAILABLE(__cvta_generic_to_grid_constant, TRIARCH_DETAIL_CONSTANTS)
TRIARCH_DETAIL_UNAVAILABLE(__cvta_grid_constant_to_generic, TRIARCH_DETAIL_CONSTANTS)

#define TRIARCH_DETAIL_CLUSTERS "clusters of blocks. Put this under #if __CUDA_ARCH__ >= 900"
TRIARCH_DETAIL_UNAVAILABLE(__isCtaShared, TRIARCH_DETAIL_CLUSTERS)
TRIARCH_DETAIL_UNAVAILABLE(__isClusterShared, TRIARCH_DETAIL_CLUSTERS)
TRIARCH_DETAIL_UNAVAILABLE(__cluster_map_shared_rank, TRIARCH_DETAIL_CLUSTERS)
TRIARCH_DETAIL_UNAVAILABLE(__cluster_query_shared_rank, TRIARCH_DETAIL_CLUSTERS)
TRIARCH_DETAIL_UNAVAILABLE(__cluster_map_shared_multicast, TRIARCH_DETAIL_CLUSTERS)
TRIARCH_DETAIL_UNAVAILABLE(__clusterDimIsSpecified, TRIARCH_DETAIL_CLUSTERS)
TRIARCH_DETAIL_UNAVAILABLE(__clusterDim, TRIARCH_DETAIL_CLUSTERS)
TRIARCH_DETAIL_UNAVAILABLE(__clusterRelativeBlockIdx, TRIARCH_DETAIL_CLUSTERS)
TRIARCH_DETAIL_UNAVAILABLE(__clusterGridDimInClusters, TRIARCH_DETAIL_CLUSTERS)
TRIARCH_DETAIL_UNAVAILABLE(__clusterIdx, TRIARCH_DETAIL_CLUSTERS)
TRIARCH_DETAIL_UNAVAILABLE(__clusterRelativeBlockRank, TRIARCH_DETAIL_CLUSTERS)
TRIARCH_DETAIL_UNAVAILABLE(__clusterSizeInBlocks, TRIARCH_DETAIL_CLUSTERS)
TRIARCH_DETAIL_UNAVAILABLE(__cluster_barrier_arrive, TRIARCH_DETAIL_CLUSTERS)
TRIARCH_DETAIL_UNAVAILABLE(__cluster_barrier_arrive_relaxed, TRIARCH_DETAIL_CLUSTERS)
TRIARCH_DETAIL_UNAVAILABLE(__cluster_barrier_wait, TRIARCH_DETAIL_CLUSTERS)
TRIARCH_DETAIL_UNAVAILABLE(__threadfence_cluster, TRIARCH_DETAIL_CLUSTERS)

TRIARCH_DETAIL_UNAVAILABLE(__prof_trigger, "counters that a kernel can trigger. Remove the call")

// Triarch's nvcc replaces each inline PTX statement with this macro. The assembler refuses it, so
// it is an error only in code that a kernel reaches.
#define TRIARCH_DETAIL_PTX(...) __asm__ volatile("inline_PTX")

// HIP would take this mode and ignore it.
#undef cudaBoundaryModeClamp
constexpr int cudaBoundaryModeClamp __attribute__((unavailable(
    "Triarch: AMD's cards have no surfaces that clamp. Clamp the coordinates first"))) = 0;

#undef TRIARCH_DETAIL_CLUSTERS
#undef TRIARCH_DETAIL_CONSTANTS
#undef TRIARCH_DETAIL_BARRIERS
#undef TRIARCH_DETAIL_UNAVAILABLE
