#include "techniques/diving/diving.hpp"

#include <cmath>

#include "nn/stored.hpp"
#include "policy/reading.hpp"
#include "train/studies.hpp"

namespace dejamip {
namespace diving {
namespace {

constexpr int version = 1;
constexpr int column_features = own_column_features + Priors::column_features;
constexpr int row_features = own_row_features + Priors::row_features;

/// A model with what the family's priors say of it.
class Subject {
 public:
  Subject(const Model& model, std::optional<Priors> priors)
      : model_(model),
        priors_(std::move(priors)),
        match_(priors_ ? match(priors_->layout(), model) : std::nullopt) {}

  void forget(const Targets& own) {
    if (match_) priors_->observe_solutions(*match_, first_bits(own), -1);
  }
  [[nodiscard]] nn::Graph graph(const Relaxation& relaxation) const {
    nn::Graph graph = graph_of(model_, relaxation, Priors::column_features, Priors::row_features);
    if (match_) priors_->describe(model_, *match_, graph);
    return graph;
  }

 private:
  const Model& model_;
  std::optional<Priors> priors_;
  std::optional<Match> match_;
};

}  // namespace

Part Variant::to_part() const {
  return {.name = std::string(diving_technique.name),
          .version = version,
          .fields = {{"style", std::string(style_names[static_cast<int>(style)])}},
          .tensors = {{"uses relaxation", {{}, {1.0 * uses_relaxation}}}, {"work", {{}, {work}}}}};
}

Variant Variant::from_part(const Part& part) {
  require_readable(part.version == version && part.fields.contains("style"));
  const auto* style = std::ranges::find(style_names, part.fields.at("style"));
  require_readable(style != style_names.end());
  return {static_cast<Style>(style - style_names.begin()), number(part, "uses relaxation", 0, 1) > 0,
          number(part, "work", 1e-6, 1e6)};
}

nn::Lesson lesson_for(const Model& model) {
  const int outputs = bits_needed(model) + static_cast<int>(coverages.size());
  return {.shape = shape_for(model, column_features, row_features, outputs),
          .coverages = {coverages.begin(), coverages.end()}};
}

std::vector<float> first_bits(const Targets& targets) {
  std::vector<float> shares(targets.values.rows);
  for (int j = 0; j < shares.size(); ++j) shares[j] = targets.weights(j, 0) > 0 ? targets.values(j, 0) : NAN;
  return shares;
}

void teach(const Model& model, std::span<const Pooled> pool, const Relaxation& relaxation,
           std::optional<Priors> priors, nn::Lesson& lesson) {
  const Targets targets = targets_of(model, pool, lesson.shape.outputs - static_cast<int>(coverages.size()));
  Subject subject(model, std::move(priors));
  subject.forget(targets);
  const auto add = [&](const Relaxation& seen) {
    lesson.examples.push_back(
        {std::make_shared<nn::Graph>(subject.graph(seen)), targets.values, targets.weights});
  };
  add({});
  if (relaxation.known()) add(relaxation);
}

}  // namespace diving

int apply_diving(const Part& part, const Model& model, Plan& plan) {
  using namespace diving;
  const Variant variant = Variant::from_part(part);
  std::optional<nn::Network> network = nn::load(part);
  if (model.integer_count() == 0) return 0;
  Diver& diver = plan.primal.diver = {
      .wants_relaxation = variant.uses_relaxation || !network, .work = variant.work, .meter = plan.meter};
  if (!network) {
    diver.propose = [&model, variant](const Relaxation& relaxation) {
      return relaxation.known() ? decode(model, rounding_logits(model, relaxation), variant.style) : Dive{};
    };
    return 1;
  }
  const nn::Shape shape = network->shape;
  require_readable(shape.column_features == column_features && shape.row_features == row_features &&
                   shape.outputs > coverages.size());
  diver.propose = [&model, variant, weights = std::make_shared<nn::Network>(*std::move(network)),
                   subject =
                       std::make_shared<Subject>(model, Priors::load(part))](const Relaxation& relaxation) {
    return decode(model, nn::predict(*weights, subject->graph(relaxation)), variant.style);
  };
  return 1;
}

}  // namespace dejamip
