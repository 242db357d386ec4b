// Half the sum of some integer rows rounds to a violated cut if its right side is odd, and the slacks of the
// rows and the distances of its odd columns from their bounds add up to less than one (Caprara and Fischetti
// 1996). Such sums are sought by elimination modulo two, and as shortest odd cycles.
#include <bit>

#include "engines/native/cuts/searches.hpp"

namespace dejamip::native::cuts {
namespace {

constexpr double greatest_weight = 0.98;
constexpr int most_eliminated_rows = 1000;
constexpr int most_columns_in_edge = 5;

/// The integer rows modulo two, with every variable measured from its nearest bound.
struct ParitySystem {
  struct Row {
    int index;
    double slack;
    bool odd;
  };
  std::vector<Row> rows;        ///< By rising slack.
  SparseMatrix odd_columns;     ///< Of each row, as places in `weights`, with their weights.
  std::vector<double> weights;  ///< The distances from their bounds of the columns that have any, falling.
};

bool is_odd(double integer) { return std::rint(integer / 2) != integer / 2; }

ParitySystem reduce_modulo_two(Search& search) {
  const Point& point = search.point;
  ParitySystem system;
  std::vector<Entry> entries;
  for (int j = 0; j < point.columns; ++j)
    if (const double weight = std::abs(point[j].value - point[j].nearest_bound());
        point[j].integer && weight > tolerance)
      entries.push_back({j, weight});
  std::ranges::stable_sort(entries, std::greater(), &Entry::value);
  std::vector<int> place(point.columns, -1);
  for (const auto& [j, weight] : entries) {
    place[j] = static_cast<int>(system.weights.size());
    system.weights.push_back(weight);
  }

  std::vector<Entry> order;
  for (int i = 0; i < point.model->row_count(); ++i) {
    const std::size_t length = point.model->rows[i].size();
    if (point.row(i).integer && point.row(i).distance() < greatest_weight &&
        length <= search.pool.longest_cut())
      order.push_back(
          {i, point.row(i).distance() + 1e-7 * static_cast<double>(length + search.random() % 4)});
  }
  std::ranges::stable_sort(order, {}, &Entry::value);
  for (const Entry& ranked : order) {
    const int i = ranked.index;
    bool odd = is_odd(point.row(i).nearest_bound());
    entries.clear();
    for (const auto& [j, value] : point.model->rows[i]) {
      if (!is_odd(value)) continue;
      odd ^= is_odd(point[j].nearest_bound());
      if (place[j] >= 0) entries.push_back({place[j], system.weights[place[j]]});
    }
    search.point.operations += point.model->rows[i].size();
    if (entries.empty() && !odd) continue;
    system.rows.push_back({i, point.row(i).distance(), odd});
    system.odd_columns.append(entries);
  }
  return system;
}

void add_half(Search& search, const ParitySystem::Row& row) {
  search.aggregation.add_row(row.index, search.point.row(row.index).nearer_upper() ? 0.5 : -0.5);
}

/// Calls `visit` with the place of each set bit, while it returns true.
void for_each_bit(std::span<const std::uint64_t> words, auto&& visit) {
  for (int w = 0; w < words.size(); ++w)
    for (std::uint64_t bits = words[w]; bits != 0; bits &= bits - 1)
      if (!visit(64 * w + std::countr_zero(bits))) return;
}

/// Gaussian elimination of the heaviest columns by the tightest rows.
void eliminate(Search& search, const ParitySystem& system) {
  const int count = std::min(static_cast<int>(system.rows.size()), most_eliminated_rows);
  // A sum holds a bit for each odd column, then a bit for each of its rows, then a word for its parity.
  const std::size_t column_words = system.weights.size() / 64 + 1, width = column_words + count / 64 + 2;
  std::vector<std::uint64_t> sums(count * width);
  const auto sum = [&](int k) { return std::span(sums).subspan(k * width, width); };
  std::vector<int> pivot_of(system.weights.size(), -1);

  const auto check = [&](int k) {
    if (sum(k).back() == 0) return false;
    const auto members = sum(k).subspan(column_words, width - column_words - 1);
    double weight = 0;
    std::size_t length = 0;
    for_each_bit(sum(k).first(column_words),
                 [&](int c) { return (weight += system.weights[c]) < greatest_weight; });
    if (weight >= greatest_weight) return false;
    for_each_bit(members, [&](int r) {
      length += search.point.model->rows[system.rows[r].index].size();
      return (weight += system.rows[r].slack) < greatest_weight;
    });
    if (weight >= greatest_weight || length > 4 * search.pool.longest_cut()) return false;
    search.aggregation.clear();
    for_each_bit(members, [&](int r) {
      add_half(search, system.rows[r]);
      return true;
    });
    return search.aggregation.derive(1, {.plain_rounding = true});
  };

  for (int k = 0; k < count && !search.spent(); ++k) {
    const auto bits = sum(k);
    for (const Entry& entry : system.odd_columns[k]) bits[entry.index / 64] |= 1ULL << entry.index % 64;
    bits[column_words + k / 64] |= 1ULL << k % 64;
    bits.back() = system.rows[k].odd;
    while (true) {
      const bool found = check(k);
      int heaviest = -1;
      for_each_bit(bits.first(column_words), [&](int c) {
        heaviest = c;
        return false;
      });
      if (heaviest < 0) break;
      if (pivot_of[heaviest] < 0) pivot_of[heaviest] = k;
      if (found || pivot_of[heaviest] == k) break;
      std::ranges::transform(bits, sum(pivot_of[heaviest]), bits.begin(), std::bit_xor());
      search.point.operations += 0.5 * width + 4;
    }
  }
}

/// A row joins any two of its odd columns, at the cost of its slack and its other odd columns.
class CycleFinder {
 public:
  CycleFinder(Search& search, const ParitySystem& system)
      : search_(search),
        system_(system),
        rows_of_column_(system.odd_columns.transposed(static_cast<int>(system.weights.size()))),
        labels_(2 * system.weights.size()),
        uses_(system.weights.size()) {
    for (int r = 0; r < system.rows.size(); ++r) {
      total_.push_back(system.rows[r].slack);
      for (const Entry& entry : system.odd_columns[r]) total_.back() += entry.value;
    }
  }

  void run() {
    const std::size_t offset = search_.random();
    for (std::size_t k = 0; k < uses_.size() && !search_.spent(); ++k)
      if (const int column = static_cast<int>((offset + k) % uses_.size()); uses_[column] < 2)
        through(column);
  }

 private:
  /// Node 2c + p is column c, reached by rows whose right sides add up to parity p.
  struct Label {
    double distance = 0;
    int source = -1, previous = -1, row = -1;
  };

  /// Dijkstra's search, which ends halfway round: the two halves reach one column with opposite parities.
  void through(int source) {
    constexpr double cost_of_length = 2e-3;
    double shortest = greatest_weight;
    int meeting = -1;
    labels_[2 * source] = {0, source};
    heap_.assign(1, {0, 2 * source});
    while (!heap_.empty()) {
      std::ranges::pop_heap(heap_, std::greater());
      const auto [distance, node] = heap_.back();
      heap_.pop_back();
      if (2 * distance >= shortest) break;
      if (distance > labels_[node].distance) continue;
      for (const auto& [r, weight] : rows_of_column_[node / 2]) {
        if (system_.odd_columns[r].size() > most_columns_in_edge) continue;
        search_.point.operations += 2 * system_.odd_columns[r].size();
        for (const auto& [column, other_weight] : system_.odd_columns[r]) {
          const int next = 2 * column + (node % 2 != system_.rows[r].odd);
          const double reached = distance + std::max(0.0, total_[r] - weight - other_weight) + cost_of_length;
          if (column == node / 2 || !(reached < shortest)) continue;
          if (labels_[next].source == source && labels_[next].distance <= reached) continue;
          labels_[next] = {reached, source, node, r};
          heap_.emplace_back(reached, next);
          std::ranges::push_heap(heap_, std::greater());
          if (const Label& twin = labels_[next ^ 1];
              twin.source == source && reached + twin.distance < shortest) {
            shortest = reached + twin.distance;
            meeting = next;
          }
        }
      }
    }
    if (meeting >= 0) offer_cycle(meeting);
  }

  void offer_cycle(int meeting) {
    // A row on both halves cancels modulo two.
    cycle_.clear();
    for (const int end : {meeting, meeting ^ 1}) {
      for (int node = end; labels_[node].row >= 0; node = labels_[node].previous) {
        if (std::erase(cycle_, labels_[node].row) == 0) cycle_.push_back(labels_[node].row);
        ++uses_[node / 2];
      }
    }
    search_.aggregation.clear();
    for (const int r : cycle_) add_half(search_, system_.rows[r]);
    search_.aggregation.derive(1, {.plain_rounding = true});
  }

  Search& search_;
  const ParitySystem& system_;
  SparseMatrix rows_of_column_;
  std::vector<double> total_;
  std::vector<Label> labels_;
  std::vector<int> uses_, cycle_;
  std::vector<std::pair<double, int>> heap_;
};

}  // namespace

void search_zero_half(Search& search) {
  const ParitySystem system = reduce_modulo_two(search);
  const double reserved = (search.stop - search.point.operations) / 2;
  search.stop -= reserved;
  CycleFinder(search, system).run();
  search.stop += reserved;
  eliminate(search, system);
}

}  // namespace dejamip::native::cuts
