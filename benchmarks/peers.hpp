// The C functions of libtriarch_peers, which run.py loads. Each waits, and returns null or an
// error.
#pragma once

#include <triarch/device.hpp>

#include <string>

template <class F>
const char* run_peer(const F& f) {
  static std::string message;
  try {
    f();
    triarch::synchronize();
    return nullptr;
  } catch (const std::exception& failure) {
    message = failure.what();
    return message.c_str();
  }
}
