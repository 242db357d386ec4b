#include "jobs/job.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace dejamip {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Conditions, gap, threads, seed, memory_bytes, peer, engine, settings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, file, file_hash, policy, conditions, cap, recording, cutoff)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pooled, objective, integers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Relaxation, x, reduced_costs, duals)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Run, ending, message, cap, seconds, processor_seconds, status,
                                                maximize, objective, bound, gap, explored, nodes, engine,
                                                trace, phase_seconds, solution, pseudocosts, pool, relaxation,
                                                binding_rows, notes)

// An array rather than an object, since there is one for each column.
void to_json(nlohmann::json& json, const Pseudocost& cost) {
  json = {cost.down, cost.up, cost.down_count, cost.up_count};
}
void from_json(const nlohmann::json& json, Pseudocost& cost) {
  cost = {json.at(0), json.at(1), json.at(2), json.at(3)};
}

namespace {

// CBOR, unlike JSON text, holds infinities and arbitrary bytes.
std::string to_bytes(const nlohmann::json& json) {
  std::string bytes;
  nlohmann::json::to_cbor(json, bytes);
  return bytes;
}

template <class Value>
std::optional<Value> from_bytes(std::string_view bytes) {
  try {
    return nlohmann::json::from_cbor(bytes).get<Value>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::string Conditions::describe() const {
  std::string words = fmt::format("gap {} threads {} seed {} memory {} peer {} engine {}", gap, threads, seed,
                                  memory_bytes, peer, engine);
  for (const auto& [knob, value] : settings) words += fmt::format(" {}={}", knob, value);
  return words;
}

std::string_view Run::outcome() const {
  switch (ending) {
    case Ending::returned: return to_string(status);
    case Ending::rejected: return "rejected";
    case Ending::crashed: return "crashed";
    case Ending::out_of_memory: return to_string(Status::memory_limit);
    case Ending::overran: return to_string(Status::time_limit);
  }
  return {};
}

std::string encode(const Job& job) { return to_bytes(job); }
std::string encode(const Run& run) { return to_bytes(run); }
std::optional<Job> decode_job(std::string_view bytes) { return from_bytes<Job>(bytes); }
std::optional<Run> decode_run(std::string_view bytes) { return from_bytes<Run>(bytes); }

}  // namespace dejamip
