#include "api/vendor_runtime.hpp"

#include <dlfcn.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "api/vendor_places.hpp"

namespace triarch::impl {
namespace {

struct Vendor {
  const char* runtime;  // how its library's name starts
  places::List variables;
  places::List wheels;                 // patterns of folders in site-packages
  places::List usual;                  // patterns of installations
  std::array<const char*, 3> drivers;  // the last may be null
};

// Returns null for CUDA, whose runtime is linked into its module and so needs no search.
const Vendor* vendor_of(triarch_backend id) {
  static const Vendor amd{"libamdhip64.so",
                          places::hip_variables,
                          places::hip_wheels,
                          places::hip_usual,
                          {"/dev/kfd", "/dev/dxg"}};
  static const Vendor intel{"libsycl.so",
                            places::sycl_variables,
                            places::sycl_wheels,
                            places::sycl_usual,
                            {"/sys/bus/pci/drivers/i915", "/sys/bus/pci/drivers/xe", "/dev/dxg"}};
  return id == TRIARCH_BACKEND_HIP ? &amd : id == TRIARCH_BACKEND_SYCL ? &intel : nullptr;
}

Opened open(const std::string& path) {
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  return {handle, handle ? "" : dlerror()};
}

// Returns whether dlopen failed for lack of the vendor's runtime. The loader's message starts with
// the bare name of the library that it did not find.
bool lacks_runtime(const Vendor* vendor, const Opened& opened) {
  return vendor && opened.error.rfind(vendor->runtime, 0) == 0;
}

// Returns a pattern that matches this path alone.
std::string escaped(const std::string& path) {
  std::string pattern;
  for (const char c : path) {
    if (strchr("*?[\\", c)) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

// Returns the paths that match, with the highest version first.
std::vector<std::string> newest_first(const std::string& pattern) {
  glob_t matches{};
  glob(pattern.c_str(), GLOB_NOSORT, nullptr, &matches);
  std::vector<std::string> paths(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
  globfree(&matches);
  std::sort(paths.begin(), paths.end(), [](const std::string& a, const std::string& b) {
    return strverscmp(a.c_str(), b.c_str()) > 0;
  });
  return paths;
}

// Returns the installations to look in, in the same order as a wheel's loader searches them.
std::vector<std::string> roots(const Vendor& vendor, const std::filesystem::path& module) {
  std::vector<std::string> found;
  const auto add_variable = [&](const char* name) {
    const char* root = std::getenv(name);
    if (root && *root) found.push_back(root);
  };
  const auto add_matches = [&](const std::string& pattern) {
    for (const std::string& root : newest_first(pattern)) found.push_back(root);
  };
  for (const char* name : vendor.variables) add_variable(name);
  const auto package = module.lexically_normal().parent_path().parent_path();
  if (access((package / "__init__.py").c_str(), F_OK) == 0) {
    const auto site_packages = package.parent_path();
    for (const char* wheel : vendor.wheels) add_matches(escaped(site_packages) + "/" + wheel);
    found.push_back(site_packages / "../../..");  // the Python environment
  }
  add_variable("CONDA_PREFIX");
  for (const char* pattern : vendor.usual) add_matches(pattern);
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
