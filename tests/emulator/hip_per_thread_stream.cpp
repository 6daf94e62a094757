// The functions that -fgpu-default-stream=per-thread calls in place of the usual ones. The emulator
// does each piece of work at once, so all default streams are alike.
#include "runtime.hpp"

hipError_t hipMemcpy_spt(void* to, const void* from, size_t size, hipMemcpyKind kind) {
  return hipMemcpy(to, from, size, kind);
}

hipError_t hipLaunchKernel_spt(const void* stub, dim3 grid, dim3 block, void** values,
                               size_t shared, hipStream_t stream) {
  return hipLaunchKernel(stub, grid, block, values, shared, stream);
}

hipError_t hipMemcpyToSymbol_spt(const void* symbol, const void* from, size_t size, size_t offset,
                                 hipMemcpyKind kind) {
  return hipMemcpyToSymbol(symbol, from, size, offset, kind);
}

hipError_t hipMemcpyFromSymbol_spt(void* to, const void* symbol, size_t size, size_t offset,
                                   hipMemcpyKind kind) {
  return hipMemcpyFromSymbol(to, symbol, size, offset, kind);
}

hipError_t hipMemcpyToSymbolAsync_spt(const void* symbol, const void* from, size_t size,
                                      size_t offset, hipMemcpyKind kind, hipStream_t) {
  return hipMemcpyToSymbol(symbol, from, size, offset, kind);
}

hipError_t hipMemcpyFromSymbolAsync_spt(void* to, const void* symbol, size_t size, size_t offset,
                                        hipMemcpyKind kind, hipStream_t) {
  return hipMemcpyFromSymbol(to, symbol, size, offset, kind);
}
