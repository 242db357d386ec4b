#include "techniques/branching/samples.hpp"

#include <algorithm>
#include <cmath>

#include "techniques/branching/form.hpp"

namespace dejamip::branching {
namespace {

constexpr const char* tape_name = "tape";
/// Stands for infinity, which would double the size of a note.
constexpr double huge = 1e30;

float narrow(double value) { return static_cast<float>(std::clamp(value, -huge, huge)); }

/// Lays numbers end to end, or takes them back in the same order.
template <bool Reads>
class Tape {
 public:
  using Numbers = std::conditional_t<Reads, const std::vector<double>, std::vector<double>>;
  template <class T>
  using Item = std::conditional_t<Reads, T&, const T&>;

  explicit Tape(Numbers& numbers) : numbers_(numbers) {}

  void operator()(auto&... items) { (pass(items), ...); }

 private:
  void pass(auto& number)
    requires std::is_arithmetic_v<std::remove_reference_t<decltype(number)>>
  {
    if constexpr (Reads) {
      number = numbers_.at(next_++);
    } else {
      numbers_.push_back(number);
    }
  }
  void pass(std::ranges::range auto& list) {
    std::size_t size = list.size();
    pass(size);
    if constexpr (Reads) list.resize(size);
    for (auto& item : list) pass(item);
  }
  void pass(Item<std::shared_ptr<nn::Graph>> graph) {
    bool present = graph != nullptr;
    pass(present);
    if (!present) return;
    if constexpr (Reads) graph = std::make_shared<nn::Graph>();
    (*this)(graph->columns, graph->rows, graph->by_row);
    if constexpr (Reads) graph->by_column = graph->by_row.transposed(graph->columns.rows);
  }
  void pass(Item<std::optional<nn::ParentLp>> lp) {
    bool present = lp.has_value();
    pass(present);
    if (!present) return;
    if constexpr (Reads) lp.emplace();
    (*this)(lp->rows, lp->price, lp->lower, lp->upper, lp->candidates, lp->fractions);
  }
  void pass(Item<nn::Matrix> matrix) { (*this)(matrix.rows, matrix.columns, matrix.values); }
  void pass(Item<nn::Edges> edges) { (*this)(edges.start, edges.target, edges.value); }
  void pass(Item<Sample> sample) {
    (*this)(sample.features, sample.root_columns, sample.scores, sample.balances, sample.ups, sample.graph,
            sample.graph_columns, sample.parent, sample.tried, sample.room, sample.expert_seconds);
  }
  void pass(Item<Tree> tree) { (*this)(tree.root, tree.samples); }

  Numbers& numbers_;
  std::size_t next_ = 0;
};

}  // namespace

/// A score is the product of the two gains. With no cutoff, a pruned child counts as twice the largest gain.
void Sample::set_scores(std::vector<BothWays<double>> gains) {
  double largest = 0, best = 0;
  for (const BothWays<double>& pair : gains)
    for (const double gain : pair) largest = std::max(largest, gain < room ? gain : 0);
  const double most = room < narrow(infinity) ? room : largest > 0 ? 2 * largest : 1;
  const double least = 1e-4 * (largest > 0 ? largest : most);
  for (BothWays<double>& pair : gains) {
    for (double& gain : pair) gain = std::min(gain, most) + least;
    best = std::max(best, pair[0] * pair[1]);
  }
  if (!(best > 0 && best < infinity)) return;
  scores = balances = std::vector(features.rows, unknown);
  for (int k = 0; k < tried.size(); ++k) {
    const auto [down, up] = gains.at(k);
    scores[tried[k]] = static_cast<float>(down * up / best);
    balances[tried[k]] = static_cast<float>(down / (down + up));
  }
}

std::size_t Sample::bulk() const {
  return (graph ? nn::bulk_of(*graph) : 0) +
         (parent ? 2 * parent->rows.value.size() + 4 * parent->price.size() : 0);
}

Part to_part(std::span<const Tree> trees) {
  Part note{.name = std::string(part_name)};
  Tensor& tape = note.tensors[tape_name];
  Tape<false>{tape.values}(trees);
  tape.shape = {tape.values.size()};
  return note;
}

std::vector<Tree> trees_of(const Part& note) {
  std::vector<Tree> trees;
  Tape<true>{note.tensors.at(tape_name).values}(trees);
  return trees;
}

nn::ParentLp parent_of(const NodeLp& lp, std::span<const int> candidates) {
  const Model& model = lp.model;
  const auto& [x, reduced_costs, duals] = lp.relaxation;
  nn::ParentLp parent;
  const auto add = [&](double price, double lower, double value, double upper) {
    parent.price.push_back(narrow(price));
    parent.lower.push_back(narrow(std::min(0.0, lower - value)));
    parent.upper.push_back(narrow(std::max(0.0, upper - value)));
  };
  for (int i = 0; i < model.row_count(); ++i) {
    add(duals[i], model.row_lower[i], dot(model.rows[i], x), model.row_upper[i]);
    for (const auto& [j, value] : model.rows[i]) {
      parent.rows.target.push_back(j);
      parent.rows.value.push_back(narrow(value));
    }
    parent.rows.start.push_back(static_cast<int>(parent.rows.target.size()));
  }
  for (int j = 0; j < model.column_count(); ++j) add(reduced_costs[j], model.lower[j], x[j], model.upper[j]);
  for (const int k : candidates) {
    const int j = parent.candidates.emplace_back(lp.candidates[k]);
    parent.fractions.push_back(narrow(x[j] - std::floor(x[j])));
  }
  return parent;
}

}  // namespace dejamip::branching
