// <cuda_fp8.h>. The program prints a digest of the host's results, which NVIDIA's header gives too,
// and holds a kernel's results to the host's.
#include <cuda_fp8.h>

#include "expect.hpp"

using Digest = unsigned long long;

__host__ __device__ void add(Digest& digest, Digest value) {
  digest = (digest ^ digest >> 29) * 1000003 + value;
}

// CUDA does not define the bits of a NaN.
__host__ __device__ void add_code(Digest& digest, unsigned code, __nv_fp8_interpretation_t format) {
  add(digest, (code & 0x7f) > (format == __NV_E4M3 ? 0x7e : 0x7c) ? 0x7f : code & 0xff);
}

__host__ __device__ void add_real(Digest& digest, float value) {
  add(digest, value != value ? 1 : __half_as_ushort(value));
}

// Converts the half and the bfloat16 that have these bits, and the neighbours of the first.
template <class One, class Two, class Four>
__host__ __device__ Digest convert(unsigned short bits, __nv_fp8_interpretation_t format) {
  Digest digest = 0;
  const __half_raw half{bits};
  const float real = __half(half);
  for (const __nv_saturation_t saturation : {__NV_NOSAT, __NV_SATFINITE}) {
    const unsigned short other = ~bits;
    const double2 near = make_double2(real * (1 + 1e-12), real * (1 - 1e-12));
    const unsigned codes[] = {
        __nv_cvt_halfraw_to_fp8(half, saturation, format),
        __nv_cvt_bfloat16raw_to_fp8({bits}, saturation, format),
        __nv_cvt_float_to_fp8(real * 3, saturation, format),
        __nv_cvt_double_to_fp8(real * 1e300, saturation, format),
        __nv_cvt_double2_to_fp8x2(near, saturation, format),
        __nv_cvt_float2_to_fp8x2(make_float2(real, -real / 64), saturation, format),
        __nv_cvt_halfraw2_to_fp8x2({bits, other}, saturation, format),
        __nv_cvt_bfloat16raw2_to_fp8x2({bits, other}, saturation, format)};
    for (const unsigned code : codes)
      add_code(digest, code, format), add_code(digest, code >> 8, format);
  }
  add_real(digest, __half(__nv_cvt_fp8_to_halfraw(bits, format)));
  add_real(digest, __half2(__nv_cvt_fp8x2_to_halfraw2(bits, format)).y);

  const One one(real);
  add_real(digest, float(one)), add_real(digest, __half(one)), add_real(digest, __nv_bfloat16(one));
  add_code(digest, One(__half(half)).__x, format), add_code(digest, One(bits - 999).__x, format);
  add(digest, int(one)), add(digest, (unsigned char)one), add(digest, short(one));
  add_real(digest, float2(Two(make_float2(1, real))).y);
  add_real(digest, float4(Four(make_float4(1, 2, 3, real))).w);
  return digest;
}

__host__ __device__ Digest convert_both(unsigned short bits) {
  return convert<__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3>(bits, __NV_E4M3) +
         convert<__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2>(bits, __NV_E5M2) * 3;
}

// A kernel takes every 16th half, among which are all the ties.
__global__ void convert_some(Digest* digests) {
  const unsigned n = blockIdx.x * blockDim.x + threadIdx.x;
  digests[n] = convert_both(16 * n);
}

int main(int count, char**) {
  Digest all = 0, *digests;
  for (unsigned bits = 0; bits < 65536; ++bits) add(all, convert_both(bits));
  std::printf("%llx\n", all);
  end_of_the_hosts_checks(count);

  MUST(cudaMallocManaged(&digests, 4096 * sizeof(Digest)));
  convert_some<<<16, 256>>>(digests);
  MUST(cudaDeviceSynchronize());
  for (unsigned n = 0; n < 4096; ++n) EXPECT(digests[n] == convert_both(16 * n));
  return verdict();
}
