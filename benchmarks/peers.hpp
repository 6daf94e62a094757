// The C functions of libtriarch_peers, which run.py loads. Each waits, and returns null or an
// error.
#pragma once

#include <triarch/device.hpp>

#include <cstdint>
#include <string>

// For an `f` that waits by itself: a second wait would count against the peer.
template <class F>
const char* error_of(const F& f) {
  static std::string message;
  try {
    f();
    return nullptr;
  } catch (const std::exception& failure) {
    message = failure.what();
    return message.c_str();
  }
}

template <class F>
const char* run_peer(const F& f) {
  return error_of([&] {
    f();
    triarch::synchronize();
  });
}

// run.py pads every array to a whole number of these.
struct alignas(16) Chunk {
  std::uint64_t half[2];
};

constexpr std::size_t chunks_in(std::size_t bytes) {
  return (bytes + sizeof(Chunk) - 1) / sizeof(Chunk);
}
