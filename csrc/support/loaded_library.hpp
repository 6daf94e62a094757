// Finds a vendor's runtime, if the process has loaded it. This file never loads one, as memory can
// only belong to a runtime that is already present.
#pragma once

#include "support/brief_lock.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <string>
#include <vector>

namespace triarch::impl {

template <class Function>
Function* find_in(void* library, const char* name) {
  return reinterpret_cast<Function*>(dlsym(library, name));
}

class LoadedLibrary {
 public:
  // Matches `stem.so...`, and `stem-hash.so...` as wheels rename what they bundle.
  constexpr explicit LoadedLibrary(const char* stem) : stem_(stem) {}

  bool present() { return handle() != nullptr; }

  // Returns a function of the copy that was loaded first, or null if the library or function is
  // absent.
  template <class Function>
  Function* find(const char* name) {
    void* library = handle();
    return library ? find_in<Function>(library, name) : nullptr;
  }

  // Finds a function and caches it in `known`. A static's initialiser would take a lock, which a
  // fork could leave held.
  template <class Function>
  Function* find(const char* name, std::atomic<Function*>& known) {
    return known.load() ? known.load() : known = find<Function>(name);
  }

  // Returns a handle for each loaded copy, in the order of loading. A wheel may bring its own copy.
  std::vector<void*> copies() {
    const unsigned long long now = loads();
    if (const BriefLock lock; now == searched_at_)
      return std::vector<void*>(copies_, copies_ + count_);
    Search search{stem_, {}};
    walk(visit, &search);
    std::vector<void*> handles;
    for (const std::string& path : search.paths) {
      void* const found = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
      if (found && handles.size() < std::size(copies_)) handles.push_back(found);
    }
    const BriefLock lock;
    std::copy(handles.begin(), handles.end(), copies_);
    count_ = handles.size(), searched_at_ = now;
    return handles;
  }

  // Returns how many libraries the process has loaded so far. A search is valid until that changes.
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

  // Calls dl_iterate_phdr under the BriefLock, as glibc does not release the loader's lock in a
  // forked child.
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
    const std::vector<void*> found = copies();
    return found.empty() ? nullptr : handle_ = found.front();
  }

  const char* stem_;
  std::atomic<void*> handle_{nullptr};
  // The result of the last search, which the BriefLock guards.
  void* copies_[8] = {};
  std::size_t count_ = 0;
  unsigned long long searched_at_ = 0;
};

}  // namespace triarch::impl
