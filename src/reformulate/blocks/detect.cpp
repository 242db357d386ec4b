#include "reformulate/blocks/detect.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>
#include <unordered_map>

#include "model/disjoint_sets.hpp"
#include "reformulate/blocks/arrangement.hpp"
#include "reformulate/blocks/graph_cuts.hpp"
#include "reformulate/blocks/row_classes.hpp"

namespace dejamip::blocks {
namespace {

constexpr std::size_t most_candidates = 6;
/// Of the columns. A larger block is no easier than the model.
constexpr double largest_block = 0.75;
/// Adding rows to a master whose blocks already score this could only weaken its bound.
constexpr double good_score = 0.55;
/// From this many nonzeros on, the graph is cut only if the rows show no good blocks.
constexpr std::size_t large_model = 50'000;
/// Of the score. No candidate that far behind is worth describing.
constexpr double least_share_of_best = 0.6;
/// Cuts in the graph can whiten the matrix a little more than the model's own blocks do, but bound far worse.
constexpr double graph_discount = 0.9;
/// METIS cannot be interrupted, so it is not started with less time than this.
constexpr double graph_seconds_per_nonzero = 2e-6;

/// The rows above the largest jump in length among the longest fifth, if that at least doubles it.
std::vector<bool> dense_rows(const Model& model) {
  std::vector<std::size_t> lengths(model.row_count());
  for (int i = 0; i < model.row_count(); ++i) lengths[i] = model.rows[i].size();
  std::vector<std::size_t> longest(std::min(lengths.size(), 2 + lengths.size() / 5));
  std::ranges::partial_sort_copy(lengths, longest, std::greater{});
  double jump = 2, least = infinity;
  for (std::size_t k = 1; k < longest.size(); ++k)
    if (longest[k] > 0 && longest[k - 1] >= jump * longest[k]) {
      jump = 1.0 * longest[k - 1] / longest[k];
      least = longest[k - 1];
    }
  std::vector<bool> dense(lengths.size());
  for (std::size_t i = 0; i < lengths.size(); ++i) dense[i] = lengths[i] >= least;
  return dense;
}

/// Sets of classes as bits, fewest first: all of up to `most`, and those that hold the longest rows.
std::vector<unsigned> masters_to_try(const Model& model, const RowClasses& classes, int most) {
  const int count = static_cast<int>(classes.names.size());
  std::vector<double> rows(count), nonzeros(count);
  for (int i = 0; i < model.row_count(); ++i) {
    ++rows[classes.class_of_row[i]];
    nonzeros[classes.class_of_row[i]] += model.rows[i].size();
  }
  const auto holds_longest = [&](unsigned set) {
    double shortest_in = infinity, longest_out = 0;
    for (int c = 0; c < count; ++c) {
      const double length = nonzeros[c] / rows[c];
      if ((set >> c & 1) != 0) {
        shortest_in = std::min(shortest_in, length);
      } else {
        longest_out = std::max(longest_out, length);
      }
    }
    return shortest_in > longest_out;
  };
  std::vector<unsigned> sets;
  for (unsigned set = 1; set + 1 < 1U << count; ++set)
    if (std::popcount(set) <= most || holds_longest(set)) sets.push_back(set);
  std::ranges::stable_sort(sets, {}, [](unsigned set) { return std::popcount(set); });
  return sets;
}

class Detective {
 public:
  Detective(const Model& model, const Detection& detection) : model_(model), detection_(detection) {}

  std::vector<Candidate> run() {
    try_master(Detector::components, "components", [](int) { return false; });
    for (const RowClasses& classes : classify_rows(model_)) try_classes(classes);
    const std::vector<bool> dense = dense_rows(model_);
    try_master(Detector::dense_rows, "dense rows", [&](int i) { return dense[i]; });
    const bool content =
        !best_.empty() && best_.front().score >= good_score && model_.rows.nonzeros() > large_model;
    if (!detection_.quick && !content) try_graph(dense);
    const double least = best_.empty() ? 0 : least_share_of_best * best_.front().score;
    std::erase_if(best_, [&](const Candidate& candidate) { return candidate.score < least; });
    return std::move(best_);
  }

 private:
  [[nodiscard]] bool wanted(std::string_view rule) const {
    return (detection_.rule.empty() || detection_.rule == rule) && !detection_.deadline.expired();
  }

  void try_classes(const RowClasses& classes) {
    const int most = !detection_.rule.empty() ? RowClasses::most : detection_.quick ? 2 : 3;
    std::vector<unsigned> good;
    for (const unsigned set : masters_to_try(model_, classes, most)) {
      if (std::ranges::any_of(good, [&](unsigned smaller) { return (set & smaller) == smaller; })) continue;
      std::vector<std::string_view> names;
      for (std::size_t c = 0; c < classes.names.size(); ++c)
        if ((set >> c & 1) != 0) names.emplace_back(classes.names[c]);
      const std::string rule = fmt::format("master by {}: {}", classes.by, fmt::join(names, ", "));
      const auto in_master = [&](int i) { return (set >> classes.class_of_row[i] & 1) != 0; };
      if (try_master(Detector::row_classes, rule, in_master) >= good_score) good.push_back(set);
    }
  }

  /// The other rows fall into their connected components. Returns the score, or zero.
  double try_master(Detector detector, const std::string& rule, const std::predicate<int> auto& in_master) {
    if (!wanted(rule)) return 0;
    std::vector<bool> master(model_.row_count());
    int count = 0;
    for (int i = 0; i < model_.row_count(); ++i) count += master[i] = in_master(i);
    if (count > detection_.most_master_rows) return 0;
    const auto [score, is_new] = scores_.try_emplace(master, 0);
    if (!is_new || holds_together(master)) return score->second;
    Decomposition decomposition;
    decomposition.block_of_row.reserve(master.size());
    for (const bool is_master : master)
      decomposition.block_of_row.push_back(is_master ? Decomposition::master : Decomposition::open);
    return score->second = consider(detector, rule, finished(model_, std::move(decomposition)));
  }

  /// Most masters fail this way, often after a small part of the matrix.
  [[nodiscard]] bool holds_together(const std::vector<bool>& master) const {
    DisjointSets sets(model_.column_count());
    const double most = largest_block * model_.column_count();
    for (int i = 0; i < model_.row_count(); ++i)
      if (!master[i])
        for (const Entry& entry : model_.rows[i])
          if (sets.join(model_.rows[i].front().index, entry.index) > most) return true;
    return false;
  }

  void try_graph(const std::vector<bool>& dense) {
    const bool hurried = detection_.deadline.remaining() < graph_seconds_per_nonzero * model_.rows.nonzeros();
    std::optional<GraphCuts> graph;
    const auto attempt = [&](Detector detector, const std::string& rule, const auto& cut) {
      if (!wanted(rule) || hurried) return;
      if (!graph) graph.emplace(model_, dense);
      consider(detector, rule, cut());
    };
    for (int parts = 2; parts <= GraphCuts::most_parts; parts *= 2) {
      attempt(Detector::staircase, fmt::format("staircase of {}", parts),
              [&] { return graph->staircase(parts); });
      for (const bool cut_rows : {true, false})
        attempt(Detector::partition,
                fmt::format("{} parts, linked by {}", parts, cut_rows ? "rows" : "columns"),
                [&] { return graph->partition(parts, cut_rows); });
    }
  }

  double consider(Detector detector, const std::string& rule, Decomposition decomposition) {
    if (decomposition.blocks < 2) return 0;
    decomposition = tidied(model_, std::move(decomposition));
    const Outline outline(model_, decomposition);
    const double columns = model_.column_count();
    if (std::ranges::max(outline.columns) > largest_block * columns ||
        outline.master_columns + outline.linking_columns > largest_block * columns ||
        outline.master_rows + 2 * outline.linking_columns > detection_.most_master_rows)
      return 0;
    const double score = (detector >= Detector::staircase ? graph_discount : 1) * outline.score();
    if (std::ranges::count(best_, decomposition, &Candidate::decomposition) > 0) return score;
    const auto place = std::ranges::upper_bound(best_, score, std::greater{}, &Candidate::score);
    best_.insert(place, {detector, rule, std::move(decomposition), score});
    if (best_.size() > most_candidates) best_.pop_back();
    return score;
  }

  const Model& model_;
  const Detection& detection_;
  std::unordered_map<std::vector<bool>, double> scores_;  ///< Of the masters that were tried.
  std::vector<Candidate> best_;
};

}  // namespace

std::vector<Candidate> detect(const Model& model, const Detection& detection) {
  return model.is_plain() ? Detective(model, detection).run() : std::vector<Candidate>{};
}

}  // namespace dejamip::blocks
