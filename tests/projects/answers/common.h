// Each kernel gets in[i] = i + 1 for 128 threads, and zeroed out[128].
#include <cstdio>
inline int check(const char* name, void (*k)(const int*, int*), int slot, int cuda_gives,
                 int threads = 128) {
  int h[128], *in, *out;
  for (int i = 0; i < 128; ++i) h[i] = i + 1;
  cudaMalloc(&in, sizeof h), cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice), cudaMemset(out, 0, sizeof h);
  k<<<1, threads>>>(in, out);
  cudaError_t e = cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
  printf("%-28s expected %6d got %6d status %d %s\n", name, cuda_gives, h[slot], (int)e,
         h[slot] == cuda_gives ? "same" : "WRONG");
  return h[slot] != cuda_gives;
}
#define CHECK(k, ...) check(#k, k, __VA_ARGS__)
#define K(name) __global__ void name(const int* in, int* out)
#define T threadIdx.x
