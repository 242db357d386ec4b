#include "predict/decider.hpp"

#include <tbb/parallel_for.h>

#include <numeric>

#include "model/cost_scale.hpp"
#include "policy/hash.hpp"
#include "solve/minimisation.hpp"
#include "solve/solve.hpp"

namespace dejamip::predict {
namespace {

constexpr double gap = 1e-6;
constexpr std::size_t largest_pool = 200'000;  // Nonzeros.
constexpr int patience_with_lp = 20;
/// A search that is longer than this deserves presolve, cuts and the choice of an engine.
constexpr double short_search_work = 0.02;
constexpr double least_solved_share = 0.03;

double value_of(std::span<const double> cost, std::span<const double> x) {
  return std::inner_product(x.begin(), x.end(), cost.begin(), 0.0);
}

}  // namespace

Decider::Decider(const Model& model, std::vector<int> columns, int threads, Deadline interrupt)
    : model_(model), columns_(std::move(columns)), interrupt_(std::move(interrupt)), solvers_(threads) {
  std::vector<std::string> warnings;
  for (Solver& solver : solvers_) solver.minimisation = minimisation_of(model, warnings);
}

Matrix Decider::decide(const Matrix& costs) {
  Matrix points(model_.column_count(), costs.cols());
  const Eigen::Index batch = 32 * std::ssize(solvers_);  // The pool grows between batches.
  for (Eigen::Index first = 0; first < costs.cols(); first += batch) {
    const Eigen::Index count = std::min(batch, costs.cols() - first);
    points.middleCols(first, count) = decide_share(costs.middleCols(first, count), 1);
  }
  return points;
}

Matrix Decider::decide_roughly(const Matrix& costs) {
  return decide_share(costs, pool_.size() == 0 ? 1 : std::clamp(2 * miss_rate_, least_solved_share, 1.0));
}

Matrix Decider::decide_share(const Matrix& costs, double share) {
  if (interrupt_.stopped()) throw Stopped();
  const int count = costs.cols(), threads = solvers_.size();
  std::vector<char> solved(count), missed(count);
  for (char& is_solved : solved) {
    is_solved = (credit_ += share) >= 1 ? 1 : 0;
    credit_ -= is_solved;
  }
  Matrix points(model_.column_count(), count);
  const double sign = model_.maximize ? -1 : 1;
  tbb::parallel_for(0, threads, [&](int t) {
    std::vector<double>& cost = solvers_[t].minimisation.cost;
    for (int k = count * std::int64_t{t} / threads; k < count * std::int64_t{t + 1} / threads; ++k) {
      for (int j = 0; j < cost.size(); ++j) cost[j] = sign * model_.cost[j];
      for (int c = 0; c < columns_.size(); ++c) cost[columns_[c]] = sign * costs(c, k);
      Eigen::Map<Vector>(cost.data(), std::ssize(cost)) *= cost_scale(cost);
      std::vector<double> x = best_pooled(cost);
      if (solved[k] != 0) {
        const double pooled = x.empty() ? infinity : value_of(cost, x);
        x = optimum(solvers_[t], x);
        const double value = value_of(cost, x);
        missed[k] = value + gap * (1 + std::abs(value)) < pooled ? 1 : 0;
      }
      std::ranges::copy(x, points.col(k).begin());
    }
  });
  for (int k = 0; k < count; ++k) {
    if (solved[k] == 0) continue;
    ++solves_;
    miss_rate_ += 0.02 * (missed[k] - miss_rate_);
    if (missed[k] != 0) remember({points.col(k).data(), model_.cost.size()});
  }
  return points;
}

std::vector<double> Decider::best_pooled(std::span<const double> cost) const {
  if (pool_.size() == 0) return {};
  std::pair best{infinity, 0};
  for (int p = 0; p < pool_.size(); ++p) best = std::min(best, {dot(pool_[p], cost), p});
  std::vector<double> x(cost.size());
  for (const auto& [column, value] : pool_[best.second]) x[column] = value;
  return x;
}

std::vector<double> Decider::optimum(Solver& solver, const std::vector<double>& start) const {
  const Model& model = solver.minimisation;
  Incumbents found(model);
  if (!start.empty()) found.offer(start);
  if (solver.fractional_in_a_row < patience_with_lp && WarmLp::suits(model) &&
      solver.lp.solve(model, interrupt_) == WarmLp::End::optimal) {
    found.offer(solver.lp.solution().x);
    if (const double bound = solver.lp.objective(); found.objective() <= bound + gap * std::abs(bound)) {
      solver.fractional_in_a_row = 0;
      return found.best()->x;
    }
  }
  ++solver.fractional_in_a_row;
  static const Settings lean{
      {"presolve", "off"}, {"cuts", "off"}, {"reliability", "1"}, {"heuristics", "off"}};
  if (native_engine().supports(model)) {
    const Limits limits{.deadline = interrupt_, .gap = {.relative = gap}, .work = short_search_work};
    const Outcome outcome = native_engine().run({model, found, limits, lean});
    if (outcome.stop == Stop::finished && found.objective() < infinity) return found.best()->x;
  }
  SolveOptions options{.deadline = interrupt_, .gap = gap};
  if (const auto best = found.best()) options.starts = {best->x};
  Result result = solve(model, options).result;
  if (result.status == Status::optimal) return std::move(result.solutions.front());
  if (interrupt_.stopped()) throw Stopped();
  if (result.status == Status::infeasible) throw InputError("the model is infeasible");
  if (result.status == Status::unbounded)
    throw InputError("the model is unbounded under some costs: bound every variable whose cost is predicted");
  throw std::runtime_error("a solve ended with " + std::string(to_string(result.status)));
}

void Decider::remember(std::span<const double> x) {
  if (pool_.nonzeros() > largest_pool ||
      !pooled_hashes_.insert(hash_of(std::vector(x.begin(), x.end()))).second)
    return;
  std::vector<Entry> entries;
  for (int j = 0; j < x.size(); ++j)
    if (x[j] != 0) entries.push_back({j, x[j]});
  pool_.append(entries);
}

Vector Decider::objectives(const Matrix& costs, const Matrix& points) const {
  Vector fixed = Eigen::Map<const Vector>(model_.cost.data(), model_.column_count());
  fixed(columns_).setZero();
  const Vector varying = costs.cwiseProduct(points(columns_, Eigen::indexing::all)).colwise().sum();
  return (varying + points.transpose() * fixed).array() + model_.offset;
}

}  // namespace dejamip::predict
