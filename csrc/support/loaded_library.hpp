// A vendor's runtime, if the process has loaded it. Nothing is ever loaded from here: memory can
// only belong to a runtime that is already present.
#pragma once

#include "support/brief_lock.hpp"

#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <cstring>
#include <string>
#include <vector>

namespace triarch::impl {

class LoadedLibrary {
 public:
  // Matches `stem.so...`, and `stem-hash.so...` as wheels rename what they bundle.
  constexpr explicit LoadedLibrary(const char* stem) : stem_(stem) {}

  bool present() { return handle() != nullptr; }

  // In the copy that was loaded first. Null if the library or the function is absent.
  template <class Function>
  Function* find(const char* name) {
    void* library = handle();
    return library ? reinterpret_cast<Function*>(dlsym(library, name)) : nullptr;
  }

  // The same, remembered in `known`. A static's initialiser would take a lock that outlasts a fork.
  template <class Function>
  Function* find(const char* name, std::atomic<Function*>& known) {
    return known.load() ? known.load() : known = find<Function>(name);
  }

  // A handle for each copy, in the order of loading: a wheel may bring one of its own.
  std::vector<void*> copies() const {
    Search search{stem_, {}};
    walk(visit, &search);
    std::vector<void*> handles;
    for (const std::string& path : search.paths) {
      if (void* found = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD)) handles.push_back(found);
    }
    return handles;
  }

  // How many libraries the process has loaded so far. A search holds until this changes.
  static unsigned long long loads() {
    unsigned long long count = 0;
    const auto first = [](dl_phdr_info* info, std::size_t, void* to) {
      *static_cast<unsigned long long*>(to) = info->dlpi_adds;
      return 1;
    };
    walk(first, &count);
    return count;
  }

 private:
  struct Search {
    const char* stem;
    std::vector<std::string> paths;
  };

  // The loader takes a lock for this, which glibc does not release in a forked child.
  static void walk(int (*each)(dl_phdr_info*, std::size_t, void*), void* data) {
    const BriefLock lock;
    dl_iterate_phdr(each, data);
  }

  static int visit(dl_phdr_info* info, std::size_t, void* data) {
    Search& search = *static_cast<Search*>(data);
    const char* slash = std::strrchr(info->dlpi_name, '/');
    const char* name = slash ? slash + 1 : info->dlpi_name;
    const std::size_t length = std::strlen(search.stem);
    if (std::strncmp(name, search.stem, length) != 0) return 0;
    if (name[length] == '.' || name[length] == '-') search.paths.push_back(info->dlpi_name);
    return 0;
  }

  void* handle() {
    if (void* known = handle_.load()) return known;
    const unsigned long long now = loads();
    if (now == searched_at_.load()) return nullptr;
    const std::vector<void*> found = copies();
    if (!found.empty()) return handle_ = found.front();
    searched_at_ = now;
    return nullptr;
  }

  const char* stem_;
  std::atomic<void*> handle_{nullptr};
  std::atomic<unsigned long long> searched_at_{0};
};

}  // namespace triarch::impl
