// This file gives a toolkit's libraries a few functions under NVIDIA's own symbols, where the
// headers have only macros. Autoconf's AC_CHECK_LIB links to them, and so do Fortran's bind(c)
// interfaces. They take only numbers, pointers and handles, as a caller with no header may use
// NVIDIA's layout of a structure. The file is compiled once for each library, with FOR_<library>.
#include <cuda.h>

#define EXPORT(Result, name, parameters, arguments)                                       \
  __attribute__((visibility("hidden"))) Result exported_##name parameters __asm__(#name); \
  Result exported_##name parameters {                                                     \
    return FORWARD(name, arguments);                                                      \
  }
// A name may be a macro with arguments, which expands only if they follow it directly.
#define FORWARD(name, arguments) name arguments

#if defined(FOR_libcudart)
// A linker script asks for this function, so that the link keeps the libstdc++ that HIP needs.
void* __cxa_begin_catch(void*);
__attribute__((visibility("hidden"))) void* triarch_needs_libstdcxx(void* exception) {
  return __cxa_begin_catch(exception);
}

EXPORT(int, cudaMalloc, (void** start, size_t size), (start, size))
EXPORT(int, cudaMallocHost, (void** start, size_t size), (start, size))
EXPORT(int, cudaMallocManaged, (void** start, size_t size, unsigned flags), (start, size, flags))
EXPORT(int, cudaFree, (void* start), (start))
EXPORT(int, cudaFreeHost, (void* start), (start))
EXPORT(int, cudaMemset, (void* start, int byte, size_t size), (start, byte, size))
EXPORT(int, cudaMemcpy, (void* to, const void* from, size_t size, int kind), (to, from, size, kind))
EXPORT(int, cudaMemcpyAsync, (void* to, const void* from, size_t size, int kind, void* stream),
       (to, from, size, kind, stream))
EXPORT(int, cudaMemGetInfo, (size_t* free, size_t* total), (free, total))
EXPORT(int, cudaGetDeviceCount, (int* count), (count))
EXPORT(int, cudaGetDevice, (int* device), (device))
EXPORT(int, cudaSetDevice, (int device), (device))
EXPORT(int, cudaDeviceSynchronize, (void), ())
EXPORT(int, cudaDeviceReset, (void), ())
EXPORT(int, cudaStreamCreate, (cudaStream_t * stream), (stream))
EXPORT(int, cudaStreamSynchronize, (void* stream), (stream))
EXPORT(int, cudaStreamDestroy, (void* stream), (stream))
EXPORT(int, cudaGetLastError, (void), ())
EXPORT(const char*, cudaGetErrorString, (int error), (error))
EXPORT(int, cudaRuntimeGetVersion, (int* version), (version))
EXPORT(int, cudaDriverGetVersion, (int* version), (version))
#elif defined(FOR_libcuda)
#define cuInit(flags) hipInit(flags)  // the header's own function has this symbol's name
EXPORT(int, cuInit, (unsigned flags), (flags))
#elif defined(FOR_libcublas)
#include <cublas_v2.h>
EXPORT(int, cublasCreate_v2, (cublasHandle_t * handle), (handle))
#elif defined(FOR_libcufft)
#include <cufft.h>
EXPORT(int, cufftGetVersion, (int* version), (version))
#elif defined(FOR_libcusparse)
#include <cusparse.h>
EXPORT(int, cusparseCreate, (cusparseHandle_t * handle), (handle))
#elif defined(FOR_libcusolver)
#include <cusolverDn.h>
EXPORT(int, cusolverDnCreate, (cusolverDnHandle_t * handle), (handle))
#endif
