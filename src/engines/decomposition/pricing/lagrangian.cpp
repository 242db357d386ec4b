#include "engines/decomposition/pricing/lagrangian.hpp"

#include <tbb/parallel_for.h>

#include "engines/decomposition/pricing/boxes.hpp"
#include "engines/native/lp/problem.hpp"

namespace dejamip::branch_price {
namespace {

/// A round of fewer operations is over before another thread has woken.
constexpr double least_shared_round = 3e5;
constexpr int most_disjoint_points = 8, most_other_points = 4;

double cost_tolerance(const Formulation& formulation) {
  native::Problem problem;
  native::set_cost_scales(problem, formulation.cost);
  return 3 * problem.cost_tolerance;
}

}  // namespace

Lagrangian::Lagrangian(const Formulation& formulation, const Options& options, const Task& task)
    : formulation_(formulation),
      deadline_(task.limits.deadline),
      costs_(formulation.variables()),
      cost_tolerance_(cost_tolerance(formulation)) {
  for (int g = 0; g < formulation.groups; ++g) {
    std::unique_ptr<Pricer> pricer = make_mip_pricer(formulation, g, task, options.pricing);
    const bool direct = formulation.parts.groups[g].packing && options.pricing == nullptr;
    pricers_.push_back(direct ? make_packing_pricer(formulation, g, deadline_, std::move(pricer))
                              : std::move(pricer));
  }
  if (task.threads > 1 && formulation.groups > 1) threads_.emplace(task.threads);
}

bool Lagrangian::is_quick() const {
  return std::ranges::all_of(pricers_, [](const auto& pricer) { return pricer->is_quick(); });
}

void Lagrangian::confine(const Subproblem& subproblem) {
  subproblem_ = &subproblem;
  for (int g = 0; g < formulation_.groups; ++g)
    if (subproblem.copies_left(g) > 0) operations_ += pricers_[g]->confine(subproblem.domain(g));
}

double Lagrangian::master_terms(std::span<const double> duals, double cost_weight) const {
  const Formulation& f = formulation_;
  double sum = 0;
  for (int i = 0; i < duals.size(); ++i) {
    if (duals[i] == 0 || (i >= f.shared_rows && i < f.rows())) continue;
    const double term =
        duals[i] * (duals[i] > 0 ? subproblem_->sides(i).first : subproblem_->sides(i).second);
    sum += term -
           1e-13 * (std::abs(term) + std::abs(duals[i]));  // Large duals cancel, but their rounding does not.
  }
  const Domain own = subproblem_->domain(f.groups);
  for (int j = 0, v = f.first_variable[f.groups]; v < f.variables(); ++j, ++v) {
    const double cost = cost_weight * f.cost[v] - dot(f.by_variable[v], duals),
                 bound = cost > 0 ? own.lower[j] : own.upper[j];
    if (!std::isinf(bound) || std::abs(cost) > (cost_weight > 0 ? cost_tolerance_ : 1e-9))
      sum += cost * bound;
  }
  for (const auto& [column, count] : subproblem_->taken())
    sum += count * (cost_weight * column->cost - subproblem_->worth(*column, duals));
  return sum;
}

void Lagrangian::set_costs(std::span<const double> duals, double cost_weight) {
  const Formulation& f = formulation_;
  // What is left of terms that cancel is noise, which would make a block with a free column unbounded.
  double largest = 0;
  for (int i = 0; i < f.shared_rows; ++i) largest = std::max(largest, std::abs(duals[i]));
  for (int v = 0; v < f.variables(); ++v) {
    const double cost = cost_weight * f.cost[v] - dot(f.by_variable[v], duals);
    costs_[v] = std::abs(cost) < std::min(cost_tolerance_, 1e-11 * (1 + largest)) ? 0 : cost;
  }
  for (int i = f.rows(); const Decision& row : subproblem_->added_rows()) {
    if (row.kind == Decision::Kind::total) costs_[f.first_variable[row.group] + row.range.column] -= duals[i];
    ++i;
  }
  operations_ += 2.0 * f.variables() + f.by_variable.nonzeros();
}

std::span<const double> Lagrangian::costs_of(int group) const {
  return std::span(costs_).subspan(formulation_.first_variable[group],
                                   formulation_.block(group).column_count());
}

Answer Lagrangian::price(int group, std::span<const double> duals, bool exact) {
  const Formulation& f = formulation_;
  const int copies = subproblem_->copies_left(group);
  if (copies == 0) return {.bound = 0, .exact = true, .method = nullptr};
  const double threshold = duals[f.shared_rows + group];
  const Question question{
      costs_of(group), exact,
      f.parts.groups[group].packing ? std::min<int>(copies, most_disjoint_points) : most_other_points,
      threshold - cost_tolerance_};
  std::vector<Charge> charges;
  for (int i = f.rows(); const Decision& row : subproblem_->added_rows()) {
    if (row.kind == Decision::Kind::count && row.group == group && duals[i] != 0)
      charges.push_back({&row, -duals[i]});
    ++i;
  }
  return charges.empty()
             ? pricers_[group]->price(question)
             : price_with_charges(*pricers_[group], subproblem_->domain(group), question, charges, deadline_);
}

Lagrangian::Value Lagrangian::evaluate(std::span<const double> duals, double cost_weight, bool exact) {
  const int groups = formulation_.groups;
  set_costs(duals, cost_weight);
  Value value{master_terms(duals, cost_weight), std::vector<Answer>(groups), true};
  const auto ask = [&](int g) { value.answers[g] = price(g, duals, exact); };
  if (threads_ && last_round_ >= least_shared_round) {
    threads_->execute([&] { tbb::parallel_for(0, groups, ask); });
    ++calls_["parallel"];
  } else {
    for (int g = 0; g < groups; ++g) ask(g);
  }
  last_round_ = 0;
  bool empty = false;
  for (int g = 0; g < groups; ++g) {
    const Answer& answer = value.answers[g];
    value.bound += subproblem_->copies_left(g) * answer.bound;
    value.exact &= answer.exact;
    empty |= answer.bound == infinity;
    last_round_ += 150 + answer.operations;
    if (answer.method != nullptr) ++calls_[answer.method];
  }
  if (empty) value.bound = infinity;
  operations_ += last_round_;
  return value;
}

/// A copy that leaves the least-cost points raises L by as much as it costs more.
std::vector<Decision> Lagrangian::fixings(std::span<const double> duals, double cutoff) {
  if (!is_quick() ||
      std::ranges::count(subproblem_->added_rows(), Decision::Kind::count, &Decision::kind) > 0)
    return {};
  const Value value = evaluate(duals, 1, false);
  std::vector<Decision> decisions;
  for (int g = 0; g < formulation_.groups && std::isfinite(value.bound); ++g)
    for (const Range& range :
         pricers_[g]->implied_bounds(costs_of(g), value.answers[g].bound + cutoff - value.bound))
      decisions.push_back({Decision::Kind::bound, g, range});
  operations_ += last_round_;
  return decisions;
}

}  // namespace dejamip::branch_price
