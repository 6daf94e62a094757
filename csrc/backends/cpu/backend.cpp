#include "backends/cpu/backend.hpp"

#include "backends/cpu/executor.hpp"

#include <cstring>

namespace triarch::impl {
namespace {

class CpuBackend final : public BackendOf<CpuBackend> {
 public:
  void require_device() override {}

  void* allocate(std::size_t bytes, const RunOptions&) override {
    return allocate_on_host(bytes, 256);
  }

  void release(void* memory, const RunOptions&) override { std::free(memory); }

  void copy(void* to, const void* from, std::size_t bytes, const RunOptions&) override {
    std::memcpy(to, from, bytes);
  }

  void synchronize(const RunOptions&) override {}

  template <class F>
  void with_executor(const RunOptions&, const F& f) {
    auto workspace = pool_.borrow([](const HostWorkspace&) { return true; });
    HostExecutor executor(*workspace);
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

}  // namespace triarch::impl
