#pragma once
#include <algorithm>
#include <numeric>
#include <random>

#include "dejamip/model.hpp"
#include "model/decomposition.hpp"

namespace dejamip::testing {

struct BlockModel {
  Model model;
  Decomposition decomposition;
};

/// Seeded models with blocks of every kind that has its own pricer or branching rule. Some are infeasible.
class BlockModelMaker {
 public:
  /// `width` columns in each of `blocks`, which are the same in about half of the models.
  BlockModelMaker(unsigned seed, int blocks, int width, bool continuous = false)
      : seed_(seed), random_(seed), width_(width), continuous_(continuous) {
    const bool same = draw(0, 1) == 1;
    kind_ = draw(0, 6);
    free_items_ = draw(0, 1) == 1;
    for (int k = 0; k < blocks; ++k) {
      random_.seed(seed_ * 64 + (same ? 0 : k));
      add_block(k);
    }
    result_.decomposition.blocks = blocks;
    random_.seed(~seed_);
    add_master(blocks);
  }

  [[nodiscard]] const BlockModel& result() const { return result_; }

 private:
  int draw(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }

  void add_row(int block, double lower, std::vector<Entry> entries, double upper) {
    std::erase_if(entries, [](const Entry& entry) { return entry.value == 0; });
    result_.model.add_row(lower, entries, upper);
    result_.decomposition.block_of_row.push_back(block);
  }

  /// Its first column is a gate in the kinds that have one.
  void add_block(int k) {
    Model& model = result_.model;
    const int gate = model.add_column(draw(3, 9), 0, 1, ColumnType::integer);
    std::vector<Entry> weights, others;
    for (int j = 1; j < width_; ++j) {
      const bool whole = !continuous_ || draw(0, 3) > 0;
      const int column = model.add_column(free_items_ ? 0 : draw(-3, 6), kind_ == 6 && j == 1 ? -1 : 0,
                                          kind_ == 1 || kind_ == 6 ? 2 : 1,
                                          whole ? ColumnType::integer : ColumnType::continuous);
      weights.push_back({column, draw(3, 9) + (kind_ == 4 ? 0.37 : 0)});
      others.push_back({column, 1.0 * draw(kind_ == 6 ? -3 : 1, 6)});
    }
    const double capacity = draw(13, 19);
    const auto gated = [&](std::vector<Entry> entries, double size) {
      entries.push_back({gate, -size});
      return entries;
    };
    if (kind_ == 5) return add_row(k, 0, gated(weights, 7), infinity);
    if (kind_ != 3) add_row(k, -infinity, gated(weights, capacity), 0);
    if (kind_ == 4) add_row(k, -infinity, others, 10);
    if (kind_ == 6) add_row(k, -1, others, 6);
    for (int a = 1; a < width_ && (kind_ == 2 || kind_ == 3); ++a) {
      add_row(k, -infinity, {{gate + a, 1}, {gate, -1}}, 0);
      for (int b = 1; b < a; ++b)
        if (draw(0, 9) < 4) add_row(k, -infinity, {{gate + a, 1}, {gate + b, 1}, {gate, -1}}, 0);
    }
  }

  void add_master(int blocks) {
    Model& model = result_.model;
    const int sense = draw(0, 3);
    const int own = draw(0, 3) == 0 ? model.add_column(draw(1, 12), 0, 2, ColumnType::integer) : -1;
    const auto across = [&](int j, double value, std::vector<Entry>& row) {
      for (int k = 0; k < blocks; ++k) row.push_back({k * width_ + j, value});
    };
    for (int j = 1; j < width_; ++j) {
      std::vector<Entry> row;
      across(j, 1, row);
      if (own >= 0 && j == 1) row.push_back({own, 1});
      const double demand = kind_ == 1 ? draw(1, 3) : 1;
      add_row(Decomposition::master, sense == 3 && j % 2 == 0 ? -infinity : demand, row,
              sense == 0 ? infinity : demand);
    }
    if (draw(0, 2) > 0) return;
    std::vector<Entry> row;
    for (int j = 0; j < width_; ++j) across(j, draw(j == 0 ? 1 : -1, 3), row);
    add_row(Decomposition::master, draw(0, 4), row, width_ + draw(2, 8));
  }

  unsigned seed_;
  std::mt19937 random_;
  int width_, kind_ = 0;
  bool continuous_, free_items_ = false;
  BlockModel result_;
};

/// Any assignment of rows is valid. These have many linking columns.
inline Decomposition random_decomposition(const Model& model, unsigned seed) {
  std::mt19937 random(seed);
  Decomposition decomposition{3, {0}};
  for (int i = 1; i < model.row_count(); ++i)
    decomposition.block_of_row.push_back(static_cast<int>(random() % 4) - 1);
  return decomposition;
}

struct Shuffled {
  Model model;              ///< With no names.
  std::vector<int> origin;  ///< Of each row.
};

inline Shuffled shuffled(const Model& model, unsigned seed) {
  std::mt19937 random(seed);
  const auto permutation = [&](int count) {
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random);
    return order;
  };
  Shuffled result{{.maximize = model.maximize}, permutation(model.row_count())};
  std::vector<int> place(model.column_count());
  for (const int j : permutation(model.column_count()))
    place[j] = result.model.add_column(model.cost[j], model.lower[j], model.upper[j], model.type[j]);
  for (const int i : result.origin) {
    std::vector<Entry> row(model.rows[i].begin(), model.rows[i].end());
    for (Entry& entry : row) entry.index = place[entry.index];
    std::ranges::shuffle(row, random);
    result.model.add_row(model.row_lower[i], row, model.row_upper[i]);
  }
  return result;
}

}  // namespace dejamip::testing
