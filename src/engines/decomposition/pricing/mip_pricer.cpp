#include <array>

#include "engines/decomposition/pricing/pricer.hpp"
#include "engines/native/lp/problem.hpp"
#include "engines/rays.hpp"
#include "model/cost_scale.hpp"

namespace dejamip::branch_price {
namespace {

constexpr int most_native_rows = 1'500;
constexpr std::int64_t short_search_nodes = 200;
/// What a run of SCIP or HiGHS is booked as, since they count no operations.
constexpr double peer_operations = 2e6, peer_operations_per_nonzero = 2e3, peer_operations_per_node = 5e5;

class MipPricer final : public Pricer {
 public:
  MipPricer(const Formulation& formulation, int group, const Task& task, const Engine* engine)
      : block_(formulation.block(group)), group_(group), task_(task), engine_(engine) {}

  double confine(const Domain& domain) override {
    if (model_.column_count() == 0 || !std::ranges::equal(domain.pairs, pairs_)) {
      model_ = block_;
      pairs_.assign(domain.pairs.begin(), domain.pairs.end());
      for (const auto& [first, second, together] : pairs_)
        model_.add_row(together ? 0 : -infinity,
                       std::array<Entry, 2>{{{first, 1}, {second, together ? -1.0 : 1}}}, together ? 0 : 1);
    }
    std::ranges::copy(domain.lower, model_.lower.begin());
    std::ranges::copy(domain.upper, model_.upper.begin());
    return model_.column_count();
  }

  Answer price(const Question& question) override {
    const double scale = cost_scale(question.cost);
    for (int j = 0; j < model_.column_count(); ++j) model_.cost[j] = scale * question.cost[j];

    Incumbents found(model_, question.wanted);
    for (const Incumbents::Solution& earlier : last_) found.offer(earlier.x);
    const double to_beat = found.objective();
    Answer answer;
    Outcome outcome = run(chosen_engine(), found, question.exact, answer);
    if (outcome.stop == Stop::gave_up && question.exact) outcome = run(scip_engine(), found, true, answer);
    if (outcome.stop == Stop::unbounded_or_empty) {
      if (const auto ray = improving_ray(model_, task_.limits.deadline))
        answer.patterns.push_back(pattern_of(*ray, true));
      answer.exact = true;
      return answer;
    }
    answer.bound = outcome.bound / scale;
    answer.exact = outcome.stop == Stop::finished || (question.exact && outcome.stop != Stop::limit);
    if (question.exact && !answer.exact) long_search_nodes_ = 4 * std::min(long_search_nodes_, unlimited / 4);
    if (found.objective() < infinity) last_ = found.all();
    for (const Incumbents::Solution& solution : found.all())
      if (answer.patterns.empty() || solution.objective < std::min(to_beat, scale * question.interesting))
        answer.patterns.push_back(pattern_of(solution.x, false));
    return answer;
  }

 private:
  /// HiGHS's presolve can hide a ray.
  [[nodiscard]] const Engine& chosen_engine() const {
    const Engine* engine = engine_;
    if (engine == nullptr)
      engine = model_.row_count() <= most_native_rows                ? &native_engine()
               : 2 * model_.integer_count() <= model_.column_count() ? &highs_engine()
                                                                     : &scip_engine();
    return engine == &highs_engine() && tempts_to_infinity(model_) ? scip_engine() : *engine;
  }

  Outcome run(const Engine& engine, Incumbents& found, bool exact, Answer& answer) const {
    static const Settings lean{
        {"presolve", "off"}, {"cuts", "off"}, {"reliability", "1"}, {"heuristics", "off"}};
    const bool is_native = &engine == &native_engine();
    const Outcome outcome = engine.run({.model = model_,
                                        .incumbents = found,
                                        .limits = {.deadline = task_.limits.deadline,
                                                   .gap = {.relative = 1e-10},
                                                   .nodes = exact ? long_search_nodes_ : short_search_nodes,
                                                   .memory_bytes = task_.limits.memory_bytes},
                                        .settings = is_native ? lean : Settings{},
                                        .seed = task_.seed});
    answer.method = engine.name.data();
    answer.operations += is_native ? 2e4 + outcome.work * native::operations_per_work
                                   : peer_operations + peer_operations_per_nonzero * model_.rows.nonzeros() +
                                         peer_operations_per_node * outcome.nodes;
    return outcome;
  }

  [[nodiscard]] Pattern pattern_of(std::span<const double> x, bool is_ray) const {
    Pattern pattern{group_, is_ray};
    for (int j = 0; j < x.size(); ++j)
      if (std::abs(x[j]) > 1e-10) pattern.values.push_back({j, x[j]});
    return pattern;
  }

  const Model& block_;
  int group_;
  const Task& task_;
  const Engine* engine_;
  std::int64_t long_search_nodes_ = 100 * short_search_nodes;
  Model model_;
  std::vector<Pair> pairs_;
  std::vector<Incumbents::Solution> last_;  ///< Good starts, since the duals move little.
};

}  // namespace

std::unique_ptr<Pricer> make_mip_pricer(const Formulation& formulation, int group, const Task& task,
                                        const Engine* engine) {
  return std::make_unique<MipPricer>(formulation, group, task, engine);
}

}  // namespace dejamip::branch_price
