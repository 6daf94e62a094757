#include "api/modules.hpp"

#include "api/vendor_runtime.hpp"
#include "backends/cpu/backend.hpp"

#include <dlfcn.h>

#include <atomic>
#include <exception>
#include <filesystem>

namespace triarch::impl {
namespace {

namespace fs = std::filesystem;

std::atomic<Backend*> modules[TRIARCH_BACKEND_SYCL + 1];

fs::path find_library() {
  Dl_info info{};
  std::error_code ignored;
  return dladdr(modules, &info) ? fs::absolute(info.dli_fname, ignored) : fs::path();
}

const fs::path& library() {
  static const auto* const path = new fs::path(find_library());
  return *path;
}

// The path is resolved at load time, as it may be relative and a later chdir would spoil it.
[[maybe_unused]] const fs::path& library_at_load = library();

fs::path module_path(triarch_backend id) {
  const std::string name = std::string("libtriarch_") + triarch_backend_name(id) + ".so";
  const fs::path beside = library().parent_path() / name;
  std::error_code ignored;
  if (fs::exists(beside, ignored)) return beside;
  const fs::path beside_target = fs::canonical(library(), ignored).parent_path() / name;
  return beside_target.is_absolute() && fs::exists(beside_target, ignored) ? beside_target : beside;
}

Backend* load(triarch_backend id) {
  const std::string name = triarch_backend_name(id);
  const std::string path = module_path(id).string();
  const auto missing = [&](const std::string& why) {
    return Failure(TRIARCH_ERROR_MISSING_MODULE, "this needs the " + name + " module, and " + why);
  };
  const std::string reinstall =
      "Build Triarch with TRIARCH_BACKEND=" + name + " and install it into the same prefix.";
  if (!is_installed(id)) throw missing(path + " is not there. " + reinstall);
  const auto [handle, error] = open_with_runtime(id, path);
  if (!handle) {
    throw missing(path + " does not load: " + error +
                  ". Make the vendor's runtime visible, as with LD_LIBRARY_PATH.");
  }
  const auto entry = reinterpret_cast<decltype(&triarch_module)>(dlsym(handle, "triarch_module"));
  if (!entry) throw missing(path + " is not a Triarch module. " + reinstall);
  Backend* loaded = nullptr;
  const std::string version = entry(TRIARCH_MODULE_VERSION, &loaded);
  if (!loaded) {
    throw missing(path + " is from Triarch " + version + ", not " TRIARCH_MODULE_VERSION ". " +
                  reinstall);
  }
  return loaded;
}

triarch_backend first_with_device() {
  std::exception_ptr broken;
  for (const triarch_backend id : gpu_backends) {
    if (!is_installed(id) || is_for_another_machine(id)) continue;
    try {
      backend(id).require_device();
      return id;
    } catch (const Failure& failure) {
      if (failure.status != TRIARCH_ERROR_NO_DEVICE && !broken) broken = std::current_exception();
    }
  }
  // A module that cannot load may hide a GPU, so the CPU is not assumed.
  if (broken) std::rethrow_exception(broken);
  return TRIARCH_BACKEND_CPU;
}

}  // namespace

bool is_installed(triarch_backend id) {
  std::error_code ignored;
  return id == TRIARCH_BACKEND_CPU || modules[id].load() || fs::exists(module_path(id), ignored);
}

bool is_for_another_machine(triarch_backend id) {
  return is_installed(id) && is_for_another_machine(id, module_path(id).string());
}

Backend& backend(triarch_backend id) {
  if (id == TRIARCH_BACKEND_CPU) return cpu_backend();
  // This takes no lock, as a fork could leave one held. Threads that race get the same backend.
  if (!modules[id].load()) modules[id] = load(id);
  return *modules[id].load();
}

std::vector<Backend*> loaded_backends() {
  std::vector<Backend*> loaded = {&cpu_backend()};
  for (const triarch_backend id : gpu_backends) {
    if (Backend* module = modules[id].load()) loaded.push_back(module);
  }
  return loaded;
}

triarch_backend default_backend() {
  static std::atomic<triarch_backend> chosen{TRIARCH_BACKEND_AUTO};
  if (chosen == TRIARCH_BACKEND_AUTO) chosen = first_with_device();
  return chosen;
}

}  // namespace triarch::impl
