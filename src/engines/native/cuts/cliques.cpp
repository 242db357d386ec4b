#include <array>
#include <iterator>

#include "engines/native/cuts/searches.hpp"

namespace dejamip::native::cuts {
namespace {

constexpr int steps_per_start = 30;

double truth(const Point& point, int literal) {
  return literal % 2 == 0 ? point[literal / 2].value : 1 - point[literal / 2].value;
}

/// Offers the cut that at most one of the literals is true.
void offer_clique(Search& search, std::span<const int> literals, SparseSum& left) {
  left.clear();
  double upper = 1;
  for (const int literal : literals) {
    left.add(literal / 2, literal % 2 == 0 ? 1 : -1);
    upper -= literal % 2;
  }
  search.pool.offer(left, upper);
}

/// A truncated branch and bound for cliques of weight above one. Vertices are numbered by falling weight.
class CliqueFinder {
 public:
  CliqueFinder(Point& point, const Implications& implications) : point_(point) {
    for (int literal = 0; literal < 2 * point.columns; ++literal)
      if (point[literal / 2].binary() && is_fractional(point[literal / 2].value))
        vertices_.push_back({literal, truth(point, literal)});
    std::ranges::stable_sort(vertices_, std::greater(), &Entry::value);
    std::vector<int> vertex_of(2 * point.columns, -1);
    for (int v = 0; v < size(); ++v) vertex_of[vertices_[v].index] = v;
    neighbours_.resize(size());
    for (int v = 0; v < size(); ++v) {
      point.operations += implications.conflicts(vertices_[v].index).size();
      for (const int literal : implications.conflicts(vertices_[v].index))
        if (vertex_of[literal] >= 0) neighbours_[v].push_back(vertex_of[literal]);
      std::ranges::sort(neighbours_[v]);
    }
  }

  [[nodiscard]] int size() const { return static_cast<int>(vertices_.size()); }
  [[nodiscard]] int literal(int vertex) const { return vertices_[vertex].index; }

  /// The literals of the heaviest violated clique found through `vertex`, or none.
  const std::vector<int>& through(int vertex) {
    best_.clear();
    best_weight_ = 1 + 1000 * tolerance;
    steps_ = 0;
    path_.assign(1, literal(vertex));
    candidates_ = neighbours_[vertex];
    grow(0, vertices_[vertex].value);
    return best_;
  }

 private:
  /// The candidates from `first` on are adjacent to all of the path; deeper levels stack theirs behind them.
  void grow(std::size_t first, double weight) {
    if (weight > best_weight_) {
      best_weight_ = weight;
      best_ = path_;
    }
    const std::size_t end = candidates_.size();
    double remaining = 0;
    for (std::size_t k = first; k < end; ++k) remaining += vertices_[candidates_[k]].value;
    for (std::size_t k = first; k < end && weight + remaining > best_weight_; ++k) {
      if (k > first && ++steps_ > steps_per_start) return;
      const int vertex = candidates_[k];
      common_.clear();
      std::ranges::set_intersection(std::span(candidates_).subspan(k + 1), neighbours_[vertex],
                                    std::back_inserter(common_));
      point_.operations += end - k + neighbours_[vertex].size();
      candidates_.insert(candidates_.end(), common_.begin(), common_.end());
      path_.push_back(literal(vertex));
      grow(end, weight + vertices_[vertex].value);
      path_.pop_back();
      candidates_.resize(end);
      remaining -= vertices_[vertex].value;
    }
  }

  Point& point_;
  std::vector<Entry> vertices_;
  std::vector<std::vector<int>> neighbours_;
  std::vector<int> path_, best_, candidates_, common_;
  double best_weight_ = 0;
  int steps_ = 0;
};

/// Adds literals that conflict with all members, which costs no violation and strengthens the cut.
void extend(Search& search, Implications& implications, std::vector<int>& clique) {
  const auto first = implications.conflicts(clique[0]);
  std::vector<int> candidates(first.begin(), first.end()), common;
  for (std::size_t k = 1; !candidates.empty() && clique.size() < search.pool.longest_cut(); ++k) {
    if (k == clique.size()) {
      clique.push_back(candidates[search.random() % candidates.size()]);
      const double before = implications.operations();
      if (!search.spent()) implications.probe(clique[k] / 2);
      search.stop -= implications.operations() - before;
    }
    common.clear();
    std::ranges::set_intersection(candidates, implications.conflicts(clique[k]), std::back_inserter(common));
    search.point.operations += candidates.size() + implications.conflicts(clique[k]).size();
    candidates.swap(common);
  }
}

}  // namespace

void search_cliques(Search& search, Implications& implications) {
  CliqueFinder finder(search.point, implications);
  SparseSum left;
  left.grow_to(search.point.columns);
  std::vector<std::uint8_t> covered(2 * search.point.columns);
  std::vector<int> clique;
  const std::size_t offset = search.random();
  for (int k = 0; k < finder.size() && !search.spent(); ++k) {
    const int vertex = static_cast<int>((offset + k) % finder.size());
    if (covered[finder.literal(vertex)]) continue;
    clique = finder.through(vertex);
    if (clique.empty()) continue;
    for (const int literal : clique) covered[literal] = 1;
    extend(search, implications, clique);
    offer_clique(search, clique, left);
  }
}

void search_implied_bounds(Search& search, const Implications& implications) {
  const Point& point = search.point;
  SparseSum left;
  left.grow_to(point.columns);
  const auto offer = [&](const VariableBound& bound) {
    const double sign = bound.upper ? 1 : -1;
    const double excess =
        point[bound.column].value - bound.constant - bound.slope * point[bound.control].value;
    if (sign * excess < 100 * tolerance) return;
    left.clear();
    left.add(bound.column, sign);
    left.add(bound.control, -sign * bound.slope);
    search.pool.offer(left, sign * bound.constant);
  };
  for (const VariableBound& bound : implications.variable_bounds()) offer(bound);
  for (int j = 0; j < point.columns; ++j) {
    offer({j, j, point[j].upper, 0, true});
    offer({j, j, point[j].lower, 0, false});
    if (!point[j].binary() || !is_fractional(point[j].value)) continue;
    for (const int literal : {2 * j, 2 * j + 1}) {
      search.point.operations += implications.conflicts(literal).size();
      for (const int other : implications.conflicts(literal))
        if (truth(point, other) > 1 - 100 * tolerance)  // Cliques cover the fractional ones.
          offer_clique(search, std::array{literal, other}, left);
    }
  }
}

}  // namespace dejamip::native::cuts
