#include "dejamip/result.hpp"

namespace dejamip {

std::string_view to_string(Status status) {
  switch (status) {
    case Status::optimal: return "optimal";
    case Status::infeasible: return "infeasible";
    case Status::unbounded: return "unbounded";
    case Status::time_limit: return "time_limit";
    case Status::memory_limit: return "memory_limit";
    case Status::interrupted: break;
  }
  return "interrupted";
}

}  // namespace dejamip
