#include "solve/search.hpp"

namespace dejamip {

Search run_auto(const Task& task) {
  for (const Engine* engine : {&native_engine(), &highs_engine()})
    if (engine->supports(task.model)) return run_on(*engine, task);
  return run_on(scip_engine(), task);
}

}  // namespace dejamip
