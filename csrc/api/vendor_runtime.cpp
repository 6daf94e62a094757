#include "api/vendor_runtime.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <vector>

namespace triarch::impl {
namespace {

struct Vendor {
  const char* runtime;  // how its library's name starts
  const char* variable;
  const char* wheel;  // where pip puts it, from site-packages
  const char* usual;
  std::array<const char*, 3> drivers;  // the last may be null
};

// CUDA's runtime is linked into its module.
const Vendor* vendor_of(triarch_backend id) {
  static constexpr Vendor amd{
      "libamdhip64.so", "ROCM_PATH", "_rocm_sdk_core", "/opt/rocm", {"/dev/kfd", "/dev/dxg"}};
  static constexpr Vendor intel{
      "libsycl.so",
      "CMPLR_ROOT",
      "../../..",
      "/opt/intel/oneapi/compiler/latest",
      {"/sys/bus/pci/drivers/i915", "/sys/bus/pci/drivers/xe", "/dev/dxg"}};
  return id == TRIARCH_BACKEND_HIP ? &amd : id == TRIARCH_BACKEND_SYCL ? &intel : nullptr;
}

Opened open(const std::string& path) {
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  return {handle, handle ? "" : dlerror()};
}

// The loader's message starts with the bare name of a library that it did not find.
bool lacks_runtime(const Vendor* vendor, const Opened& opened) {
  return vendor && opened.error.rfind(vendor->runtime, 0) == 0;
}

std::vector<std::string> roots(const Vendor& vendor, const std::filesystem::path& module) {
  std::vector<std::string> found;
  const auto add = [&](const char* root) {
    if (root && *root) found.push_back(root);
  };
  add(std::getenv(vendor.variable));
  const auto package = module.lexically_normal().parent_path().parent_path();
  if (access((package / "__init__.py").c_str(), F_OK) == 0) {
    add((package.parent_path() / vendor.wheel).c_str());
  }
  add(std::getenv("CONDA_PREFIX"));
  add(vendor.usual);
  return found;
}

}  // namespace

Opened open_with_runtime(triarch_backend id, const std::string& module) {
  const Vendor* vendor = vendor_of(id);
  Opened opened = open(module);
  if (!lacks_runtime(vendor, opened)) return opened;
  const std::string name = opened.error.substr(0, opened.error.find(':'));
  for (const std::string& root : roots(*vendor, module)) {
    for (const char* folder : {"/lib/", "/lib64/"}) {
      const std::string path = root + (folder + name);
      if (access(path.c_str(), F_OK) != 0) continue;
      opened = open(path);
      if (opened.handle) return open(module);
    }
  }
  return opened;
}

bool is_for_another_machine(triarch_backend id, const std::string& module) {
  const Vendor* vendor = vendor_of(id);
  const auto exists = [](const char* path) { return path && access(path, F_OK) == 0; };
  return vendor && std::none_of(vendor->drivers.begin(), vendor->drivers.end(), exists) &&
         lacks_runtime(vendor, open_with_runtime(id, module));
}

}  // namespace triarch::impl
