#include "lookalike/lookalike.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "families/families.hpp"
#include "io/scratch_files.hpp"
#include "lookalike/sampler.hpp"

namespace dejamip::lookalike {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// Two plants meet a whole demand, which stands in two rows. A fee is sometimes waived, a rebate is sometimes
/// a charge, and a limit is sometimes lifted.
Model plant(int day) {
  const double demand = 10 + 7 * day % 23;
  Model model;
  model.add_column(0.25 + 0.11 * demand, 0, 40, ColumnType::integer, "near");
  model.add_column(day % 3 == 0 ? 0 : 5 + day, 0, 40, ColumnType::integer, "far");
  model.add_column(day % 2 == 0 ? -2.5 - day : 4.5 + day, 0, 1, ColumnType::integer, "rebate");
  model.add_row(demand, std::vector<Entry>{{0, 1}, {1, 1}}, demand, "demand");
  model.add_row(-demand, std::vector<Entry>{{0, -1}, {2, 1.0 + day}}, infinity, "room");
  model.add_row(-infinity, std::vector<Entry>{{1, 3}}, day % 4 == 0 ? 500 : 30 + day, "limit");
  return model;
}

class Lookalikes : public testing::ScratchFiles {
 protected:
  void add(const Model& model) {
    files.push_back(folder / fmt::format("day{}.mps", files.size()));
    write_model(model, files.back());
  }
  void add_plants() {
    for (int day = 0; day < 8; ++day) add(plant(day));
  }
  Variation variation() const {
    return Variation::among(files, [](std::string_view) {});
  }
  Order order(int count, std::function<Result(const Model&)> solve) const {
    return {.folder = folder / "more", .count = count, .solve = std::move(solve)};
  }
  std::vector<std::filesystem::path> files;
};

TEST_F(Lookalikes, SamplesKeepRangesWholeNumbersZerosAndEqualities) {
  add_plants();
  const Variation found = variation();
  const Sampler sampler(found);
  generators::Random random(1);
  std::set<double> demands;
  int waived = 0;
  for (int k = 0; k < 300; ++k) {
    const Model model = sampler.draw(random, 1);
    const double demand = model.row_lower[0];
    demands.insert(demand);
    EXPECT_EQ(demand, std::round(demand));
    EXPECT_TRUE(demand >= 10 && demand <= 31);
    EXPECT_EQ(model.row_upper[0], demand);
    EXPECT_EQ(model.row_lower[1], -demand);
    EXPECT_NEAR(model.cost[0], 0.25 + 0.11 * demand, 0.12) << "they move together";
    waived += model.cost[1] == 0;
    EXPECT_TRUE(model.cost[1] == 0 || (model.cost[1] >= 6 && model.cost[1] <= 12));
    EXPECT_TRUE(model.cost[2] <= -2.5 || model.cost[2] >= 5.5);
    EXPECT_EQ(model.rows[2][0].value, 3);
    EXPECT_EQ(model.row_upper[1], infinity);
  }
  EXPECT_GT(demands.size(), 16) << "only 8 were seen";
  EXPECT_NEAR(waived, 300.0 * 3 / 8, 30);
}

TEST_F(Lookalikes, SamplesHaveTheMeanAndAboutTheSpreadOfTheInstances) {
  for (int number = 0; number < 20; ++number) add(generate("knapsack", std::vector{2, 10}, 1, number));
  const Variation found = variation();
  const Sampler sampler(found);
  generators::Random random(1);
  double sum = 0, squares = 0, count = 0;
  for (int k = 0; k < 200; ++k) {
    const Model model = sampler.draw(random, 1);
    for (const Entry& entry : model.rows[0]) {
      sum += entry.value;
      squares += entry.value * entry.value;
      ++count;
    }
  }
  // Weights are uniform from 1 to 1000, with a deviation of 289. Mixing alone would leave 225.
  EXPECT_NEAR(sum / count, 500, 40);
  EXPECT_NEAR(std::sqrt(squares / count - sum * sum / count / count), 260, 25);
}

TEST_F(Lookalikes, RollingNamesAreAligned) {
  for (int week = 0; week < 6; ++week) add(generate("rostering", std::vector{6, 7, 7}, 1, week));
  const Variation found = variation();
  EXPECT_EQ(found.files.size(), 6);
  generators::Random random(1);
  const Model model = Sampler(found).draw(random, 1);
  EXPECT_EQ(model.column_names, found.newest.column_names);
  EXPECT_NE(model.cost, found.newest.cost);
}

TEST_F(Lookalikes, WritesOnlyFitSamplesAndLabelsTheProvenOnes) {
  add_plants();
  int calls = 0;
  std::vector<std::vector<double>> fit;
  const Tally tally = make_lookalikes(files, order(6, [&](const Model& model) -> Result {
                                        const int turn = ++calls <= 2 ? 0 : calls % 6;
                                        if (turn == 1) return {.status = Status::infeasible};
                                        if (turn == 2) return {.status = Status::time_limit};
                                        if (calls > 2 && turn != 3) fit.push_back(numbers_of(model));
                                        return {.status = turn == 4 ? Status::time_limit : Status::optimal,
                                                .objective = 0,
                                                .solutions = {{model.row_lower[0], 0, 0}},
                                                .seconds = turn == 3 ? 0.01 : 1};
                                      }));
  EXPECT_EQ((std::vector{tally.written, tally.labelled, tally.unsolvable, tally.unsolved, tally.trivial}),
            (std::vector{6, 4, 1, 1, 2}));
  for (int k = 0; k < 6; ++k) {
    const auto file = folder / "more" / fmt::format("like_{:04}.mps", k + 1);
    EXPECT_TRUE(is_synthetic(file));
    EXPECT_EQ(numbers_of(read_model(file)), fit.at(k));
    EXPECT_EQ(exists(std::filesystem::path(file).replace_extension(".sol")), k % 3 != 0);
  }
  EXPECT_THAT([&] { make_lookalikes(files, order(1, {})); },
              ThrowsMessage<InputError>(HasSubstr("in the way")));
}

TEST_F(Lookalikes, GivesUpWhenNoSampleIsFitAndStopsWhenInterrupted) {
  add_plants();
  const auto always = [&](Status status) {
    return make_lookalikes(files, order(3, [&](const Model&) { return Result{.status = status}; }));
  };
  EXPECT_THAT([&] { always(Status::infeasible); }, ThrowsMessage<InputError>(HasSubstr("in a row")));
  EXPECT_TRUE(always(Status::interrupted).interrupted);
  EXPECT_TRUE(std::filesystem::is_empty(folder / "more"));
}

TEST_F(Lookalikes, RefusalsNameTheirCause) {
  const auto refused = [&](const char* cause) {
    EXPECT_THAT([&] { (void)variation(); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  add(plant(1));
  refused("two or more");
  add(plant(1));
  refused("differs");
  files.clear();
  for (int number = 0; number < 3; ++number) add(generate("setcover", std::vector{50, 100}, 1, number));
  refused("of its nonzeros");
  add(plant(1));
  refused("neither by name nor by position");
  add_plants();
  EXPECT_EQ(variation().files.size(), 9) << "a few strangers are left out";
}

}  // namespace
}  // namespace dejamip::lookalike
