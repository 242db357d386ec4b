#include "techniques/diving/priors.hpp"

#include <algorithm>
#include <cmath>

#include "policy/reading.hpp"

namespace dejamip::diving {
namespace {

/// An older policy counts for no more instances than this, so that newer ones can move it.
constexpr double longest_memory = 60;

Tensor narrowed(const std::vector<double>& values) {
  Tensor tensor{{values.size()}};
  for (const double value : values) tensor.values.push_back(static_cast<float>(value));
  return tensor;
}

}  // namespace

Priors::Priors(Layout layout)
    : layout_(std::move(layout)),
      ones_(layout_.column_keys.size()),
      counts_(ones_.size()),
      moments_(3 * (ones_.size() + layout_.row_keys.size())) {}

void Priors::observe_data(std::span<const float> data) {
  for (std::size_t place = 0; place < data.size(); ++place) {
    if (!(std::abs(data[place]) < 1e15)) continue;
    auto& [count, mean, squares] = moments_[place];
    const float step = data[place] - mean;
    mean += step / ++count;
    squares += step * (data[place] - mean);
  }
}

void Priors::observe_solutions(const Match& match, std::span<const float> shares, double weight) {
  for (std::size_t k = 0; k < ones_.size(); ++k)
    if (const int j = match.columns[k]; j != Match::absent && !std::isnan(shares[j])) {
      ones_[k] += weight * shares[j];
      counts_[k] += weight;
    }
}

Priors Priors::carried_to(const Model& model) const {
  Priors carried(Layout::of(model));
  const std::optional<Match> found = match(layout_, model);
  if (!found) return carried;
  for (std::size_t k = 0; k < ones_.size(); ++k) {
    const int j = found->columns[k];
    if (j == Match::absent) continue;
    const double kept = longest_memory / std::max(counts_[k], longest_memory);
    carried.ones_[j] = kept * ones_[k];
    carried.counts_[j] = kept * counts_[k];
  }
  const std::vector<int> places = new_places(*found, model);
  for (std::size_t place = 0; place < places.size(); ++place)
    if (places[place] != Match::absent) carried.moments_[places[place]] = moments_[place];
  return carried;
}

void Priors::describe(const Model& model, const Match& match, nn::Graph& graph) const {
  const std::vector<double> data = data_of(model, match);
  // Standard scores of the three kinds of data at each node, and their mean where they vary.
  const auto standardise = [&](const std::vector<int>& nodes, std::size_t first, nn::Matrix& features,
                               int own) {
    double sum = 0, varying = 0;
    for (std::size_t place = 0; place < 3 * nodes.size(); ++place) {
      const auto& [count, mean, squares] = moments_[first + place];
      if (!(squares > 0) || std::isnan(data[first + place])) continue;
      const double score = std::clamp((data[first + place] - mean) / std::sqrt(squares / count), -4.0, 4.0);
      features(nodes[place % nodes.size()], own + place / nodes.size()) = static_cast<float>(score);
      sum += score;
      ++varying;
    }
    return static_cast<float>(sum / std::max(varying, 1.0));
  };
  const float column_level = standardise(match.columns, 0, graph.columns, own_column_features);
  const float row_level = standardise(match.rows, 3 * ones_.size(), graph.rows, own_row_features);

  for (std::size_t k = 0; k < ones_.size(); ++k) {
    const int j = match.columns[k];
    if (j == Match::absent || counts_[k] < 0.5) continue;
    const std::span<float> features = graph.columns.row(j).subspan(own_column_features + 3);
    const auto share = static_cast<float>(std::clamp(ones_[k] / counts_[k], 0.0, 1.0));
    features[0] = 1;
    features[1] = 2 * share - 1;
    features[2] = std::log((share + 0.02F) / (1.02F - share));
    features[3] = column_level;
    features[4] = row_level;
  }
}

void Priors::store(Part& part) const {
  layout_.store(part);
  part.tensors["ones"] = narrowed(ones_);
  part.tensors["counts"] = narrowed(counts_);
  std::vector<double> varying;
  for (std::size_t place = 0; place < moments_.size(); ++place)
    if (const auto& [count, mean, squares] = moments_[place]; squares > 0 && std::isfinite(squares))
      varying.insert(varying.end(), {1.0 * place, count, mean, squares});
  part.tensors["moments"] = {{varying.size() / 4, 4}, varying};
}

std::optional<Priors> Priors::load(const Part& part) {
  if (!part.tensors.contains("ones")) return std::nullopt;
  Priors priors(Layout::load(part));
  const std::size_t columns = priors.ones_.size();
  priors.ones_ = finite_values(part, "ones");
  priors.counts_ = finite_values(part, "counts");
  const std::span varying = finite_values(part, "moments");
  require_readable(priors.ones_.size() == columns && priors.counts_.size() == columns &&
                   varying.size() % 4 == 0);
  for (std::size_t k = 0; k < varying.size(); k += 4) {
    require_readable(varying[k] >= 0 && varying[k] < priors.moments_.size() && varying[k + 1] >= 1 &&
                     std::ranges::all_of(varying.subspan(k, 4), [](double x) { return std::abs(x) < 1e38; }));
    priors.moments_[static_cast<std::size_t>(varying[k])] = {static_cast<float>(varying[k + 1]),
                                                             static_cast<float>(varying[k + 2]),
                                                             static_cast<float>(varying[k + 3])};
  }
  return priors;
}

}  // namespace dejamip::diving
