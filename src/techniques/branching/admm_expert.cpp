#include "techniques/branching/admm_expert.hpp"

#include <utility>

#include "nn/fitter.hpp"

namespace dejamip::branching {

Part ask_admm_expert(std::span<Sample* const> samples, const Deadline& deadline) try {
  nn::AdmmRequest request;
  for (const Sample* sample : samples) request.parents.push_back(sample->parent.value());
  const nn::AdmmReply reply = nn::ask_admm(request, deadline);
  std::vector<double> gains;
  for (const nn::Matrix& pairs : reply.gains)
    gains.insert(gains.end(), pairs.values.begin(), pairs.values.end());
  return {.tensors = {{"gains", {{gains.size()}, gains}}, {"seconds", {{1}, {reply.seconds}}}}};
} catch (const std::runtime_error&) {
  if (!deadline.expired()) throw;
  return {};
}

double take_admm_scores(const Part& answer, std::span<Sample* const> samples) {
  if (answer.tensors.empty()) return infinity;
  const std::vector<double>& values = answer.tensors.at("gains").values;
  std::size_t next = 0;
  for (Sample* sample : samples) {
    std::vector<BothWays<double>> gains(sample->tried.size());
    for (BothWays<double>& pair : gains) pair = {values.at(next++), values.at(next++)};
    sample->set_scores(std::move(gains));
  }
  return answer.tensors.at("seconds").values.front();
}

AdmmTrial judge_admm(const Part& answer, std::span<Sample* const> samples) {
  std::vector<Sample> estimated(samples.size());
  std::vector<Sample*> pointers(samples.size());
  for (int k = 0; k < samples.size(); ++k) {
    estimated[k] = {.features = samples[k]->features, .tried = samples[k]->tried, .room = samples[k]->room};
    pointers[k] = &estimated[k];
  }
  AdmmTrial trial{take_admm_scores(answer, pointers) / samples.size()};
  for (int k = 0; k < samples.size(); ++k) {
    const std::vector<float>& estimates = estimated[k].scores;
    trial.simplex_seconds += samples[k]->expert_seconds / samples.size();
    if (!estimates.empty())
      trial.quality +=
          samples[k]->scores[std::ranges::max_element(estimates) - estimates.begin()] / samples.size();
  }
  return trial;
}

}  // namespace dejamip::branching
