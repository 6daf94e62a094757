// Functions that only pass CUDA's vector types on to ROCm's own. Each must take and give those.
#include <curand_kernel.h>

__global__ void textures(cudaTextureObject_t t, float4* out, uchar2* bytes, float2 d2, float4 d4) {
  *out++ = tex1Dfetch<float4>(t, 1);
  *out++ = tex1D<float4>(t, 1);
  *out++ = tex2D<float4>(t, 1, 2);
  *out++ = tex3D<float4>(t, 1, 2, 3);
  *out++ = tex2Dgather<float4>(t, 1, 2, 0);
  *out++ = tex1DLod<float4>(t, 1, 0);
  *out++ = tex2DLod<float4>(t, 1, 2, 0);
  *out++ = tex3DLod<float4>(t, 1, 2, 3, 0);
  *out++ = tex1DLayered<float4>(t, 1, 0);
  *out++ = tex2DLayered<float4>(t, 1, 2, 0);
  *out++ = tex1DLayeredLod<float4>(t, 1, 0, 0);
  *out++ = tex2DLayeredLod<float4>(t, 1, 2, 0, 0);
  *out++ = texCubemap<float4>(t, 1, 2, 3);
  *out++ = texCubemapLod<float4>(t, 1, 2, 3, 0);
  *out++ = texCubemapLayered<float4>(t, 1, 2, 3, 0);
  *out++ = texCubemapLayeredLod<float4>(t, 1, 2, 3, 0, 0);
  *out++ = tex1DGrad<float4>(t, 1, 0, 0);
  *out++ = tex1DLayeredGrad<float4>(t, 1, 0, 0, 0);
  *out++ = tex2DGrad<float4>(t, 1, 2, d2, d2);
  *out++ = tex2DLayeredGrad<float4>(t, 1, 2, 0, d2, d2);
  out->x = tex3DGrad<float>(t, 1, 2, 3, d4, d4) + tex2D<float>(t, 1, 2);
  tex2D(bytes, t, 1, 2);
}

__global__ void surfaces(cudaSurfaceObject_t s, int2* out) {
  surf1Dread(out, s, 8), surf1Dwrite(*out, s, 0);
  surf2Dread(out, s, 8, 1), surf2Dwrite(*out, s, 0, 1);
  surf3Dread(out, s, 8, 1, 2), surf3Dwrite(*out, s, 0, 1, 2);
  surf1DLayeredread(out, s, 8, 1), surf1DLayeredwrite(*out, s, 0, 1);
  surf2DLayeredread(out, s, 8, 1, 2), surf2DLayeredwrite(*out, s, 0, 1, 2);
  surfCubemapread(out, s, 8, 1, 2), surfCubemapwrite(*out, s, 0, 1, 2);
  surfCubemapLayeredread(out, s, 8, 1, 2, 3);
}

cudaError_t make_array(cudaArray** array) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float4>();
  return cudaMalloc3DArray(array, &format, make_cudaExtent(1, 2, 3));
}

__global__ void draw(curandStatePhilox4_32_10_t* philox, curandStateMRG32k3a_t* other,
                     curandDiscreteDistribution_t table, uint4* counts, float2* pairs) {
  counts[0] = curand_poisson4(philox, 3);
  counts[1] = curand_discrete4(philox, table);
  counts[2].x = curand_poisson(philox, 3) + curand_discrete(philox, table) + curand(other);
  pairs[0] = curand_normal2(other);
  pairs[1] = curand_log_normal2(other, 0, 1);
}
