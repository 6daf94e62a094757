// A vendor's runtime, if the process has loaded it. Nothing is ever loaded from here: memory can
// only belong to a runtime that is already present.
#pragma once

#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <cstring>
#include <string>

namespace triarch::impl {

class LoadedLibrary {
 public:
  // Matches `stem.so...`, and `stem-hash.so...` as wheels rename what they bundle.
  constexpr explicit LoadedLibrary(const char* stem) : stem_(stem) {}

  bool present() { return handle() != nullptr; }

  // Null if the library or the function is absent.
  template <class Function>
  Function* find(const char* name) {
    void* library = handle();
    return library ? reinterpret_cast<Function*>(dlsym(library, name)) : nullptr;
  }

 private:
  struct Search {
    const char* stem;
    unsigned long long searched_at;  // the loader's count of loads
    unsigned long long loads;
    std::string path;
  };

  static int visit(dl_phdr_info* info, std::size_t, void* data) {
    Search& search = *static_cast<Search*>(data);
    search.loads = info->dlpi_adds;
    if (search.loads == search.searched_at) return 1;
    const char* slash = std::strrchr(info->dlpi_name, '/');
    const char* name = slash ? slash + 1 : info->dlpi_name;
    const std::size_t length = std::strlen(search.stem);
    if (std::strncmp(name, search.stem, length) != 0) return 0;
    if (name[length] != '.' && name[length] != '-') return 0;
    search.path = info->dlpi_name;
    return 1;
  }

  void* handle() {
    if (void* known = handle_.load()) return known;
    Search search{stem_, searched_at_.load(), 0, {}};
    dl_iterate_phdr(visit, &search);
    if (search.path.empty()) {
      searched_at_ = search.loads;
      return nullptr;
    }
    return handle_ = dlopen(search.path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  }

  const char* stem_;
  std::atomic<void*> handle_{nullptr};
  std::atomic<unsigned long long> searched_at_{0};
};

}  // namespace triarch::impl
