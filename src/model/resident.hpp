#pragma once
#include <unistd.h>

#include <cstdint>
#include <fstream>
#include <string>

namespace dejamip {

/// The memory held by the process with this id, or zero if it has gone.
[[nodiscard]] inline std::int64_t resident_bytes(const std::string& process = "self") {
  std::int64_t mapped = 0, resident = 0;
  std::ifstream("/proc/" + process + "/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

}  // namespace dejamip
