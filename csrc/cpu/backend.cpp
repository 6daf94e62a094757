#include "cpu/backend.hpp"

#include "cpu/sort_records.hpp"

#include <cstring>

namespace triarch::impl {
namespace {

class CpuBackend final : public Backend {
 public:
  void require_device() override {}

  void* allocate(std::size_t bytes, const Place&) override { return allocate_on_host(bytes, 256); }

  void release(void* memory, const Place&) override { std::free(memory); }

  void copy(void* to, const void* from, std::size_t bytes, const Place&) override {
    std::memcpy(to, from, bytes);
  }

  void sort_records(const SortJob& job, const Place&) override {
    auto workspace = pool_.borrow([](const HostWorkspace&) { return true; });
    sort_on_host(job, *workspace);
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
