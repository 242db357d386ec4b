#include "predict/tables.hpp"

#include <fmt/format.h>

#include <map>

#include "io/words.hpp"

namespace dejamip::predict {
namespace {

constexpr int fewest_rows = 10, most_features = 5'000;

using Places = std::map<std::string, int>;

Places places_of(const std::vector<std::string>& names) {
  Places places;
  for (int k = 0; k < names.size(); ++k) places.emplace(names[k], k);
  return places;
}

std::vector<std::string> variables_of(const Model& model) {
  std::vector<std::string> names(model.column_count());
  for (int j = 0; j < model.column_count(); ++j) names[j] = model.column_name(j);
  return names;
}

std::vector<int> find_all(const std::vector<std::string>& names, const Places& places,
                          std::string_view lack) {
  std::vector<int> found(names.size());
  std::ranges::transform(names, found.begin(), [&](const std::string& name) {
    if (!places.contains(name)) throw InputError(fmt::format("{} {}", lack, io::quote(name)));
    return places.at(name);
  });
  return found;
}

Matrix columns_named(const std::vector<std::string>& names, const Table& table) {
  const std::vector<double> values =
      table.numbers(find_all(names, places_of(table.header), table.file + " has no column"));
  return Eigen::Map<const Matrix>(values.data(), std::ssize(names), std::ssize(table.rows));
}

std::string in_lower_case(std::string name) {
  std::ranges::transform(name, name.begin(), io::lower_case);
  return name;
}

void require_room(const Model& model, const Table& table) {
  if (1.0 * model.column_count() * table.rows.size() > Table::most_cells)
    throw InputError(
        fmt::format("the table's rows times the model's variables may be {} at most", Table::most_cells));
}

bool ends_with_totals(const Matrix& values) {
  const auto last = values.rightCols(1);
  return last.any() && (values.rowwise().sum() - 2 * last).norm() <= 1e-4 * last.norm();
}

/// A predictor with its names alone.
Predictor sort_columns(const Table& table, const Places& variables, const std::vector<std::string>& ignored) {
  const Places header = places_of(table.header);
  find_all(ignored, header, "--ignore: " + table.file + " has no column");
  std::map<std::string, std::string> unseen;  // By their names in lower case.
  for (const auto& [name, column] : variables)
    if (!header.contains(name)) unseen[in_lower_case(name)] = name;
  Predictor named;
  for (int k = 0; k < table.header.size(); ++k) {
    const std::string& name = table.header[k];
    if (name.empty() || std::ranges::count(ignored, name) > 0) continue;
    if (variables.contains(name)) {
      named.variables.push_back(name);
      continue;
    }
    // Taken for a feature, an observed cost would leak into its own prediction.
    if (const auto near = unseen.find(in_lower_case(name)); near != unseen.end())
      throw InputError(fmt::format("{}: the column {} differs from the variable {} only in case: rename it",
                                   table.file, io::quote(name), io::quote(near->second)));
    named.features.push_back(name);
  }
  if (named.variables.empty())
    throw InputError(fmt::format("{}: no column has the name of a variable of the model", table.file));
  if (named.features.empty() || named.features.size() > most_features)
    throw InputError(fmt::format("{}: from 1 to {} columns must be features", table.file, most_features));
  return named;
}

}  // namespace

Fitted fit_table(const Model& model, const Table& table, const TableOptions& options) {
  const Loss loss = options.loss.value_or(options.decisions ? Loss::fenchel_young : Loss::spo_plus);
  if (options.decisions && loss == Loss::spo_plus)
    throw InputError("SPO+ needs observed costs, not decisions");
  if (table.rows.size() < fewest_rows)
    throw InputError(fmt::format("{}: fitting needs at least {} rows", table.file, fewest_rows));
  require_room(model, table);
  const Places variables = places_of(variables_of(model));
  Predictor named = sort_columns(table, variables, options.ignored);
  Matrix seen = columns_named(named.variables, table), features;
  try {
    features = columns_named(named.features, table);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}; --ignore leaves out a column that is no feature", error.what()));
  }
  if (ends_with_totals(seen) && ends_with_totals(features))
    throw InputError(fmt::format("{}:{}: this row holds the totals of those above: delete it", table.file,
                                 table.lines.back()));
  Decider decider(model, find_all(named.variables, variables, ""), options.threads, options.interrupt);
  const Examples examples = options.decisions
                                ? Examples{.features = std::move(features), .decisions = std::move(seen)}
                                : Examples::of_costs(std::move(features), std::move(seen), decider);

  Fitted fitted{.kept = loss, .held_back = examples.size() / 5};
  const int taught = examples.size() - fitted.held_back;
  const auto fit_on = [&](const Examples& some, Loss chosen) {
    FitOptions with_loss = options.fit;
    with_loss.loss = chosen;
    return fit(some, decider, with_loss);
  };
  for (const Loss each : std::set{Loss::least_squares, loss})
    fitted.errors.emplace_back(each, error_of(fit_on(examples.slice(0, taught), each),
                                              examples.slice(taught, fitted.held_back), decider));
  if (!options.loss && fitted.errors.front().second < fitted.errors.back().second)
    fitted.kept = Loss::least_squares;
  fitted.predictor = fit_on(examples, fitted.kept);
  fitted.predictor.features = std::move(named.features);
  fitted.predictor.variables = std::move(named.variables);
  fitted.solves = decider.solves();
  return fitted;
}

Table decide_table(const Model& model, const Table& table, const Predictor& predictor, int threads,
                   const Deadline& interrupt) {
  require_room(model, table);
  const std::vector<std::string> names = variables_of(model);
  const Places variables = places_of(names), features = places_of(predictor.features);
  Decider decider(model, find_all(predictor.variables, variables, "the model lacks the predictor's variable"),
                  threads, interrupt);
  const Matrix costs = predictor.costs(columns_named(predictor.features, table));
  if (!costs.allFinite()) throw InputError(table.file + ": the features are too large for this predictor");
  const Matrix points = decider.decide(costs);

  Table decided{.delimiter = table.delimiter, .byte_order_mark = table.byte_order_mark};
  decided.rows.resize(table.rows.size());
  for (int k = 0; k < table.header.size(); ++k) {
    if (features.contains(table.header[k]) || variables.contains(table.header[k])) continue;
    if (std::ranges::all_of(table.rows, [&](const auto& row) { return row[k].empty(); })) continue;
    decided.header.push_back(table.header[k]);
    for (int i = 0; i < table.rows.size(); ++i) decided.rows[i].push_back(table.rows[i][k]);
  }
  decided.header.insert(decided.header.end(), names.begin(), names.end());
  for (int i = 0; i < table.rows.size(); ++i)
    for (const double value : points.col(i)) decided.rows[i].push_back(decided.cell_for(value));
  return decided;
}

}  // namespace dejamip::predict
