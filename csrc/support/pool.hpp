// Keeps scratch memory between calls, and lends each piece to one call at a time.
#pragma once

#include "support/brief_lock.hpp"

#include <cstddef>
#include <list>
#include <utility>

namespace triarch::impl {

// Lays out several arrays in one allocation.
class Layout {
 public:
  std::size_t add(std::size_t bytes) {
    const std::size_t offset = size_;
    size_ += (bytes + 255) / 256 * 256;
    return offset;
  }
  std::size_t size() const { return size_; }

 private:
  std::size_t size_ = 0;
};

// Returns a little more than `bytes`, so that a slowly growing input seldom reallocates.
inline std::size_t with_headroom(std::size_t bytes) {
  return bytes + bytes / 16;
}

// A Workspace has bytes(), and frees its memory when destroyed.
template <class Workspace>
class Pool {
 public:
  class Lease {
   public:
    Lease(Lease&&) = default;
    ~Lease() {
      const BriefLock lock;
      pool_.idle_.splice(pool_.idle_.begin(), held_);
    }
    Workspace& operator*() { return held_.front(); }
    Workspace* operator->() { return &held_.front(); }

   private:
    friend Pool;
    Lease(Pool& pool, std::list<Workspace>&& held) : pool_(pool), held_(std::move(held)) {}
    Pool& pool_;
    std::list<Workspace> held_;
  };

  // Lends an idle workspace for which `suits` is true, or a new one made from `arguments`.
  template <class Suits, class... Arguments>
  Lease borrow(const Suits& suits, const Arguments&... arguments) {
    std::list<Workspace> held;
    {
      const BriefLock lock;
      for (auto it = idle_.begin(); it != idle_.end(); ++it) {
        if (!suits(*it)) continue;
        held.splice(held.begin(), idle_, it);
        break;
      }
    }
    if (held.empty()) held.emplace_back(arguments...);
    return Lease(*this, std::move(held));
  }

  std::size_t bytes() {
    const BriefLock lock;
    std::size_t sum = 0;
    for (const Workspace& workspace : idle_) sum += workspace.bytes();
    return sum;
  }

  void clear() {
    std::list<Workspace> dropped;  // freed after the lock is released
    const BriefLock lock;
    dropped.swap(idle_);
  }

 private:
  std::list<Workspace> idle_;
};

}  // namespace triarch::impl
