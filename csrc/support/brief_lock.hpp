// The library's single global lock. fork() waits for it, so a child never finds it held by a thread
// that the child lacks, or finds the guarded data half updated.
#pragma once

#include <pthread.h>

#include <mutex>
#include <new>

namespace triarch::impl {

// Hold a BriefLock for moments only, and never while loading a library.
class BriefLock {
 public:
  BriefLock() { lock(); }
  BriefLock(const BriefLock&) = delete;
  ~BriefLock() { unlock(); }

 private:
  static void lock() { mutex_.lock(); }
  static void unlock() { mutex_.unlock(); }
  // Replaces the mutex in a forked child, whose thread has another id and so may not unlock it.
  static void renew() { new (&mutex_) std::recursive_mutex; }

  static inline std::recursive_mutex mutex_;
  [[maybe_unused]] static inline const int registered_ = pthread_atfork(lock, unlock, renew);
};

}  // namespace triarch::impl
