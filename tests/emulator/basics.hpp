// What every part of the emulator uses.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace emulator {

using Byte = unsigned char;
using U16 = std::uint16_t;
using I16 = std::int16_t;
using U32 = std::uint32_t;
using I32 = std::int32_t;
using U64 = std::uint64_t;
using I64 = std::int64_t;
using Half = _Float16;

// What memory and registers hold before anything is written, so that no test passes on zeros.
constexpr Byte garbage = 0xa5;

// A compute unit holds one block at a time.
constexpr U32 compute_units = 8, largest_block = 1024;

// One of the variables that `run` sets.
inline std::string setting(const char* name) {
  const char* const value = std::getenv(name);
  return value ? value : "";
}

inline const std::string architecture = setting("EMULATOR_ARCH");

// Ends the process, as ROCm does when a GPU faults.
[[noreturn]] inline void stop(const std::string& why) {
  std::fflush(stdout);
  std::fprintf(stderr, "emulator: %s\n", why.c_str());
  std::_Exit(70);
}

inline void log(const std::string& line) {
  static std::FILE* const file = std::fopen(setting("EMULATOR_LOG").c_str(), "a");
  if (!file) return;
  std::fprintf(file, "%s\n", line.c_str());
  std::fflush(file);
}

inline std::string hex(U64 value) {
  char text[20];
  std::snprintf(text, sizeof text, "%#lx", value);
  return text;
}

}  // namespace emulator
