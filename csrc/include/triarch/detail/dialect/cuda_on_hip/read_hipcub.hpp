// Includes the parts of hipCUB that depend on the size of its wave. A generated header includes
// this while the names that cub.hpp defines again are hidden, as triarch_hip_NAME.
#pragma once
#pragma GCC system_header

#include <hipcub/backend/rocprim/block/block_exchange.hpp>
#include <hipcub/backend/rocprim/block/block_load.hpp>
#include <hipcub/backend/rocprim/block/block_radix_rank.hpp>
#include <hipcub/backend/rocprim/block/block_store.hpp>
#include <hipcub/backend/rocprim/util_ptx.hpp>
#include <hipcub/backend/rocprim/warp/warp_exchange.hpp>
#include <hipcub/backend/rocprim/warp/warp_load.hpp>
#include <hipcub/backend/rocprim/warp/warp_merge_sort.hpp>
#include <hipcub/backend/rocprim/warp/warp_reduce.hpp>
#include <hipcub/backend/rocprim/warp/warp_scan.hpp>
#include <hipcub/backend/rocprim/warp/warp_store.hpp>
