#include "cutting/layers/policy.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "cutting/layers/cell.hpp"
#include "cutting/layers/generating.hpp"
#include "reformulate/cuts/network.hpp"

namespace dejamip::cuts {
namespace {

/// What one round leaves for the way back.
struct Round {
  Inequalities inequalities;
  std::vector<int> candidates;  ///< Those that were drawn come first, in order.
  std::vector<double> scores;
  int drawn = 0;
  std::vector<GeneratingProblem> problems;  ///< Of the cuts that it added.
  /// For each earlier cut that was tight, how the basic columns move with its side.
  std::map<int, std::vector<Entry>> sensitivities;
};

class Pass {
 public:
  Pass(const LayerPolicy& policy, Rounds& relaxation, std::mt19937* random)
      : policy_(policy), relaxation_(relaxation), cell_(policy), random_(random) {}

  void forward(bool for_gradient) {
    while (rounds_.size() < policy_.rounds && relaxation_.is_solved() && !relaxation_.deadline().expired()) {
      Round round{{relaxation_.deriver(), relaxation_.lp().solution().x}};
      cell_.read(relaxation_, round.inequalities);
      choose(round);
      std::vector<Multipliers> layer;
      for (const int column : std::span(round.candidates).first(round.drawn))
        if (GeneratingProblem problem(round.inequalities, column, cell_.log_weights(column));
            problem.solution()) {
          layer.push_back(to_advice(relaxation_.model(), round.inequalities, *problem.solution()));
          round.problems.push_back(std::move(problem));
        }
      if (layer.empty()) break;
      if (for_gradient) note_sensitivities(round);
      rounds_.push_back(std::move(round));
      relaxation_.add(std::move(layer));
    }
  }

  /// The last LP is solved.
  std::vector<double> slope(const Model& model) {
    const Deriver base(model);
    Network network(base);
    for (const std::vector<Multipliers>& layer : relaxation_.layers())
      network.forward(network.to_dense(layer, network.cuts()));
    const Relaxation& last = relaxation_.lp().solution();
    for (int k = 0; k < network.cuts(); ++k)
      network.pull(k, last.x, -last.duals[policy_.rows + k], last.duals[policy_.rows + k]);
    std::vector<double> result(policy_.parameters.size());
    for (int r = static_cast<int>(rounds_.size()); r-- > 0;) go_back(r, network, result);
    cell_.finish(result);
    return result;
  }

  /// Each draw is from the softmax of the scores that are left.
  std::vector<double> choice_slope() {
    std::vector<double> result(policy_.parameters.size());
    for (int r = 0; r < rounds_.size(); ++r) {
      const auto& [inequalities, candidates, scores, drawn, problems, sensitivities] = rounds_[r];
      for (int draw = 0; draw < drawn && drawn < candidates.size(); ++draw) {
        const double top = std::ranges::max(std::span(scores).subspan(draw));
        double total = 0;
        for (const double score : std::span(scores).subspan(draw)) total += std::exp(score - top);
        for (int k = draw; k < candidates.size(); ++k)
          cell_.pull_score(r, candidates[k], (k == draw) - std::exp(scores[k] - top) / total, result);
      }
    }
    cell_.finish(result);
    return result;
  }

 private:
  /// Gumbel noise on the scores makes the best few a draw without replacement.
  void choose(Round& round) {
    std::vector<std::tuple<double, double, int>> ranked;
    for (const int column : fractional_columns(relaxation_.model(), relaxation_.lp())) {
      const double score = cell_.score(column);
      if (std::isfinite(score))
        ranked.emplace_back(
            score - (random_ == nullptr ? 0 : std::log(-std::log(0x1p-32 * ((*random_)() + 0.5)))), score,
            column);
    }
    std::ranges::sort(ranked, std::greater{});
    for (const auto& [key, score, column] : ranked) {
      round.candidates.push_back(column);
      round.scores.push_back(score);
    }
    round.drawn = std::min<int>(policy_.cuts, ranked.size());
  }

  void note_sensitivities(Round& round) const {
    for (int j = 0; j < policy_.columns && !rounds_.empty(); ++j)
      if (relaxation_.lp().is_basic(j))
        for (const auto& [i, value] : relaxation_.lp().tableau_row(j))
          if (i >= policy_.rows) round.sensitivities[i - policy_.rows].push_back({j, value});
  }

  /// The weights are (u - v) / (u_0 + v_0).
  static std::vector<double> by_multiplier(const Round& round, int k, const Network& network,
                                           const LayerGradient& gradient) {
    const SplitMultipliers& split = *round.problems[k].solution();
    const double total = split.y[0] + split.y[1];
    std::vector<double> result(split.y.size());
    for (int r = 0; r < round.inequalities.sides; ++r) {
      const auto [input, sign] = network.input_of(round.inequalities.sources[r]);
      const double slope = sign * gradient.weights[input * round.problems.size() + k] / total;
      result[2 + 2 * r] = slope;
      result[3 + 2 * r] = -slope;
      result[1] = result[0] -= slope * split.net(r) / total;
    }
    return result;
  }

  /// A round's problems depend on the earlier cuts as rows, and on the LP's solution, which depends on those
  /// that were tight.
  void go_back(int number, Network& network, std::vector<double>& slope) {
    const Round& round = rounds_[number];
    const Inequalities& inequalities = round.inequalities;
    const LayerGradient gradient = network.backward(number);
    const auto sides = std::span(inequalities.sources).first(inequalities.sides);
    const int first_cut =
        static_cast<int>(std::ranges::lower_bound(sides, side_of(policy_.rows, false)) - sides.begin());
    std::vector<double> by_x(policy_.columns);
    for (int k = 0; k < round.problems.size(); ++k) {
      const int column = round.problems[k].solution()->column;
      const GeneratingProblem::Gradient pulls = round.problems[k].backward(
          inequalities, by_multiplier(round, k, network, gradient), first_cut, inequalities.sides);
      cell_.pull_log_weights(number, column, pulls.log_weights, slope);
      by_x[column] += pulls.fraction;
      for (int r = 0; r < inequalities.size(); ++r)
        for (const auto& [j, value] : inequalities.rows[r]) by_x[j] += pulls.slacks[r] * value;
      for (int r = first_cut; r < inequalities.sides; ++r) {
        const int cut = row_of(sides[r]) - policy_.rows;
        network.pull(cut, {pulls.rows.col(r - first_cut).data(), by_x.size()}, 1, 0);
        network.pull(cut, inequalities.x, pulls.slacks[r], -pulls.slacks[r]);
      }
    }
    for (const auto& [cut, moves] : round.sensitivities)
      network.pull(cut, inequalities.x, -dot(moves, by_x), dot(moves, by_x));
  }

  const LayerPolicy& policy_;
  Rounds& relaxation_;
  Cell cell_;
  std::mt19937* random_;
  std::vector<Round> rounds_;
};

}  // namespace

std::size_t LayerPolicy::parameter_count() const { return Cell::parameter_count(rows, columns); }

LayerPolicy LayerPolicy::untrained(const Model& model, int rounds, int cuts, unsigned seed) {
  LayerPolicy policy{rounds, cuts, model.row_count(), model.column_count()};
  std::mt19937 random(seed);
  policy.parameters.resize(policy.parameter_count());
  for (double& parameter : policy.parameters) parameter = 0.3 * (0x1p-32 * random() - 0.5);
  return policy;
}

void LayerPolicy::cut(Rounds& relaxation) const { Pass(*this, relaxation, nullptr).forward(false); }

std::optional<LayerTrial> try_layers(const LayerPolicy& policy, const Model& model, std::mt19937* random) {
  Rounds relaxation(model, {});
  if (!relaxation.is_solved()) return std::nullopt;
  const double first_bound = relaxation.lp().objective();
  Pass pass(policy, relaxation, random);
  pass.forward(true);
  if (!relaxation.is_solved()) return std::nullopt;
  return LayerTrial{first_bound, relaxation.lp().objective(), pass.slope(model), pass.choice_slope()};
}

}  // namespace dejamip::cuts
