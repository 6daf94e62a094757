// CUB takes a logical warp of 64 lanes without complaint, and gives wrong results. These
// specialisations make that a compile error.
#pragma once
#pragma GCC system_header

#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#if CUB_VERSION >= 101600
#include <cub/warp/warp_exchange.cuh>
#include <cub/warp/warp_load.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_store.cuh>
#endif

#define TRIARCH_DETAIL_REFUSED                                                                     \
  {                                                                                                \
    static_assert(                                                                                 \
        !sizeof(T),                                                                                \
        "Triarch: a warp has 32 lanes on NVIDIA. Use HIPCUB_DEVICE_WARP_THREADS in place of 64."); \
  }

template <class T>
class cub::WarpReduce<T, 64> TRIARCH_DETAIL_REFUSED;
template <class T>
class cub::WarpScan<T, 64> TRIARCH_DETAIL_REFUSED;
#if CUB_VERSION >= 101600
template <class T, int items>
class cub::WarpExchange<T, items, 64> TRIARCH_DETAIL_REFUSED;
template <class T, int items, cub::WarpLoadAlgorithm algorithm>
class cub::WarpLoad<T, items, algorithm, 64> TRIARCH_DETAIL_REFUSED;
template <class T, int items, class Value>
class cub::WarpMergeSort<T, items, 64, Value> TRIARCH_DETAIL_REFUSED;
template <class T, int items, cub::WarpStoreAlgorithm algorithm>
class cub::WarpStore<T, items, algorithm, 64> TRIARCH_DETAIL_REFUSED;
#endif

#undef TRIARCH_DETAIL_REFUSED
