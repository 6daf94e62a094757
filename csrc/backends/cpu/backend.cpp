#include "backends/cpu/backend.hpp"

#include "backends/cpu/executor.hpp"

#include <sys/utsname.h>

#include <cstring>
#include <fstream>

namespace triarch::impl {
namespace {

// Returns the CPU's model name, or its architecture where /proc/cpuinfo gives no model.
std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const std::size_t colon = line.find(": ");
    if (line.rfind("model name", 0) == 0 && colon != line.npos) return line.substr(colon + 2);
  }
  utsname system{};
  uname(&system);
  return system.machine;
}

class CpuBackend final : public BackendOf<CpuBackend> {
 public:
  void require_device() override {}

  std::vector<std::string> device_names() override { return {processor_name()}; }

  void* allocate(std::size_t bytes, const RunOptions&) override {
    return allocate_on_host(bytes, 256);
  }

  void release(void* memory, const RunOptions&) override { std::free(memory); }

  void copy(void* to, const void* from, std::size_t bytes, const RunOptions&) override {
    std::memcpy(to, from, bytes);
  }

  void synchronize(const RunOptions&) override {}

  template <class F>
  void with_executor(const RunOptions& options, const F& f) {
    auto workspace = pool_.borrow([](const HostWorkspace&) { return true; });
    HostExecutor executor(*workspace, options.allocator);
    f(executor);
  }

  std::size_t scratch_bytes() override { return pool_.bytes(); }

  void release_scratch() override { pool_.clear(); }

 private:
  Pool<HostWorkspace> pool_;
};

}  // namespace

Backend& cpu_backend() {
  static auto* const instance = new CpuBackend;
  return *instance;
}

// The backend is made at load time, so that no fork happens while another thread is making it.
[[maybe_unused]] static const Backend& made_at_load = cpu_backend();

}  // namespace triarch::impl
