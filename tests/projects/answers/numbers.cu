// Not about lanes: CUDA functions of the same name and type, with another meaning.
#include <cuda_fp16.h>
#include "common.h"
K(half2int_rn_2_75) {
  *out = __half2int_rn(__float2half(2.75f * in[0]));
}
K(half2int_rd_minus_2_5) {
  *out = __half2int_rd(__float2half(-2.5f * in[0]));
}
K(half2int_ru_2_25) {
  *out = __half2int_ru(__float2half(2.25f * in[0]));
}
K(int2half_rd_2051) {
  *out = (int)__half2float(__int2half_rd(2051));
}
K(float2int_rn_2_75) {
  *out = __float2int_rn(2.75f * in[0]);
}
K(int2float_ru) {
  *out = (int)__int2float_ru(16777217 * in[0]) - 16777216;
}
K(int2float_rd) {
  *out = (int)__int2float_rd(16777219 * in[0]) - 16777216;
}
K(double2float_ru) {
  *out = (int)__double2float_ru(16777217.0 * in[0]) - 16777216;
}
K(saturatef_nan) {
  float z = in[0] - 1;
  *out = __saturatef(z / z) == 0;
}
K(min_unsigned_int) {
  *out = min(5u * in[0], -1 * in[0]);
}
K(max_ull_ll) {
  unsigned long long big = (1ull << 60) + in[0];
  *out = (int)((unsigned long long)max(big, (long long)in[0]) & 3);
}
K(byte_perm) {
  *out = __byte_perm(0x04030201 * in[0], 0x08070605, 0x4501) & 0xffff;
}
K(hadd_int) {
  *out = __hadd(0x7fffffff * in[0], 0x7fffffff * in[0]) == 0x7fffffff;
}
K(hadd_negative) {
  *out = __hadd(-3 * in[0], 0);
}
K(rhadd_int) {
  *out = __rhadd(3 * in[0], 0);
}
K(uhadd) {
  *out = __uhadd(0xffffffffu * in[0], 0xffffffffu) == 0xffffffffu;
}
K(sad) {
  *out = __sad(3 * in[0], 10, 1);
}
K(fns_or_clz0) {
  *out = __clz(in[0] - 1);
}
// The host picks a kernel by the card's major version, as many codes do.
K(for_volta_and_later) {
#if __CUDA_ARCH__ >= 700
  *out = 42;
#endif
}
K(for_older) {
  *out = 42;
}
int main() {
  CHECK(half2int_rn_2_75, 0, 3, 1);
  CHECK(half2int_rd_minus_2_5, 0, -3, 1);
  CHECK(half2int_ru_2_25, 0, 3, 1);
  CHECK(int2half_rd_2051, 0, 2050, 1);
  CHECK(float2int_rn_2_75, 0, 3, 1);
  CHECK(int2float_ru, 0, 2, 1);
  CHECK(int2float_rd, 0, 2, 1);
  CHECK(double2float_ru, 0, 2, 1);
  CHECK(saturatef_nan, 0, 1, 1);
  CHECK(min_unsigned_int, 0, 5, 1);
  CHECK(max_ull_ll, 0, 1, 1);
  CHECK(byte_perm, 0, 0x0102, 1);
  CHECK(hadd_int, 0, 1, 1);
  CHECK(hadd_negative, 0, -2, 1);
  CHECK(rhadd_int, 0, 2, 1);
  CHECK(uhadd, 0, 1, 1);
  CHECK(sad, 0, 8, 1);
  CHECK(fns_or_clz0, 0, 32, 1);
  cudaDeviceProp p;
  cudaGetDeviceProperties(&p, 0);
  printf("major %d\n", p.major);
  if (p.major >= 7)
    CHECK(for_volta_and_later, 0, 42, 1);
  else
    CHECK(for_older, 0, 42, 1);
}
