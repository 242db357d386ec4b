// fit_selector OUT.policy FOLDER: fits the default selectors on the project's own generators. FOLDER keeps
// each run, so an interrupted fit goes on; empty it after a change to an engine.
#include <fmt/format.h>

#include "contests.hpp"
#include "files/files.hpp"
#include "io/io.hpp"
#include "policy/hash.hpp"
#include "techniques/techniques.hpp"
#include "train/work.hpp"

namespace dejamip {

Run Timer::run(const Model& model, const Part& part, double cap) const {
  const std::string policy = Policy{.parts = {part}}.encode();
  const std::filesystem::path file = folder / (model.name + ".mps"),
                              record = fmt::format("{}.{:x}.run", file.string(), hash_of(policy));
  if (std::optional<Run> earlier = exists(record) ? decode_run(read_file(record)) : std::nullopt)
    return *earlier;
  write_model(model, file);
  const Deadline clock;
  Run run = run_job({.file = file.string(), .policy = policy, .cap = cap}, techniques());
  run.cap = cap;
  run.seconds = clock.elapsed();
  write_file(record, encode(run));
  return run;
}

}  // namespace dejamip

int main(int count, char** arguments) try {
  using namespace dejamip;
  if (count != 3) throw InputError("usage: fit_selector OUT.policy FOLDER");
  make_folder(arguments[2]);
  const Timer timer{arguments[2]};
  Policy{.parts = {decomposing::fit_default(timer), linearization::fit_default(timer)}}.save(arguments[1]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "fit_selector: %s\n", error.what());
  return 1;
}
