// Lets HIP's textures and surfaces take CUDA's vector types, by converting to and from HIP's vector
// types.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/basics.hpp>

// Maps a CUDA vector to HIP's. It has a `type` only for the vectors that a texture can hold.
template <class Vector>
struct triarch_detail_texel {};

#define TRIARCH_DETAIL_TEXEL(name)                           \
  template <>                                                \
  struct triarch_detail_texel<name> {                        \
    using type = triarch_hip_##name;                         \
  };                                                         \
  template <>                                                \
  inline hipChannelFormatDesc hipCreateChannelDesc<name>() { \
    return hipCreateChannelDesc<triarch_hip_##name>();       \
  }
#define TRIARCH_DETAIL_TEXELS(name) \
  TRIARCH_DETAIL_TEXEL(name##1) TRIARCH_DETAIL_TEXEL(name##2) TRIARCH_DETAIL_TEXEL(name##4)
TRIARCH_DETAIL_TEXELS(char)
TRIARCH_DETAIL_TEXELS(uchar)
TRIARCH_DETAIL_TEXELS(short)
TRIARCH_DETAIL_TEXELS(ushort)
TRIARCH_DETAIL_TEXELS(int)
TRIARCH_DETAIL_TEXELS(uint)
TRIARCH_DETAIL_TEXELS(float)
#undef TRIARCH_DETAIL_TEXELS
#undef TRIARCH_DETAIL_TEXEL

#if defined(__HIP__)
#define TRIARCH_DETAIL_FOR_TEXELS                                                          \
  template <class T, class... Where, class Texel = typename triarch_detail_texel<T>::type> \
  __device__

#define TRIARCH_DETAIL_TEXTURE(name)                                                       \
  TRIARCH_DETAIL_FOR_TEXELS T name(hipTextureObject_t texture, Where... where) {           \
    return triarch::detail::dialect::same_bits<T>(name<Texel>(texture, where...));         \
  }                                                                                        \
  TRIARCH_DETAIL_FOR_TEXELS void name(T* to, hipTextureObject_t texture, Where... where) { \
    *to = name<T>(texture, where...);                                                      \
  }
#define TRIARCH_DETAIL_READ(name)                                                                \
  TRIARCH_DETAIL_FOR_TEXELS void name##read(T* to, hipSurfaceObject_t surface, Where... where) { \
    Texel texel;                                                                                 \
    name##read(&texel, surface, where...);                                                       \
    *to = triarch::detail::dialect::same_bits<T>(texel);                                         \
  }
#define TRIARCH_DETAIL_SURFACE(name)                                                               \
  TRIARCH_DETAIL_READ(name)                                                                        \
  TRIARCH_DETAIL_FOR_TEXELS void name##write(T from, hipSurfaceObject_t surface, Where... where) { \
    name##write(triarch::detail::dialect::same_bits<Texel>(from), surface, where...);              \
  }
#define TRIARCH_DETAIL_LEVELS(name) TRIARCH_DETAIL_TEXTURE(name) TRIARCH_DETAIL_TEXTURE(name##Lod)
TRIARCH_DETAIL_TEXTURE(tex1Dfetch)
TRIARCH_DETAIL_TEXTURE(tex2Dgather)
TRIARCH_DETAIL_LEVELS(tex1D)
TRIARCH_DETAIL_LEVELS(tex2D)
TRIARCH_DETAIL_LEVELS(tex3D)
TRIARCH_DETAIL_LEVELS(tex1DLayered)
TRIARCH_DETAIL_LEVELS(tex2DLayered)
TRIARCH_DETAIL_LEVELS(texCubemap)
TRIARCH_DETAIL_LEVELS(texCubemapLayered)
TRIARCH_DETAIL_TEXTURE(tex1DGrad)
TRIARCH_DETAIL_TEXTURE(tex1DLayeredGrad)
TRIARCH_DETAIL_SURFACE(surf1D)
TRIARCH_DETAIL_SURFACE(surf2D)
TRIARCH_DETAIL_SURFACE(surf3D)
TRIARCH_DETAIL_SURFACE(surf1DLayered)
TRIARCH_DETAIL_SURFACE(surf2DLayered)
TRIARCH_DETAIL_SURFACE(surfCubemap)
TRIARCH_DETAIL_READ(surfCubemapLayered)  // HIP has no such write

// Defines a texture function whose last two arguments, the gradients, are vectors too.
#define TRIARCH_DETAIL_GRADIENTS(name, Gradient, parameters, ...)                                \
  template <class T>                                                                             \
  __device__ T name parameters {                                                                 \
    using triarch::detail::dialect::same_bits;                                                   \
    using Texel = decltype(triarch_detail_as_texel<T>(0));                                       \
    return same_bits<T>(name<Texel>(texture, __VA_ARGS__, same_bits<triarch_hip_##Gradient>(dx), \
                                    same_bits<triarch_hip_##Gradient>(dy)));                     \
  }
template <class T>
__device__ typename triarch_detail_texel<T>::type triarch_detail_as_texel(int);
template <class T>
__device__ T triarch_detail_as_texel(long);
TRIARCH_DETAIL_GRADIENTS(tex2DGrad, float2,
                         (hipTextureObject_t texture, float x, float y, float2 dx, float2 dy), x, y)
TRIARCH_DETAIL_GRADIENTS(tex3DGrad, float4,
                         (hipTextureObject_t texture, float x, float y, float z, float4 dx,
                          float4 dy),
                         x, y, z)
TRIARCH_DETAIL_GRADIENTS(tex2DLayeredGrad, float2,
                         (hipTextureObject_t texture, float x, float y, int layer, float2 dx,
                          float2 dy),
                         x, y, layer)
#undef TRIARCH_DETAIL_GRADIENTS
#undef TRIARCH_DETAIL_LEVELS
#undef TRIARCH_DETAIL_SURFACE
#undef TRIARCH_DETAIL_READ
#undef TRIARCH_DETAIL_TEXTURE
#undef TRIARCH_DETAIL_FOR_TEXELS
#endif
