// Makes calls that add into the same memory take turns, as the CPU adds without atomics.
#pragma once

#include "support/basics.hpp"

#include <pthread.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <new>
#include <vector>

namespace triarch::impl {

class OutputLock {
 public:
  OutputLock(const void* start, std::size_t bytes)
      : begin_(reinterpret_cast<std::uintptr_t>(start)), end_(begin_ + bytes) {
    const auto overlaps = [&](const OutputLock* other) {
      return begin_ < other->end_ && other->begin_ < end_;
    };
    std::unique_lock<std::mutex> lock(all_->mutex);
    all_->released.wait(
        lock, [&] { return std::none_of(all_->held.begin(), all_->held.end(), overlaps); });
    all_->held.push_back(this);
  }
  OutputLock(const OutputLock&) = delete;
  OutputLock& operator=(const OutputLock&) = delete;

  ~OutputLock() {
    const std::lock_guard<std::mutex> lock(all_->mutex);
    all_->held.erase(std::find(all_->held.begin(), all_->held.end(), this));
    all_->released.notify_all();
  }

 private:
  struct All {
    std::mutex mutex;
    std::condition_variable released;
    std::vector<const OutputLock*> held;
  };

  // Resets the locks in a forked child, which has none of the threads that held them.
  static void renew() { new (all_) All; }

  static inline All* const all_ = new All;
  [[maybe_unused]] static inline const int registered_ = pthread_atfork(nullptr, nullptr, renew);

  std::uintptr_t begin_, end_;
};

}  // namespace triarch::impl
