// The one lock of a library. fork() waits for it, so a child never finds it taken by a thread that
// it does not have, nor finds half done what it guards.
#pragma once

#include <pthread.h>

#include <mutex>
#include <new>

namespace triarch::impl {

// Hold it for moments only, and not while loading a library.
class BriefLock {
 public:
  BriefLock() { lock(); }
  BriefLock(const BriefLock&) = delete;
  ~BriefLock() { unlock(); }

 private:
  static void lock() { mutex_.lock(); }
  static void unlock() { mutex_.unlock(); }
  // The child's thread has another id, and so may not unlock it.
  static void renew() { new (&mutex_) std::recursive_mutex; }

  static inline std::recursive_mutex mutex_;
  [[maybe_unused]] static inline const int registered_ = pthread_atfork(lock, unlock, renew);
};

}  // namespace triarch::impl
