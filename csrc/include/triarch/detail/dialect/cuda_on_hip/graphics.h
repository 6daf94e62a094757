// CUDA's <cuda_gl_interop.h>. This header is also compiled as C.
#pragma once
#pragma GCC system_header

#include <GL/gl.h>
#include <hip/hip_gl_interop.h>

#define cudaGraphicsGLRegisterBuffer(...) \
  TRIARCH_DETAIL_KEEPING_ERRORS(hipGraphicsGLRegisterBuffer(__VA_ARGS__))
#define cudaGraphicsGLRegisterImage(...) \
  TRIARCH_DETAIL_KEEPING_ERRORS(hipGraphicsGLRegisterImage(__VA_ARGS__))
