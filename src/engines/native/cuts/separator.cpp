#include "engines/native/cuts/separator.hpp"

#include <array>

#include "engines/native/cuts/searches.hpp"

namespace dejamip::native {
namespace {

enum Kind { implied_bounds, paths, cutsets, tableau, zero_half, cliques, kinds };

/// A search that finds nothing sits out ever more rounds.
struct Backoff {
  int failures = 0, rest = 0;

  [[nodiscard]] bool due() { return rest-- <= 0; }
  void record(bool found) {
    failures = found ? 0 : std::min(failures + 1, 5);
    rest = failures < 2 ? 0 : (1 << (failures - 1)) - 1;
  }
};

}  // namespace

struct Separator::State {
  State(const Model& model, const CutOptions& options, const CutSelection* selection)
      : options(options),
        selection(selection),
        model_rows(model.row_count()),
        mixed(model.integer_count() < model.column_count()),
        allowance(120'000 + 4.0 * static_cast<double>(model.rows.nonzeros())),
        implications(model),
        network(model) {}

  /// Probes the fractional columns. In a mixed model the others follow, for their variable bounds.
  void probe(std::span<const double> x) {
    const double stop = implications.operations() + 2 * allowance;
    for (int j = 0; j < x.size() && implications.operations() < stop; ++j)
      if (cuts::is_fractional(x[j])) implications.probe(j);
    if (!mixed || rounds > 2) return;
    for (int j = 0; j < x.size() && implications.operations() < stop - allowance; ++j) implications.probe(j);
  }

  CutOptions options;
  const CutSelection* selection;
  int model_rows;
  bool mixed;
  double allowance;  ///< Operations for one search in one round.
  int rounds = 0;
  cuts::Implications implications;
  cuts::Network network;
  cuts::Point point;
  cuts::Pool pool{point, selection};
  cuts::Aggregation aggregation{point, pool};
  std::minstd_rand random;
  std::array<Backoff, kinds> backoff;
};

Separator::Separator(const Model& model, const CutOptions& options, const CutSelection* selection)
    : state_(std::make_unique<State>(model, options, selection)) {}
Separator::~Separator() = default;

void Separator::report_fates(std::span<const double> x) const { state_->pool.report_fates(x); }

double Separator::operations() const { return state_->point.operations + state_->implications.operations(); }

std::vector<Cut> Separator::separate(const Relaxation& relaxation) {
  State& state = *state_;
  const CutOptions& options = state.options;
  state.implications.restrict_to(relaxation.model);
  state.probe(relaxation.x);
  ++state.rounds;
  state.point.load(relaxation, state.implications);

  const cuts::Methods methods{.best_rounding = options.mir,
                              .knapsack_cover = options.knapsack_cover,
                              .flow_cover = options.flow_cover && state.mixed};
  cuts::Search search{state.point, state.pool, state.aggregation, state.random, state.model_rows, methods};
  // The later searches, if resting, run all the same while the round has found nothing.
  const int earlier = state.pool.accepted();
  const auto run = [&](Kind kind, bool enabled, auto&& body) {
    if (!enabled || !(state.backoff[kind].due() || (kind >= tableau && state.pool.accepted() == earlier)))
      return;
    const int before = state.pool.accepted();
    search.stop = state.point.operations + state.allowance;
    body();
    state.backoff[kind].record(state.pool.accepted() > before);
  };
  run(implied_bounds, options.clique, [&] { search_implied_bounds(search, state.implications); });
  run(paths, methods.best_rounding || methods.knapsack_cover || methods.flow_cover,
      [&] { search_paths(search); });
  run(cutsets, options.mir || options.flow_cover, [&] { search_cutsets(search, state.network); });
  run(tableau, options.gomory, [&] { search_tableau(search, relaxation.tableau_multipliers); });
  run(zero_half, options.zero_half, [&] { search_zero_half(search); });
  run(cliques, options.clique, [&] { search_cliques(search, state.implications); });
  if (state.selection != nullptr) Metered(state.selection->meter).count();
  return state.pool.select(state.selection != nullptr ? state.selection->per_round : options.per_round);
}

}  // namespace dejamip::native
