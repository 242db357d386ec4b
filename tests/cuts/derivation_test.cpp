#include <gmock/gmock.h>

#include "cutting/bound.hpp"
#include "families/families.hpp"
#include "io/scratch_files.hpp"
#include "reformulate/cuts/network.hpp"
#include "solve/minimisation.hpp"
#include "solve/solve.hpp"
#include "support/random_cuts.hpp"

namespace dejamip::cuts {
namespace {

using testing::Sampled;
using testing::uniform;

/// In long double, and with no tolerance beyond that of the points, whose rows were scaled by powers of ten.
bool cuts_off(const Cut& cut, const Sampled& sampled, double tolerance) {
  return std::ranges::any_of(sampled.points, [&](const std::vector<double>& x) {
    long double sum = 0, size = 1;
    for (const auto& [j, value] : cut.entries) {
      sum += static_cast<long double>(value) * x[j];
      size += std::abs(value);
    }
    return sum < cut.lower - tolerance * size;
  });
}

TEST(Derivation, NoWeightsCutOffAFeasiblePoint) {
  int cuts = 0, biting = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const Sampled sampled = testing::sampled_model(seed, seed % 3 == 0);
    std::mt19937 random(seed);
    Deriver deriver(sampled.model);
    for (const auto& layer : testing::random_layers(sampled.model, 3, 12,
                                                    std::array{0.3, 1.0, 1e-7, 1e4, 0.05}[seed % 5], random))
      deriver.append(layer);
    const Model& model = deriver.model();
    for (int i = sampled.model.row_count(); i < model.row_count(); ++i) {
      const Cut cut{{model.rows[i].begin(), model.rows[i].end()}, model.row_lower[i]};
      ASSERT_FALSE(cuts_off(cut, sampled, seed % 4 == 3 ? 1e-9 : 0));
      cuts += !cut.entries.empty();
    }
    WarmLp before, after;
    if (before.solve(sampled.model, {}) == WarmLp::End::optimal &&
        after.solve(model, {}) == WarmLp::End::optimal)
      biting += after.objective() > before.objective() + 1e-6;
  }
  EXPECT_GT(cuts, 5000);
  EXPECT_GT(biting, 10);
}

enum class Slip { none, no_slack_term, side_of_one, no_shift, rounds_continuous };

/// The cut in its triangular form, from the formula and not from the deriver.
Cut textbook_cut(const Model& model, std::mt19937& random, Slip slip) {
  const double v = uniform(random, 0.1, 0.9);
  const auto tri = [&](double a) {
    return std::min((a - std::floor(a)) / v, (1 - a + std::floor(a)) / (1 - v));
  };
  const auto slope = [&](double a) { return std::max(a / v, -a / (1 - v)); };
  const std::vector<double> origin =
      slip == Slip::no_shift ? std::vector<double>(model.column_count()) : model.lower;
  std::vector<double> combined(model.column_count()), slack_part(model.column_count());
  double side = 0, slack_side = 0;
  for (int i = 0; i < model.row_count(); ++i) {
    const double sign = model.row_lower[i] > -infinity ? 1 : -1, weight = uniform(random, -1, 1);
    const double rhs =
        sign * ((sign > 0 ? model.row_lower : model.row_upper)[i] - dot(model.rows[i], origin));
    const double on_slack = slip == Slip::no_slack_term ? 0 : slope(-weight);
    side += weight * rhs;
    slack_side += on_slack * rhs;
    for (const auto& [j, value] : model.rows[i]) {
      combined[j] += weight * sign * value;
      slack_part[j] += on_slack * sign * value;
    }
  }
  Cut cut;
  for (int j = 0; j < model.column_count(); ++j)
    cut.entries.push_back(
        {j, (model.is_integer(j) || slip == Slip::rounds_continuous ? tri(combined[j]) : slope(combined[j])) +
                slack_part[j]});
  cut.lower = (slip == Slip::side_of_one ? 1 : tri(side)) + slack_side + dot(cut.entries, origin);
  return cut;
}

TEST(Derivation, TheSameCheckCatchesEachWrongFormula) {
  for (const Slip slip :
       {Slip::none, Slip::no_slack_term, Slip::side_of_one, Slip::no_shift, Slip::rounds_continuous}) {
    int caught = 0;
    for (unsigned seed = 0; seed < 100; ++seed) {
      const Sampled sampled = testing::sampled_model(seed, false);
      std::mt19937 random(seed);
      bool any = false;
      for (int k = 0; k < 36 && !any; ++k)
        any = cuts_off(textbook_cut(sampled.model, random, slip), sampled, 1e-9);
      caught += any;
    }
    EXPECT_EQ(caught > 0, slip != Slip::none) << static_cast<int>(slip);
  }
}

TEST(Derivation, AdviceOutOfRangeOrNotFiniteIsHarmless) {
  const Sampled sampled = testing::sampled_model(1, false);
  const Deriver deriver(sampled.model);
  for (const double wild : {infinity, -infinity, std::nan(""), 1e300, 5e-324})
    for (const double fraction : {wild, 0.5})
      EXPECT_FALSE(
          cuts_off(deriver.derive(
                       {{{0, wild}, {1, 0.3}, {2, 0.4}, {-5, 1}, {1 << 30, 1}}, fraction, {-1, 2, 1 << 30}}),
                   sampled, 0));
}

Model instance(std::string_view family, const std::vector<int>& size, unsigned seed) {
  std::vector<std::string> warnings;
  return minimisation_of(generate(family, size, seed), warnings);
}

TEST(Gomory, TheCutOfATableauRowIsViolatedByOne) {
  int checked = 0;
  for (const Model& model :
       {instance("auctions", {20, 60}, 2), instance("lotsizing", {3, 8}, 1), instance("vehicle", {12}, 1)}) {
    Rounds rounds(model, {});
    for (int round = 0; round < 2; ++round) {
      ASSERT_TRUE(rounds.is_solved());
      const std::vector<double>& x = rounds.lp().solution().x;
      for (const int j : fractional_columns(rounds.model(), rounds.lp())) {
        if (std::abs(x[j] - std::round(x[j])) < least_fraction) continue;
        EXPECT_NEAR(rounds.deriver().derive(gomory_multipliers(rounds.model(), rounds.lp(), j)).violation(x),
                    1, 5e-3);
        ++checked;
      }
      rounds.add(gomory_layer(rounds.deriver(), rounds.lp(), 3));
    }
  }
  EXPECT_GT(checked, 30);
}

TEST(Network, GivesTheDeriversCuts) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    const Model model = testing::sampled_model(4 * seed, seed % 2 == 0).model;
    std::mt19937 random(seed);
    const Deriver base(model);
    Deriver deriver = base;
    Network network(base);
    for (const auto& layer : testing::random_layers(model, 2, 5, 0.5, random)) {
      const DenseLayer dense = network.to_dense(layer, network.cuts());
      network.forward(dense);
      deriver.append(network.to_sparse(dense));
    }
    std::vector<double> x(model.column_count());
    for (int j = 0; j < x.size(); ++j)
      x[j] = std::clamp(uniform(random, -2, 2), base.model().lower[j], base.model().upper[j]);
    for (int k = 0, i = model.row_count(); k < network.cuts(); ++k, ++i) {
      const double expected = deriver.model().row_lower[i] - dot(deriver.model().rows[i], x);
      EXPECT_NEAR(network.cut(k).violation(x), expected, 1e-3 * (1 + std::abs(expected)));
    }
  }
}

TEST(Optimisation, EachStartRaisesTheBoundAndStaysBelowTheOptimum) {
  const Model model = instance("auctions", {30, 100}, 1);
  const double optimum = *solve(model, {.gap = 0, .engine = "scip"}).result.objective;
  double best_ratio = 0;
  for (const int layers : {1, 2}) {
    const Bounds swapped = find_bounds(model, {.cuts = 8, .layers = layers, .operations = 1.5e8}, true);
    const Bounds stepped =
        find_bounds(model, {.cuts = 8, .layers = layers, .exchanging = 0, .operations = 1.5e8}, true);
    EXPECT_GT(swapped.gomory, swapped.lp);
    best_ratio = std::max(best_ratio, (stepped.best.bound - stepped.lp) / (stepped.gomory - stepped.lp));
    EXPECT_GT(swapped.best.bound - swapped.lp, 1.5 * (swapped.gomory - swapped.lp));
    EXPECT_LE(std::max(swapped.best.bound, stepped.best.bound), optimum + 1e-6);
    EXPECT_EQ(swapped.best.layers.size(), layers);
    EXPECT_EQ(swapped.best.layers[0].size(), 8);
  }
  EXPECT_GT(best_ratio, 1.1) << "gradient steps alone gained nothing";
  const Model small = instance("matching", {8, 12}, 1);
  const Optimised from_noise = optimise({&small, 1}, {.cuts = 16, .random_start = true, .steps = 3000});
  EXPECT_GT(std::ranges::max(from_noise.trace), from_noise.trace.front() + 1);
}

using Certificates = testing::ScratchFiles;

TEST_F(Certificates, ProveTheirBoundAndNothingOnceTamperedWith) {
  const Model model = instance("lotsizing", {3, 8}, 1);
  const double optimum = *solve(model, {.gap = 0, .engine = "scip"}).result.objective;
  find_bounds(model, {.cuts = 10, .layers = 2, .operations = 5e7}, true).best.save(folder / "a.cert");
  const Certificate good = Certificate::load(folder / "a.cert");
  EXPECT_EQ(proven_bound(model, good.layers, good.duals), good.bound);
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 100; ++trial) {
    Certificate bad = good;
    for (double& dual : bad.duals) dual *= trial % 2 == 0 ? uniform(random, 1, 1.5) : 1;
    for (Multipliers& cut : bad.layers[trial % 4 / 2])
      for (Entry& weight : cut.weights) weight.value *= trial % 2 == 1 ? uniform(random, 0.5, 1.5) : 1;
    const double proven = proven_bound(model, bad.layers, bad.duals);
    EXPECT_LE(proven, optimum);
    refused += proven < good.bound - 1e-6;
  }
  EXPECT_EQ(refused, 100);
  std::string bytes = read_file(folder / "a.cert");
  bytes.back() ^= 1;
  EXPECT_THAT(testing::refusal([&] { return Certificate::load(save("b.cert", bytes)); }),
              ::testing::HasSubstr("altered"));
}

TEST_F(Certificates, NeitherOverflowNorALargePenaltyExcusesAWrongSign) {
  const Model free =
      lp("Minimize\n x\nSubject To\n 2 x - 2 y >= 0\n 2 x - 2 y <= 0\n x + y >= 1\nBounds\n x free\n y "
         "free\nEnd\n");
  EXPECT_EQ(proven_bound(free, {}, std::array{1e308, -1e308, 1000.0}), -infinity);
  EXPECT_NEAR(proven_bound(free, {}, std::array{0.25, 0.0, 0.5}), 0.5, 1e-9);
  const Model penalised = lp("Minimize\n 1e10 p - x\nSubject To\n x - z <= 5\n z - 0.5 x <= 0\nEnd\n");
  EXPECT_EQ(proven_bound(penalised, {}, std::array{0.0, 0.0}), -infinity);
}

// From `bound fixtures/knapsack.mps --cuts 4 --layers 2`.
TEST(Fixtures, TheCertificateOfVersionOneStillHolds) {
  std::vector<std::string> warnings;
  const Model model = minimisation_of(read_model(DEJAMIP_TESTS "/fixtures/knapsack.mps"), warnings);
  const Certificate certificate = Certificate::load(DEJAMIP_TESTS "/fixtures/knapsack_1.certificate");
  EXPECT_NEAR(proven_bound(model, certificate.layers, certificate.duals), certificate.bound, 1e-6);
  EXPECT_GT(certificate.bound, find_bounds(model, {}, false).lp + 1);
}

}  // namespace
}  // namespace dejamip::cuts
