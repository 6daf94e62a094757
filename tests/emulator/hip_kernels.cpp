// HIP's code objects and launches.
#include "dispatch.hpp"
#include "runtime.hpp"

#include <cstring>
#include <fstream>

using namespace emulator;

// A program's code is loaded at its first use.
struct ihipModule_t {
  const void* image;
  std::unique_ptr<CodeObject> loaded;
  std::map<std::string, void*> managed;  // the memory of each __managed__ variable

  const CodeObject& code() {
    if (loaded) return *loaded;
    loaded = CodeObject::load(image);
    require(loaded != nullptr, hipErrorNoBinaryForGpu);
    // In the code, such a variable is a pointer.
    for (const auto& [symbol, memory] : managed) {
      const Allocation& own = loaded->memory();
      std::memcpy(own.bytes + (loaded->address_of(symbol) - own.address), &memory, sizeof memory);
    }
    return *loaded;
  }
};

namespace {

struct Registered {
  hipModule_t module;
  std::string symbol;
};

// By the address of the stub or the variable on the host.
auto& registered = *new std::map<const void*, Registered>;

struct Configuration {
  dim3 grid, block;
  size_t shared;
  hipStream_t stream;
};
thread_local std::vector<Configuration> configurations;

hipFunction_t function_in(hipModule_t module, const std::string& symbol) {
  const Kernel* const kernel = module->code().kernel(symbol);
  require(kernel, hipErrorNotFound);
  return reinterpret_cast<hipFunction_t>(const_cast<Kernel*>(kernel));
}

hipFunction_t function_of(const void* stub) {
  require(registered.contains(stub), hipErrorInvalidDeviceFunction);
  return function_in(registered[stub].module, registered[stub].symbol);
}

std::vector<Byte> packed(const Kernel& kernel, void** values, void** extra) {
  if (extra) {
    require(extra[0] == HIP_LAUNCH_PARAM_BUFFER_POINTER &&
            extra[2] == HIP_LAUNCH_PARAM_BUFFER_SIZE && extra[4] == HIP_LAUNCH_PARAM_END);
    const auto* const start = static_cast<const Byte*>(extra[1]);
    return {start, start + *static_cast<size_t*>(extra[3])};
  }
  std::vector<Byte> bytes(kernel.descriptor.arguments_size);
  for (const Argument& argument : kernel.arguments) {
    if (argument.kind.starts_with("hidden_")) break;
    std::memcpy(&bytes[argument.offset], *values++, argument.size);
  }
  return bytes;
}

// With the runtime's checks, in its order.
void launch(hipFunction_t function, std::array<U64, 3> global, Extent block, size_t shared,
            hipStream_t stream, void** values, void** extra = nullptr, bool cooperative = false) {
  const Kernel& kernel = *reinterpret_cast<const Kernel*>(function);
  const U64 threads = U64{block[0]} * block[1] * block[2];
  require(threads, hipErrorInvalidConfiguration);
  for (const U64 size : global) require(size && size >> 32 == 0, hipErrorInvalidConfiguration);
  require(shared + kernel.descriptor.lds_size <= lds_size && threads <= largest_block);
  require(threads <= kernel.largest_block, hipErrorLaunchFailure);
  Dispatch dispatch{
      &kernel, device_of(stream), {}, {}, U32(shared), packed(kernel, values, extra), cooperative};
  for (int d = 0; d < 3; ++d) {
    dispatch.global[d] = global[d];
    dispatch.block[d] = std::min<U64>(block[d], global[d]);
    require(!kernel.uniform || global[d] % dispatch.block[d] == 0);
  }
  enqueue(stream, [dispatch] { dispatch.run(); });
}

void launch_blocks(hipFunction_t function, dim3 grid, dim3 block, size_t shared, hipStream_t stream,
                   void** values, void** extra = nullptr, bool cooperative = false) {
  launch(function, {U64{grid.x} * block.x, U64{grid.y} * block.y, U64{grid.z} * block.z},
         {block.x, block.y, block.z}, shared, stream, values, extra, cooperative);
}

}  // namespace

extern "C" {

hipModule_t __hipRegisterFatBinary(const void* const* wrapper) {
  return new ihipModule_t{wrapper[1]};
}

void __hipUnregisterFatBinary(hipModule_t) {}

void __hipRegisterFunction(hipModule_t module, const void* stub, const char*, const char* symbol) {
  const std::lock_guard lock(mutex);
  // Of a template's copies in several files, the host's linker kept the first.
  registered.insert({stub, {module, symbol}});
}

void __hipRegisterVar(hipModule_t module, const void* variable, const char*, const char* symbol) {
  __hipRegisterFunction(module, variable, nullptr, symbol);
}

void __hipRegisterManagedVar(hipModule_t module, void** pointer, const void* initial,
                             const char* symbol, size_t size, unsigned) {
  if (hipMallocManaged(pointer, size)) stop("no memory for " + std::string(symbol));
  std::memcpy(*pointer, initial, size);
  module->managed[symbol] = *pointer;
}

hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared, hipStream_t stream) {
  return api([&] { configurations.push_back({grid, block, shared, stream}); });
}

hipError_t __hipPopCallConfiguration(dim3* grid, dim3* block, size_t* shared, hipStream_t* stream) {
  return api([&] {
    const Configuration& last = configurations.back();
    *grid = last.grid, *block = last.block, *shared = last.shared, *stream = last.stream;
    configurations.pop_back();
  });
}

// Until 7.0.2, a captured launch is kept as a number of whole blocks.
hipError_t hipExtModuleLaunchKernel(hipFunction_t function, U32 x, U32 y, U32 z, U32 bx, U32 by,
                                    U32 bz, size_t shared, hipStream_t stream, void** values,
                                    void** extra, hipEvent_t, hipEvent_t, U32) {
  return api([&] {
    if (is_capturing(stream) && hip_version < 70'100'000) x -= x % bx, y -= y % by, z -= z % bz;
    launch(function, {x, y, z}, {bx, by, bz}, shared, stream, values, extra);
  });
}

// HIP 6 declares it with C++ linkage.
[[gnu::alias("hipExtModuleLaunchKernel")]] decltype(hipExtModuleLaunchKernel)
    _Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j;

}  // extern "C"

hipError_t hipLaunchKernel(const void* stub, dim3 grid, dim3 block, void** values, size_t shared,
                           hipStream_t stream) {
  return api([&] { launch_blocks(function_of(stub), grid, block, shared, stream, values); });
}

hipError_t hipLaunchCooperativeKernel(const void* stub, dim3 grid, dim3 block, void** values,
                                      U32 shared, hipStream_t stream) {
  return api([&] {
    require(U64{grid.x} * grid.y * grid.z <= compute_units, hipErrorCooperativeLaunchTooLarge);
    launch_blocks(function_of(stub), grid, block, shared, stream, values, nullptr, true);
  });
}

hipError_t hipFuncGetAttributes(hipFuncAttributes* attributes, const void* stub) {
  return api([&] {
    const Kernel& kernel = *reinterpret_cast<const Kernel*>(function_of(stub));
    *attributes = {};
    attributes->maxThreadsPerBlock = kernel.largest_block;
    attributes->sharedSizeBytes = kernel.descriptor.lds_size;
    attributes->localSizeBytes = kernel.descriptor.stack_size;
    attributes->binaryVersion = 90 + architecture[4] - '0', attributes->ptxVersion = 30;
  });
}

hipError_t hipFuncGetAttribute(int* value, hipFunction_attribute which, hipFunction_t function) {
  return api([&] {
    const bool is_bound = which == HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
    *value = is_bound ? reinterpret_cast<const Kernel*>(function)->largest_block : 0;
  });
}

// AMD's cards have nothing for these to set.
hipError_t hipFuncSetAttribute(const void* stub, hipFuncAttribute, int) {
  return api([&] { function_of(stub); });
}

hipError_t hipFuncSetCacheConfig(const void* stub, hipFuncCache_t) {
  return api([&] { function_of(stub); });
}

hipError_t hipFuncSetSharedMemConfig(const void* stub, hipSharedMemConfig) {
  return api([&] { function_of(stub); });
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, U32 x, U32 y, U32 z, U32 bx, U32 by,
                                 U32 bz, U32 shared, hipStream_t stream, void** values,
                                 void** extra) {
  return api(
      [&] { launch_blocks(function, {x, y, z}, {bx, by, bz}, shared, stream, values, extra); });
}

hipError_t hipGetFuncBySymbol(hipFunction_t* function, const void* stub) {
  return api([&] { *function = function_of(stub); });
}

const char* hipKernelNameRef(hipFunction_t function) {
  return reinterpret_cast<const Kernel*>(function)->symbol.c_str();
}

const char* hipKernelNameRefByPtr(const void* stub, hipStream_t) {
  const std::lock_guard lock(mutex);
  return registered.contains(stub) ? registered[stub].symbol.c_str() : nullptr;
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void*, int, size_t) {
  return api([&] { *blocks = 1; });
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void*, int,
                                                                 size_t, unsigned) {
  return api([&] { *blocks = 1; });
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, hipFunction_t, int,
                                                              size_t) {
  return api([&] { *blocks = 1; });
}

hipError_t hipModuleOccupancyMaxPotentialBlockSize(int* blocks, int* threads,
                                                   hipFunction_t function, size_t, int limit) {
  return api([&] {
    const int largest = reinterpret_cast<const Kernel*>(function)->largest_block;
    *blocks = compute_units, *threads = limit ? std::min(limit, largest) : largest;
  });
}

hipError_t hipOccupancyMaxPotentialBlockSize(int* blocks, int* threads, const void* stub, size_t,
                                             int limit) {
  hipFunction_t function = nullptr;
  const hipError_t status = hipGetFuncBySymbol(&function, stub);
  return status ? status
                : hipModuleOccupancyMaxPotentialBlockSize(blocks, threads, function, 0, limit);
}

hipError_t hipModuleLoad(hipModule_t* module, const char* path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return remember(hipErrorFileNotFound);
  return hipModuleLoadData(module, std::string(std::istreambuf_iterator<char>(file), {}).data());
}

hipError_t hipModuleGetGlobal(void** address, size_t* size, hipModule_t module, const char* name) {
  return api([&] {
    require(module->code().address_of(name), hipErrorNotFound);
    if (address) *address = reinterpret_cast<void*>(module->code().address_of(name));
    if (size) *size = module->code().size_of(name);
  });
}

hipError_t hipModuleLoadData(hipModule_t* module, const void* image) {
  return api([&] { (*module = new ihipModule_t{image})->code(); });
}

hipError_t hipModuleUnload(hipModule_t module) {
  return api([&] { drain(), delete module; });
}

hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* symbol) {
  return api([&] { *function = function_in(module, symbol); });
}

hipError_t hipGetSymbolAddress(void** address, const void* variable) {
  return api([&] {
    require(registered.contains(variable), hipErrorInvalidSymbol);
    const auto& [module, symbol] = registered[variable];
    *address = reinterpret_cast<void*>(module->code().address_of(symbol));
    require(*address, hipErrorInvalidSymbol);
  });
}

hipError_t hipMemcpyToSymbol(const void* variable, const void* from, size_t size, size_t offset,
                             hipMemcpyKind kind) {
  void* to = nullptr;
  const hipError_t status = hipGetSymbolAddress(&to, variable);
  return status ? status : hipMemcpy(static_cast<Byte*>(to) + offset, from, size, kind);
}

hipError_t hipMemcpyFromSymbol(void* to, const void* variable, size_t size, size_t offset,
                               hipMemcpyKind kind) {
  void* from = nullptr;
  const hipError_t status = hipGetSymbolAddress(&from, variable);
  return status ? status : hipMemcpy(to, static_cast<Byte*>(from) + offset, size, kind);
}
