#include "explain/conflict.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "engines/linear_program.hpp"
#include "explain/elastic.hpp"

namespace dejamip::explain {
namespace {

using Kind = Demand::Kind;
using Demands = std::vector<Demand>;

/// A part of a model can be far harder than the whole, or endless once its integers are unbounded. So a test
/// gets this many seconds, and this many times what the whole took.
constexpr double least_test_seconds = 2, test_factor = 10;

Demands demands_of(const Model& model) {
  Demands all;
  for (int i = 0; i < model.row_count(); ++i) {
    if (model.row_lower[i] > -infinity) all.push_back({Kind::row_lower, i});
    if (model.row_upper[i] < infinity) all.push_back({Kind::row_upper, i});
  }
  for (int j = 0; j < model.column_count(); ++j) {
    if (model.is_integer(j)) all.push_back({Kind::integrality, j});
    if (model.lower[j] > -infinity) all.push_back({Kind::lower, j});
    if (model.upper[j] < infinity) all.push_back({Kind::upper, j});
  }
  std::ranges::sort(all);
  return all;
}

/// With no objective, and only the columns that the demands speak of.
Model asking_only(const Model& model, const Demands& demands) {
  Model part;
  std::map<int, int> columns, rows;
  const auto column = [&](int j) {
    const auto [place, fresh] = columns.try_emplace(j, part.column_count());
    return fresh ? part.add_column(0, -infinity, infinity, ColumnType::continuous) : place->second;
  };
  const auto row = [&](int i) {
    const auto [place, fresh] = rows.try_emplace(i, part.row_count());
    if (!fresh) return place->second;
    std::vector<Entry> entries(model.rows[i].begin(), model.rows[i].end());
    for (Entry& entry : entries) entry.index = column(entry.index);
    return part.add_row(-infinity, entries, infinity);
  };
  for (const Demand& demand : demands) {
    const int own = demand.index, k = demand.is_row() ? row(own) : column(own);
    switch (demand.kind) {
      case Kind::row_lower: part.row_lower[k] = model.row_lower[own]; break;
      case Kind::row_upper: part.row_upper[k] = model.row_upper[own]; break;
      case Kind::integrality: part.type[k] = ColumnType::integer; break;
      case Kind::lower: part.lower[k] = model.lower[own]; break;
      case Kind::upper: part.upper[k] = model.upper[own]; break;
    }
  }
  return part;
}

/// If the LP is infeasible, the duals of its elastic form prove that, and few of them are not zero.
Demands in_farkas_proof(const Model& model, Demands demands, const Deadline& deadline) {
  const Relaxation lp = LinearProgram(elastic_form(model)).solve(deadline);
  std::erase_if(demands, [&](const Demand& demand) {
    if (!lp.known() || demand.kind == Kind::integrality) return true;
    const double price = (demand.is_row() ? lp.duals : lp.reduced_costs)[demand.index];
    return demand.kind == Kind::row_lower || demand.kind == Kind::lower ? price < 1e-11 : price > -1e-11;
  });
  return demands;
}

}  // namespace

/// A deletion filter, whose stride doubles while demands can go and halves where they cannot.
Conflict find_conflict(const Model& model, const Deadline& deadline, int threads) {
  const auto test = [&](const Demands& demands, double seconds) {
    return solve(asking_only(model, demands), {.deadline = deadline.within(seconds), .threads = threads})
        .result.status;
  };
  const Deadline clock;
  Demands kept = demands_of(model);
  if (const Status whole = test(kept, infinity); whole != Status::infeasible) return {whole};
  const double seconds = least_test_seconds + test_factor * clock.elapsed();
  if (Demands few = in_farkas_proof(model, kept, deadline); test(few, seconds) == Status::infeasible)
    kept = std::move(few);

  bool decided = true;
  std::size_t needed = 0;
  for (std::size_t stride = 1; needed < kept.size() && !deadline.expired();) {
    stride = std::min(stride, kept.size() - needed);
    Demands fewer = kept;
    fewer.erase(fewer.begin() + needed, fewer.begin() + needed + stride);
    if (const Status status = test(fewer, seconds); status == Status::infeasible) {
      kept = std::move(fewer);
      stride *= 2;
    } else if (stride > 1) {
      stride /= 2;
    } else {
      decided = decided && status == Status::optimal;
      ++needed;
    }
  }
  const bool irreducible = decided && needed == kept.size();
  return {Status::infeasible, std::move(kept), irreducible};
}

}  // namespace dejamip::explain
