#include "cpu/backend.hpp"

#include "cpu/call.hpp"

#include <cstring>

namespace triarch::impl {
namespace {

class CpuBackend final : public BackendOf<CpuBackend> {
 public:
  void require_device() override {}

  void* allocate(std::size_t bytes, const Place&) override { return allocate_on_host(bytes, 256); }

  void release(void* memory, const Place&) override { std::free(memory); }

  void copy(void* to, const void* from, std::size_t bytes, const Place&) override {
    std::memcpy(to, from, bytes);
  }

  void synchronize(const Place&) override {}

  template <class F>
  void with_call(const Place&, const F& f) {
    auto workspace = pool_.borrow([](const HostWorkspace&) { return true; });
    HostCall call(*workspace);
    f(call);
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
