// Atomics, loads and stores with cache hints, address spaces, and the vector types.
#include "harness.hpp"

using ll = long long;
using ull = unsigned long long;

__device__ ulonglong2 cells[INPUT_COUNT];

template <class T>
__device__ T* own_cell() {
  return reinterpret_cast<T*>(&cells[blockIdx.x * blockDim.x + threadIdx.x]);
}

// What an atomic returns and what it leaves, in global and in shared memory.
template <class T, class Atomic>
__device__ Bits effect(T before, Atomic atomic) {
  __shared__ T in_block[256];
  T *const global = own_cell<T>(), *const shared = in_block + threadIdx.x;
  *global = *shared = before;
  const T from_global = atomic(global), from_shared = atomic(shared);
  __threadfence();
  return mix(from_global, from_shared, *global, *shared);
}
#define EFFECT(name, before, ...) \
  effect(before, [this](auto* cell) { return name(cell, __VA_ARGS__); })
#define EACH_SCOPE(name, ...)                                                   \
  EXACT(Bits, mix(EFFECT(name, __VA_ARGS__), EFFECT(name##_block, __VA_ARGS__), \
                  EFFECT(name##_system, __VA_ARGS__)))
#define EACH_INTEGER(name) \
  EACH_SCOPE(name, i, j);  \
  EACH_SCOPE(name, u, v);  \
  EACH_SCOPE(name, ul, um)

EACH_INTEGER(atomicAdd);
EACH_INTEGER(atomicExch);
EACH_INTEGER(atomicMin);
EACH_INTEGER(atomicMax);
EACH_INTEGER(atomicAnd);
EACH_INTEGER(atomicOr);
EACH_INTEGER(atomicXor);
EACH_SCOPE(atomicSub, i, j);
EACH_SCOPE(atomicSub, u, v);
EACH_SCOPE(atomicMin, l, m);
EACH_SCOPE(atomicMax, l, m);
EACH_SCOPE(atomicAnd, l, m);
EACH_SCOPE(atomicOr, l, m);
EACH_SCOPE(atomicXor, l, m);
EACH_SCOPE(atomicInc, u, v);
EACH_SCOPE(atomicDec, u, v);
EACH_SCOPE(atomicExch, f, g);
EACH_SCOPE(atomicAdd, x, y);
EACH_SCOPE(atomicCAS, i, j, k);
EACH_SCOPE(atomicCAS, u, v, w);
EACH_SCOPE(atomicCAS, ul, um, ul + 1);
EXACT(Bits, EFFECT(atomicCAS, (unsigned short)u, (unsigned short)v, (unsigned short)w));

// NVIDIA's atomic flushes subnormal floats in global memory, and not in shared memory. The
// programming guide promises neither, so these operands stay clear of them.
__device__ float normal(float value) {
  return fabsf(value) < 0x1p-90f ? 1 : value;
}
EACH_SCOPE(atomicAdd, normal(f), normal(g));

#define VECTOR_SUM(name)                                                             \
  EXACT(Bits, [this] {                                                               \
    const float a = normal(f), b = normal(g), c = normal(h);                         \
    *own_cell<float4>() = make_float4(a, b, c, 1);                                   \
    const float2 two = name(own_cell<float2>(), make_float2(c, a));                  \
    const float4 four = name(own_cell<float4>(), make_float4(1, 2, a, b));           \
    __threadfence();                                                                 \
    const float4 left = *own_cell<float4>();                                         \
    return mix(two, four.x, four.y, four.z, four.w, left.x, left.y, left.z, left.w); \
  }())
VECTOR_SUM(atomicAdd);
VECTOR_SUM(atomicAdd_block);
VECTOR_SUM(atomicAdd_system);

// CUDA has no maximum of floats, so programs write their own under this name.
__device__ float atomicMax(float* cell, float value) {
  return __int_as_float(atomicMax(reinterpret_cast<int*>(cell), __float_as_int(value)));
}
EXACT(Bits, EFFECT(atomicMax, fabsf(f), fabsf(g)));

struct Sums {
  double wide;
  float narrow;
  unsigned wrapped, bits;
  int least;
};
__global__ void contend(Sums* sums) {
  atomicAdd(&sums->wide, threadIdx.x);
  atomicAdd(&sums->narrow, 0.5f);
  atomicInc(&sums->wrapped, 99);
  atomicOr(&sums->bits, 1u << threadIdx.x % 7);
  atomicMin(&sums->least, -int(threadIdx.x));
}
// gfx90a's own atomics for floats do nothing in the last two kinds of memory.
ON_HOST(atomics_in_each_kind_of_memory) {
  Sums *in[3], sums;
  harness::require(cudaMalloc(&in[0], sizeof sums));
  harness::require(cudaMallocManaged(&in[1], sizeof sums));
  harness::require(cudaMallocHost(&in[2], sizeof sums));
  for (int kind = 0; kind < 3; ++kind) {
    harness::require(cudaMemset(in[kind], 0, sizeof sums));
    contend<<<3, 96>>>(in[kind]);
    harness::require(cudaMemcpy(&sums, in[kind], sizeof sums, cudaMemcpyDefault));
    report("contended atomics " + std::to_string(kind), sums.wide, sums.narrow, sums.wrapped,
           sums.bits, sums.least);
  }
}

#define STORE_AND_LOAD(store, load)                                                    \
  EXACT(Bits, [this] {                                                                 \
    store(own_cell<float4>(), make_float4(f, g, h, 1));                                \
    store(own_cell<short>() + 1, short(i));                                            \
    __threadfence_block();                                                             \
    return mix(load(own_cell<char>()), load(own_cell<int2>()).x, load(own_cell<ll>()), \
               load(own_cell<uint4>()).z, load(own_cell<uchar2>()).y);                 \
  }())
STORE_AND_LOAD(__stwb, __ldca);
STORE_AND_LOAD(__stcg, __ldcg);
STORE_AND_LOAD(__stcs, __ldcs);
STORE_AND_LOAD(__stwt, __ldcv);
STORE_AND_LOAD(__stwb, __ldlu);
EXACT(Bits, mix(__ldg(&x), __ldg(&i), __ldg(&ul), __ldg(reinterpret_cast<const float2*>(&f))));

IN_BLOCKS(address_spaces, 32) {
  __shared__ int in_block[32];
  int in_thread[8];
  for (int n = 0; n < 8; ++n) in_thread[n] = i + n;
  in_block[rank()] = j;
  const void* const pointers[] = {&k, in_block + rank(), in_thread + u % 8};
  const void* const any = pointers[v % 3];
  const void* const back = __isGlobal(any) ? __cvta_global_to_generic(__cvta_generic_to_global(any))
                           : __isShared(any)
                               ? __cvta_shared_to_generic(__cvta_generic_to_shared(any))
                               : __cvta_local_to_generic(__cvta_generic_to_local(any));
  return mix(__isGlobal(any), __isShared(any), __isLocal(any), *static_cast<const int*>(back),
             __cvta_generic_to_shared(in_block + 5) - __cvta_generic_to_shared(in_block));
}

// A warp waits for another that is not its neighbour, as two neighbours run in lockstep on AMD.
IN_BLOCKS(waiting_for_another_warp, 96) {
  __shared__ volatile int flag;
  flag = 0;
  __syncthreads();
  if (rank() == 64) flag = 7;
  while (rank() < 32 && !flag) __nanosleep(100);
  __threadfence_system();
  return rank() < 32 ? flag : 0;
}

#define VECTORS(name)                                                                          \
  BOTH_EXACT(Bits, mix(sizeof(name##1), sizeof(name##2), sizeof(name##3), sizeof(name##4),     \
                       alignof(name##1), alignof(name##2), alignof(name##3), alignof(name##4), \
                       make_##name##1(i).x, make_##name##2(i, j).y, make_##name##3(i, j, k).z, \
                       make_##name##4(i, j, k, i).w, name##4 {1}.w, name##2 {1}.y,             \
                       std::is_aggregate_v<name##3>))
VECTORS(char);
VECTORS(uchar);
VECTORS(short);
VECTORS(ushort);
VECTORS(int);
VECTORS(uint);
VECTORS(long);
VECTORS(ulong);
VECTORS(longlong);
VECTORS(ulonglong);
VECTORS(float);
VECTORS(double);

IN_BLOCKS(indices_as_vectors, dim3(8, 5, 2)) {
  const uint3 thread = threadIdx, block = blockIdx, threads = blockDim, blocks = gridDim;
  const dim3 from_vector = thread, direct = threadIdx;
  return mix(thread.y, block.x, threads.z, blocks.x, from_vector.z, direct.x);
}

// CUDA's vectors have no operators, so a program may give them any meaning.
__host__ __device__ float2 operator*(float2 a, float2 b) {
  return make_float2(a.x * b.y, a.y * b.x);
}
BOTH_EXACT(float2, make_float2(f, g) * (make_float2(g, h) * make_float2(1, 2)));
