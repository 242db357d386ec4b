#include "cutting/bound.hpp"

namespace dejamip::cuts {
namespace {

/// Of the time, kept for solving and checking the result.
constexpr double closing_share = 0.03;
/// The best cuts are still worth this much after the limit or an interrupt.
constexpr double grace_seconds = 0.3;

/// Cuts can empty the LP of a model that has no solution, and there is then no dual to give.
Certificate certify(const Model& model, Rounds& rounds) {
  if (!rounds.is_solved()) return {};
  const std::vector<double>& duals = rounds.lp().solution().duals;
  return {rounds.layers(), duals, proven_bound(model, rounds.layers(), duals)};
}

}  // namespace

Bounds find_bounds(const Model& model, const Optimisation& options, bool continuous) {
  Rounds classical(model, options.deadline);
  Bounds bounds{classical.solve()};
  if (bounds.relaxation != WarmLp::End::optimal) return bounds;
  const auto consider = [&](Rounds& rounds) {
    Certificate certificate = certify(model, rounds);
    if (certificate.bound > bounds.best.bound) bounds.best = std::move(certificate);
    return bounds.best.bound;
  };
  bounds.lp = bounds.gomory = consider(classical);
  for (int layer = 0; layer < options.layers && classical.is_solved(); ++layer) {
    classical.add(gomory_layer(classical.deriver(), classical.lp(), options.cuts, options.deadline));
    bounds.gomory = consider(classical);
  }
  if (!continuous) return bounds;

  Optimisation shorter = options;
  shorter.deadline = options.deadline.within((1 - closing_share) * options.deadline.remaining() -
                                             2 * options.deadline.elapsed());
  Optimised optimised = optimise({&model, 1}, shorter);
  bounds.trace = std::move(optimised.trace);
  Rounds last(model, Deadline(options.deadline.remaining() + grace_seconds));
  for (std::vector<Multipliers>& layer : optimised.layers) last.add(std::move(layer));
  if (!last.layers().empty()) consider(last);
  return bounds;
}

}  // namespace dejamip::cuts
