#include "predict/outcome.hpp"

#include <fmt/format.h>

#include <ranges>

#include "features/layout.hpp"
#include "io/io.hpp"
#include "policy/reading.hpp"
#include "predict/ridge.hpp"
#include "solve/family.hpp"
#include "solve/technique.hpp"

namespace dejamip::predict {
namespace {

constexpr int version = 1;
constexpr std::size_t enough_examples = 30, most_examples = 200, most_numbers = 10'000'000;
constexpr double least_matched_share = 0.9;
/// Seconds by which a process's start varies from one day to the next, which one training does not see.
constexpr double start_up_spread = 0.004;

struct Example {
  Summary summary;
  Vector data;     ///< As from `data_of`, with zero for what is missing. Empty if the layout does not match.
  Vector optimum;  ///< In the layout's order, or empty.
  bool maximize = false;
  std::optional<double> objective, log_seconds;  ///< The objective is without the constant.
};

Example read_example(const Model& model, const std::optional<Layout>& layout,
                     std::span<const double> optimum = {}) {
  Example example{.summary = summarize(model), .maximize = model.maximize};
  if (!optimum.empty()) example.objective = model.objective(optimum) - model.offset;
  const std::optional<Match> places = layout ? match(*layout, model) : std::nullopt;
  if (!places || matched_share(*places, model) < least_matched_share) return example;
  const std::vector<double> data = data_of(model, *places);
  const Eigen::Map<const Vector> raw(data.data(), std::ssize(data));
  example.data = raw.array().isNaN().select(0, raw);
  example.optimum = Vector::Zero(optimum.empty() ? 0 : std::ssize(places->columns));
  for (int k = 0; k < example.optimum.size(); ++k)
    if (places->columns[k] != Match::absent) example.optimum[k] = optimum[places->columns[k]];
  return example;
}

/// The features are the cost of the mean optimum, the summary and the data. The first is linear in the data,
/// so it is stored as part of their weights.
void store_fit(std::span<const Example> all, std::optional<double> Example::* target, const std::string& name,
               bool with_data, Part& part) {
  std::vector<const Example*> examples;
  for (const Example& example : all)
    if (example.*target) examples.push_back(&example);
  if (examples.size() < fewest_observations) return;
  const Example& first = *examples.front();
  const bool priced = with_data && target == &Example::objective;
  const std::array<Eigen::Index, 3> groups{1, std::ssize(first.summary), with_data ? first.data.size() : 0};
  const Eigen::Index count = std::ssize(examples), columns = priced ? first.optimum.size() : 0;
  Vector total = Vector::Zero(columns), targets(count);
  for (const Example* example : examples) total += example->optimum.head(columns);
  const Vector base_cost = first.data.head(columns);

  Matrix features(groups[0] + groups[1] + groups[2], count);
  for (int e = 0; e < count; ++e) {
    const Example& example = *examples[e];
    targets[e] = *(example.*target);
    // Under constant costs, the mean of the other optima would give its own objective away.
    features(0, e) =
        (example.data.head(columns) - base_cost).dot(total - example.optimum.head(columns)) / (count - 1);
    for (int row = 1; const auto& [key, value] : first.summary)
      features(row++, e) = example.summary.contains(key) ? example.summary.at(key) : 0;
    features.col(e).tail(groups[2]) = example.data.head(groups[2]);
  }
  const Regression fit = regress(features, groups, targets);
  Vector on_data = fit.weights.tail(groups[2]);
  on_data.head(columns) += fit.weights[0] * total / count;
  if (on_data.any()) part.tensors[name + ".data"] = to_tensor(on_data);
  for (int row = 1; const auto& [key, value] : first.summary)
    if (const double weight = fit.weights[row++]; weight != 0)
      part.tensors[fmt::format("{}.summary.{}", name, key)] = {{1}, {weight}};
  part.tensors[name + ".constant"] = {{1}, {fit.constant - fit.weights[0] * base_cost.dot(total) / count}};
  part.tensors[name + ".margin"] = {{1}, {fit.margin}};
}

bool uses_data(const Part& part) {
  return part.tensors.contains("objective.data") || part.tensors.contains("log seconds.data");
}

std::optional<Interval> interval_of(const Example& example, const Part& part, const std::string& name,
                                    double shift) {
  if (!part.tensors.contains(name + ".constant")) return std::nullopt;
  double value = shift + number(part, name + ".constant", -infinity, infinity);
  for (const auto& [key, amount] : example.summary)
    if (const std::string weight = fmt::format("{}.summary.{}", name, key); part.tensors.contains(weight))
      value += amount * number(part, weight, -infinity, infinity);
  if (const std::string key = name + ".data"; part.tensors.contains(key)) {
    const std::vector<double>& weights = finite_values(part, key);
    require_readable(weights.size() == example.data.size());
    value += example.data.dot(Eigen::Map<const Vector>(weights.data(), std::ssize(weights)));
  }
  const double margin = number(part, name + ".margin", 0, infinity);
  return Interval{value, value - margin, value + margin};
}

}  // namespace

std::optional<Part> fit_estimate(std::span<const Observation> observations, const Deadline& deadline) {
  std::optional<Layout> layout;
  std::vector<Example> examples;
  std::size_t numbers = 0;
  for (const auto& [file, optimum, seconds] : observations | std::views::reverse) {
    const bool enough = examples.size() >= enough_examples && deadline.expired();
    if (enough || examples.size() == most_examples || numbers > most_numbers) break;
    if (optimum.empty() && !seconds) continue;
    Model model;
    try {
      model = read_model(file);
    } catch (const InputError&) {
      continue;  // It has gone since it was screened.
    }
    if (!optimum.empty() && optimum.size() != model.column_count()) continue;
    if (!examples.empty() && model.maximize != examples.front().maximize) continue;
    if (examples.empty() && 3 * enough_examples * (model.column_count() + model.row_count()) < most_numbers)
      layout = Layout::of(model);
    Example& example = examples.emplace_back(read_example(model, layout, optimum));
    if (seconds) example.log_seconds = std::log(std::max(*seconds, 1e-4));
    if (example.data.size() == 0) layout.reset();
    numbers += example.data.size();
  }
  Part part{.name = std::string(estimate_part), .version = version};
  store_fit(examples, &Example::objective, "objective", layout.has_value(), part);
  store_fit(examples, &Example::log_seconds, "log seconds", layout.has_value(), part);
  if (part.tensors.empty()) return std::nullopt;
  if (uses_data(part)) layout->store(part);
  part.tensors["maximize"] = {{1}, {examples.front().maximize ? 1.0 : 0.0}};
  part.tensors["examples"] = {{1}, {1.0 * examples.size()}};
  return part;
}

double examples_behind(const Part& part) { return number(part, "examples", 0, infinity); }

Estimate estimate(const Model& model, const Policy& policy) {
  const auto part = std::ranges::find(policy.parts, estimate_part, &Part::name);
  if (part == policy.parts.end())
    throw InputError(
        fmt::format("this policy holds no estimates: `train` adds them once it has solved {} instances",
                    fewest_observations));
  require_readable(part->version == version);
  if (model.maximize != (number(*part, "maximize", 0, 1) == 1))
    throw InputError("no estimate, since the policy's family has the opposite sense of objective");
  const Example example =
      read_example(model, uses_data(*part) ? std::optional(Layout::load(*part)) : std::nullopt);
  if (const auto mismatch = family_mismatch(policy.family, example.summary))
    throw InputError(
        fmt::format("no estimate, since the model is unlike the policy's family: {} in training", *mismatch));
  if (uses_data(*part) && example.data.size() == 0)
    throw InputError("no estimate, since the model's columns are not those of the policy's family");
  Estimate result{interval_of(example, *part, "objective", model.offset),
                  interval_of(example, *part, "log seconds", 0)};
  if (const auto log = result.seconds)
    result.seconds = {std::exp(log->value), std::max(0.0, std::exp(log->low) - start_up_spread),
                      std::exp(log->high) + start_up_spread};
  if (const auto drift = family_drift(policy.family, example.summary))
    result.warnings.push_back(
        fmt::format("the intervals may not hold, since the model has drifted: {} in training", *drift));
  return result;
}

}  // namespace dejamip::predict
