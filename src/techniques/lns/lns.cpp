#include "techniques/lns/lns.hpp"

#include <mutex>

#include "nn/stored.hpp"
#include "policy/reading.hpp"
#include "techniques/lns/imitation.hpp"

namespace dejamip {
namespace lns {
namespace {

constexpr int version = 1;
constexpr std::string_view arm_prefix = "arm.";

ArmRecords records_in(const Part& part) {
  ArmRecords records;
  for (const auto& [name, tensor] : part.tensors) {
    if (!name.starts_with(arm_prefix)) continue;
    const std::vector<double>& values = finite_values(part, name);
    require_readable(values.size() == 3 && std::ranges::min(values) >= 0 && std::ranges::max(values) < 1e15);
    records[name.substr(arm_prefix.size())] = {values[0], values[1], values[2]};
  }
  return records;
}

}  // namespace

Part to_part(const Improvement& improvement) {
  Part part{.name = std::string(lns_technique.name),
            .version = version,
            .tensors = {{"share", {{}, {improvement.share}}}, {"work", {{}, {improvement.work}}}}};
  if (improvement.demonstrates) part.fields["demonstrates"] = "local branching";
  for (const auto& [name, record] : improvement.past)
    part.tensors[std::string(arm_prefix) + name] = {{3}, {record.size, record.gains, record.seconds}};
  return part;
}

Improvement from_part(const Part& part) {
  require_readable(part.version == version);
  return {.share = number(part, "share", 0.01, 0.99),
          .work = number(part, "work", 1e-6, 1e6),
          .past = records_in(part),
          .demonstrates = part.fields.contains("demonstrates")};
}

void add_records(ArmRecords& records, std::span<const Part> notes) {
  for (const Part& note : notes)
    for (const auto& [name, more] : note.name == lns_technique.name ? records_in(note) : ArmRecords{}) {
      ArmRecord& record = records[name];
      record.gains += more.gains;
      record.seconds += more.seconds;
      if (record.seconds > 0) record.size += (more.size - record.size) * more.seconds / record.seconds;
    }
}

}  // namespace lns

int apply_lns(const Part& part, const Model& model, Plan& plan) {
  Improvement& improvement = plan.primal.improvement = lns::from_part(part);
  if (model.integer_count() == 0) return 0;
  improvement.meter = plan.meter;
  if (std::optional<nn::Network> network = nn::load(part))
    improvement.predict = lns::predictor(model, *std::move(network));
  if (plan.recording) {
    struct Notes {
      std::mutex mutex;
      Part demonstrations;
      ArmRecords records;
    };
    const auto notes = std::make_shared<Notes>();
    improvement.on_end = [notes](const ArmRecords& records) { notes->records = records; };
    improvement.on_demonstration = [notes, &model](std::span<const std::vector<double>> solutions) {
      const std::scoped_lock lock(notes->mutex);
      lns::note_demonstration(model, solutions, notes->demonstrations);
    };
    plan.recorders.emplace_back([notes] {
      Part noted = lns::to_part({.past = notes->records});
      noted.tensors.merge(notes->demonstrations.tensors);
      return noted;
    });
  }
  return 1;
}

}  // namespace dejamip
