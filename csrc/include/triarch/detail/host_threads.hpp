// Runs work on host threads. It uses OpenMP where the compiler has it, so that OMP_NUM_THREADS and
// the application's thread binding apply. Without OpenMP, and in a forked child, it uses
// std::thread.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

#if defined(_OPENMP)
#include <omp.h>
#include <pthread.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#endif

namespace triarch::detail {
#if defined(_OPENMP)
inline namespace with_openmp {

// Detects a forked child. After a fork, GNU's OpenMP waits for ever for the threads that the parent
// had, whichever library started them.
class Process {
 public:
  static bool is_forked() {
    if (origin_ == unknown) origin_ = was_forked_before_loading() ? forked : executed;
    return origin_ == forked;
  }

 private:
  enum Origin { unknown, executed, forked };

  static void note_fork() { origin_ = forked; }

  // Reads Linux's flag PF_FORKNOEXEC, which /proc/self/stat has in the seventh field after the
  // program's name.
  static bool was_forked_before_loading() {
    char line[256] = {};
    std::FILE* const file = std::fopen("/proc/self/stat", "re");
    if (!file) return false;
    const char* const name_end =
        std::fread(line, 1, sizeof line - 1, file) ? std::strrchr(line, ')') : nullptr;
    std::fclose(file);
    unsigned flags = 0;
    return name_end && std::sscanf(name_end, ") %*s %*s %*s %*s %*s %*s %u", &flags) == 1 &&
           (flags & 0x40);
  }

  static inline std::atomic<Origin> origin_{unknown};
  [[maybe_unused]] static inline const int registered_ =
      pthread_atfork(nullptr, nullptr, note_fork);
};

// Returns the size of the stack that OpenMP gives each thread, or 0 for the system's default.
inline std::size_t openmp_stack_bytes() {
  const char* const given =
      std::getenv("OMP_STACKSIZE") ? std::getenv("OMP_STACKSIZE") : std::getenv("GOMP_STACKSIZE");
  std::size_t size = 0;
  char unit = 'k';
  if (given) std::sscanf(given, "%zu %c", &size, &unit);
  unit |= ' ';  // in lower case
  return size << (unit == 'b' ? 0 : unit == 'm' ? 20 : unit == 'g' ? 30 : 10);
}

// Returns the largest team size, up to `wanted`, whose threads can start. OpenMP ends the process
// if it cannot start a thread, as under a limit on memory or processes, so trial threads are
// started before a team grows.
inline std::size_t team_that_can_start(std::size_t wanted) {
  thread_local std::size_t running = 1;
  if (wanted <= running) return running = wanted;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (const std::size_t bytes = openmp_stack_bytes()) pthread_attr_setstacksize(&attributes, bytes);
  // One extra trial thread leaves room for OpenMP's other allocations. Each trial thread keeps its
  // stack until it is joined, and waits on the mutex so that it counts against a limit on
  // processes.
  std::vector<pthread_t> trials(wanted - running + 1);
  std::mutex all_started;
  const auto wait = [](void* mutex) -> void* {
    const std::lock_guard<std::mutex> lock(*static_cast<std::mutex*>(mutex));
    return nullptr;
  };
  std::size_t started = 0;
  all_started.lock();
  while (started < trials.size() &&
         !pthread_create(&trials[started], &attributes, wait, &all_started)) {
    ++started;
  }
  all_started.unlock();
  for (std::size_t trial = 0; trial < started; ++trial) pthread_join(trials[trial], nullptr);
  pthread_attr_destroy(&attributes);
  return running += started ? started - 1 : 0;
}

#else
inline namespace with_threads {
#endif

// Returns how many threads `items` can keep busy if each thread needs at least `grain` items.
inline std::size_t threads_for(std::size_t items, std::size_t grain) {
#if defined(_OPENMP)
  const std::size_t most = omp_in_parallel() ? 1 : static_cast<std::size_t>(omp_get_max_threads());
#else
  const std::size_t most = std::thread::hardware_concurrency();
#endif
  return std::max<std::size_t>(1, std::min(most, items / grain));
}

// Calls work() on up to `threads` threads at once, including the calling thread.
template <class Work>
void run_on_threads(std::size_t threads, const Work& work) {
#if defined(_OPENMP)
  if (!Process::is_forked()) {
    const auto team = static_cast<int>(team_that_can_start(threads));
#pragma omp parallel num_threads(team)
    work();
    return;
  }
#endif
  std::vector<std::thread> helpers;
  helpers.reserve(threads);
  try {
    while (helpers.size() + 1 < threads) helpers.emplace_back(work);
  } catch (const std::system_error&) {
    // The threads that did start take the remaining tasks.
  }
  work();
  for (std::thread& helper : helpers) helper.join();
}

// Calls f(task) for each task, on up to `threads` threads, and rethrows the first exception.
template <class F>
void run_tasks(std::size_t tasks, std::size_t threads, const F& f) {
  std::atomic<std::size_t> next{0};
  std::atomic<bool> failed{false};
  std::exception_ptr failure;
  const auto work = [&] {
    try {
      for (std::size_t task = next++; task < tasks; task = next++) f(task);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  if (threads < 2) {
    work();
  } else {
    run_on_threads(threads, work);
  }
  if (failure) std::rethrow_exception(failure);
}

inline std::size_t part_begin(std::size_t items, std::size_t parts, std::size_t part) {
  return items / parts * part + std::min(part, items % parts);
}

// Splits [0, items) evenly and calls f(part, begin, end) for each part, a thread for each.
template <class F>
void run_parts(std::size_t items, std::size_t parts, const F& f) {
  run_tasks(parts, parts, [&](std::size_t part) {
    f(part, part_begin(items, parts, part), part_begin(items, parts, part + 1));
  });
}

}  // namespace with_openmp or with_threads
}  // namespace triarch::detail
