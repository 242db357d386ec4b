#include "engines/engine.hpp"

namespace dejamip {

const Engine& native_engine() {
  static const Engine engine{"native", [](const Model&) { return false; }, [](const Task&) { return Outcome{}; }, {}, {{"default", {}}}};
  return engine;
}

}  // namespace dejamip
