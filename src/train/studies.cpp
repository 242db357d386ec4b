#include "train/studies.hpp"

#include <algorithm>
#include <ranges>

#include "nn/fitter.hpp"
#include "nn/stored.hpp"
#include "train/readings.hpp"

namespace dejamip {
namespace {

/// Of the budget, for one fit.
constexpr double fitting_share = 0.02;
constexpr double fewest_steps = 60, most_passes = 60;
constexpr double most_values = 6e7, nonzeros_read_per_second = 4e6;

}  // namespace

nn::Shape shape_for(const Model& model, int column_features, int row_features, int outputs) {
  const int nodes = model.column_count() + model.row_count();
  return {column_features, row_features, outputs, nodes > 10'000 ? 16 : 32, nodes > 30'000 ? 1 : 2};
}

bool is_full(const nn::Lesson& lesson) {
  double values = 0;
  for (const nn::Example& example : lesson.examples) values += nn::bulk_of(*example.graph);
  return values > most_values;
}

Part fit_network(nn::Lesson lesson, double seconds, const Deadline& interrupt) {
  Part part;
  std::erase_if(lesson.examples, [](const nn::Example& example) {
    return std::ranges::none_of(example.weights.values, [](float weight) { return weight > 0; });
  });
  double step = 0;
  for (const nn::Example& example : lesson.examples)
    step += nn::step_seconds(lesson.shape, example) / lesson.examples.size();
  if (lesson.examples.empty() || fewest_steps * step > 1 + 4 * seconds) {
    if (lesson.start) nn::store(*lesson.start, part);
    return part;
  }
  const double steps = std::min(seconds / step, most_passes * lesson.examples.size());
  lesson.steps = static_cast<int>(std::max(fewest_steps, lesson.start ? steps / 2 : steps));
  nn::store(nn::fit(lesson, interrupt), part);
  return part;
}

Study network_study(nn::Lesson lesson, std::function<Teacher(Examples)> teacher_of,
                    const Evidence& evidence) {
  const double seconds = fitting_share * evidence.options.budget;
  lesson.seed = evidence.options.conditions.seed;
  const auto fit = [=, teacher_of = std::move(teacher_of), interrupt = evidence.options.interrupt](
                       Examples examples, const Part& earlier) {
    const Teacher teacher = teacher_of(examples);
    nn::Lesson filled = lesson;
    if (std::optional<nn::Network> start = nn::load(earlier)) filled.start = std::move(start);
    double nonzeros = 0;
    for (const Instance* example : examples | std::views::reverse) {
      if (is_full(filled) || nonzeros > nonzeros_read_per_second * seconds || interrupt.stopped()) break;
      const std::optional<Model> model = example->pool.empty() ? std::nullopt : model_of(*example);
      if (!model) continue;
      teacher(*example, *model, filled);
      nonzeros += model->rows.nonzeros();
    }
    return fit_network(std::move(filled), seconds, interrupt);
  };
  return {"network", 1 + 1.5 * seconds, fit};
}

}  // namespace dejamip
