#include "train/train.hpp"

#include <fmt/format.h>

#include <cmath>
#include <random>

#include "io/scratch_files.hpp"
#include "jobs/resumable.hpp"
#include "policy/hash.hpp"
#include "support/simulated_executor.hpp"
#include "train/measures.hpp"
#include "train/summary.hpp"

namespace dejamip {
namespace {

using testing::SimulatedExecutor;
using JobRun = Run;
using Names = std::vector<std::string>;

/// Each candidate multiplies the time of a solve by a factor, and remembers which instances it was fitted on.
class FakeLearner final : public Learner {
 public:
  FakeLearner(std::string name, const std::vector<double>& factors, bool opens = false)
      : name_(std::move(name)), opens_(opens) {
    for (const double factor : factors) {
      const std::string label = fmt::format("{} #{}", factor, candidates_.size());
      candidates_.push_back({label, [this, factor, label](Examples examples) {
                               Part part{name_, 1, {{"label", label}}, {{"factor", {{}, {factor}}}}};
                               for (const Instance* example : examples) part.fields[example->file] = "seen";
                               return part;
                             }});
    }
  }
  [[nodiscard]] std::string_view name() const override { return name_; }
  std::vector<Candidate> openers(const Evidence&) override {
    return opens_ ? candidates_ : std::vector<Candidate>{};
  }
  std::optional<Candidate> propose(const Evidence& evidence) override {
    if (next_ < candidates_.size() && candidates_[next_].label == evidence.held) ++next_;
    return next_ < candidates_.size() ? std::optional(candidates_[next_++]) : std::nullopt;
  }
  /// The older part, with the examples added to those that it has seen.
  Candidate inherit(const Part& earlier, const Evidence&) override {
    return {"inherited", [=, this](Examples examples) {
              Part part = earlier;
              part.tensors["factor"].values[0] *= inherited_factor;
              for (const Instance* example : examples) part.fields[example->file] = "seen";
              return part;
            }};
  }
  /// Gives all its candidates one study, which marks the instances that it sees.
  void add_study(std::vector<std::size_t>& sizes, bool fails = false) {
    const auto fit = [&sizes, fails](Examples examples, const Part& earlier) {
      if (fails) throw std::runtime_error("out of memory");
      Part part = earlier;
      for (const Instance* example : examples) part.tensors[example->file] = {{}, {1}};
      sizes.push_back(examples.size());
      return part;
    };
    for (Candidate& candidate : candidates_) candidate.study = {"study", 1, fit};
  }

  double inherited_factor = 1;

 private:
  std::string name_;
  bool opens_;
  std::vector<Candidate> candidates_;
  std::size_t next_ = 0;
};

std::vector<Instance> numbered(int count) {
  std::vector<Instance> instances;
  instances.reserve(count);
  for (int i = 0; i < count; ++i)
    instances.push_back({fmt::format("day{}.mps", i), static_cast<std::uint64_t>(i)});
  return instances;
}

class Trainer : public testing::ScratchFiles {
 protected:
  JobRun simulate(const Job& job) {
    Policy policy = job.policy.empty() ? Policy{} : Policy::decode(job.policy, "job");
    double factor = 1;
    std::uint64_t variation = job.file_hash + 1000 * seed;
    for (const Part& part : policy.parts) {
      EXPECT_FALSE(part.fields.contains(job.file)) << "a part ran on an instance that it had learned from";
      EXPECT_FALSE(part.tensors.contains(job.file)) << "a study ran on an instance that it had learned from";
      factor *= part.tensors.at("factor").values[0];
      variation = hash_of(part.fields.at("label"), variation);
    }
    if (adjust_factor) factor = adjust_factor(job, policy, factor);
    std::mt19937_64 random(variation);
    const double luck = std::exp(noise * std::normal_distribution()(random));
    JobRun run = testing::steady_run(job, base_seconds * (1 + job.file_hash % 3 / 4.0) * factor * luck);
    if (adjust_run) adjust_run(job, run);
    spent[factor] += run.seconds;
    ++started;
    return run;
  }
  std::unique_ptr<Executor> executor(double interrupt_at = infinity) {
    return std::make_unique<SimulatedExecutor>(
        2, [this](const Job& job) { return simulate(job); }, interrupt_at);
  }
  Training train_with(std::vector<FakeLearner*> fakes, std::unique_ptr<Executor> on = nullptr) {
    options.log = [this](std::string_view line) { log.append(line).append("\n"); };
    std::vector<Instance> instances = numbered(count);
    const std::vector<Learner*> learners(fakes.begin(), fakes.end());
    if (!on) on = executor();
    Training training = train(instances, learners, *on, options);
    EXPECT_LE(on->now(), options.budget);
    return training;
  }
  Training train_on(const std::vector<double>& factors, bool opens = false) {
    FakeLearner learner("a", factors, opens);
    return train_with({&learner});
  }
  static Names labels(const Training& training) {
    Names found;
    for (const Part& part : training.policy.parts) found.push_back(part.name + " " + part.fields.at("label"));
    return found;
  }
  bool summary_has(const Training& training, std::string_view words) const {
    return closing_summary(training, options).find(words) != std::string::npos;
  }

  TrainOptions options{.budget = 600};
  int count = 24, seed = 0, started = 0;
  double base_seconds = 1, noise = 0;
  std::function<double(const Job&, const Policy&, double)> adjust_factor;
  std::function<void(const Job&, JobRun&)> adjust_run;
  std::map<double, double> spent;  ///< By factor.
  std::string log;
};

TEST_F(Trainer, KeepsTheBestOfEachLearnerAndEndsEarly) {
  FakeLearner a("a", {2, 0.8, 0.5, 1}), b("b", {1.5, 0.4}), c("c", {3});
  const Training training = train_with({&a, &b, &c});
  EXPECT_EQ(labels(training), (Names{"a 0.5 #2", "b 0.4 #1"}));
  EXPECT_EQ(training.fates[2].kind, Fate::Kind::lost);
  EXPECT_EQ(training.confirmation->instances, 6);
  EXPECT_NEAR(training.confirmation->untrained / training.confirmation->trained, 5, 0.05);
  EXPECT_NEAR(training.confirmation->worst_ratio, 0.2, 1e-9);
  // The six newest instances take 1.25 s on average, and four fifths of that is saved.
  EXPECT_TRUE(summary_has(training, fmt::format("after {} solves", std::ceil(training.seconds / 1.0))));
  EXPECT_LT(training.seconds, 100);
  EXPECT_TRUE(training.policy.parts[0].fields.contains("day23.mps"))
      << "it was not refitted on all instances";
}

TEST_F(Trainer, FitsAStudyOnEachHalfAndOnceOnThePoolForAllItsCandidates) {
  FakeLearner a("a", {2, 0.8, 0.5});
  std::vector<std::size_t> sizes;
  a.add_study(sizes);
  const Training training = train_with({&a});
  EXPECT_EQ(sizes, (std::vector<std::size_t>{9, 9, 18}));
  EXPECT_TRUE(training.policy.parts.at(0).tensors.contains("day17.mps"));
}

TEST_F(Trainer, AStudyThatFailsCostsItsCandidatesAndNothingElse) {
  FakeLearner a("a", {0.5}), b("b", {0.7});
  std::vector<std::size_t> sizes;
  a.add_study(sizes, true);
  EXPECT_EQ(labels(train_with({&a, &b})), (Names{"b 0.7 #0"}));
  EXPECT_NE(log.find("out of memory"), std::string::npos);
}

TEST_F(Trainer, GoesOnFromAnOlderPolicyAndKeepsThatIfTheUpdateLoses) {
  const Part older{"a", 1, {{"label", "older"}}, {{"factor", {{}, {0.5}}}}};
  const Part stranger{"unknown", 1, {{"label", "other"}}, {{"factor", {{}, {1}}}}};
  options.from = Policy{{older, stranger}};
  FakeLearner a("a", {});
  const Training updated = train_with({&a});
  EXPECT_TRUE(updated.policy.parts.at(0).fields.contains("day23.mps"));
  EXPECT_EQ(updated.policy.parts.at(1), stranger);
  EXPECT_TRUE(summary_has(updated, "with the older policy"));

  a.inherited_factor = 2;
  EXPECT_EQ(train_with({&a}).policy.parts, options.from->parts);

  count = 1;
  options.confirm = false;
  EXPECT_TRUE(train_with({&a}).policy.parts.at(0).fields.contains("day0.mps"));
}

TEST(Split, HoldsBackRealInstancesAlone) {
  std::vector<Instance> instances = numbered(32);
  for (int i = 0; i < 24; ++i) instances[i].file = fmt::format("like_{}.mps", i);
  EXPECT_EQ(split_instances(instances, true).confirm, (std::vector{28, 29, 30, 31}));
}

TEST_F(Trainer, RarelyKeepsNullCandidatesAndUsuallyKeepsAModestGain) {
  noise = 0.15;
  int nulls = 0, gains = 0;
  for (seed = 0; seed < 40; ++seed) {
    nulls += train_on(std::vector(10, 1.0)).policy.parts.size();
    gains += train_on({0.7}).policy.parts.size();
  }
  EXPECT_LE(nulls, 2);
  EXPECT_GE(gains, 34);
}

TEST_F(Trainer, NeverKeepsAGainBelowTheMinimumEffect) {
  const Training training = train_on({1, 0.98});
  EXPECT_TRUE(training.policy.parts.empty());
  EXPECT_TRUE(summary_has(training, "default policy"));
}

TEST_F(Trainer, WritesTheDefaultPolicyIfTheHeldBackInstancesDisagree) {
  adjust_factor = [](const Job& job, const Policy&, double factor) {
    return job.file_hash >= 18 ? 1 / factor : factor;
  };
  const Training training = train_on({0.5});
  EXPECT_TRUE(training.policy.parts.empty());
  EXPECT_EQ(training.fates[0].detail, "its gain was not confirmed");
  EXPECT_TRUE(summary_has(training, "default policy"));
}

TEST_F(Trainer, DropsAPartThatALaterOneMakesNeedless) {
  adjust_factor = [](const Job&, const Policy& policy, double factor) {
    return policy.parts.size() == 2 ? 0.2 : factor;
  };
  FakeLearner a("a", {0.6}), b("b", {0.2});
  EXPECT_EQ(labels(train_with({&a, &b})), Names{"b 0.2 #0"});
  EXPECT_NE(log.find("a: dropped"), std::string::npos);
}

TEST_F(Trainer, KeepsALosingPartWhenAsked) {
  options.keep = {"a"};
  EXPECT_EQ(labels(train_on({3, 1.2})), Names{"a 1.2 #1"});
}

TEST_F(Trainer, SpendsLittleOnSlowCandidates) {
  base_seconds = 300;
  EXPECT_EQ(labels(train_on({0.5, 2, 0.002, 3}, true)), Names{"a 0.002 #2"});
  for (const double slow : {0.5, 2.0, 3.0}) EXPECT_LT(spent[slow], 10 * 0.002 * 1.5 * base_seconds);
}

TEST_F(Trainer, LearnsWhenNoSolveCanFinish) {
  base_seconds = 3000;
  const Training training = train_on({2, 0.25}, true);
  EXPECT_EQ(labels(training), Names{"a 0.25 #1"});
  EXPECT_TRUE(summary_has(training, "an estimated"));
}

TEST_F(Trainer, KeepsItsBudgetAndSaysWhatWasNotTried) {
  for (const double seconds : {0.3, 5.0, 25.0, 1000.0}) {
    base_seconds = seconds;
    FakeLearner a("a", std::vector(2000, 0.99)), b("b", {});
    const Training training = train_with({&a, &b});
    EXPECT_GT(training.seconds, options.budget / 2);
    EXPECT_EQ(training.fates[1].kind, Fate::Kind::not_tried);
  }
  EXPECT_NE(log.find(" left] "), std::string::npos);
}

TEST_F(Trainer, ForThePrimalGoalPrefersEarlySolutionsToEarlyProofs) {
  options.goal = Goal::primal;
  options.time_limit = 5;
  adjust_run = [](const Job&, JobRun& run) {
    run.trace = {{0.01, 200}, {run.seconds > 1.9 ? 0.05 : 0.4, 100}};
  };
  EXPECT_EQ(labels(train_on({0.5, 2})), Names{"a 2 #1"});
}

TEST_F(Trainer, StopsIfTwoSolvesDisagree) {
  adjust_run = [](const Job& job, JobRun& run) {
    if (!job.policy.empty()) run.objective = run.bound = 101;
  };
  try {
    train_on({0.5});
    FAIL();
  } catch (const std::runtime_error& error) {
    EXPECT_TRUE(std::string(error.what()).starts_with("two solves disagree on day")) << error.what();
  }
}

TEST_F(Trainer, GoesOnPastInfeasibleInstancesAndCrashes) {
  adjust_run = [](const Job& job, JobRun& run) {
    if (job.file_hash == 17 || job.file_hash == 23)
      run = {.seconds = 0.01, .status = Status::infeasible, .bound = infinity};
    if (job.policy.find("0.1 #0") != std::string::npos)
      run = {.ending = Ending::crashed, .message = "boom", .seconds = 0.01};
  };
  const Training training = train_on({0.1, 0.5}, true);
  EXPECT_EQ(labels(training), Names{"a 0.5 #1"});
  EXPECT_EQ(training.confirmation->instances, 5);
  EXPECT_NE(log.find("skipping day17.mps, which is infeasible"), std::string::npos);
  EXPECT_NE(log.find("boom"), std::string::npos);
}

TEST_F(Trainer, ResumesWhereItWasStopped) {
  noise = 0.2;
  std::vector<std::size_t> fits;
  const auto attempt = [&](const std::string& cache, double interrupt_at) {
    Store store(folder / cache, {});
    FakeLearner a("a", {1, 0.9, 0.6, 2, 0.4}, true), b("b", {1, 0.7});
    b.add_study(fits);
    return train_with({&a, &b}, resumable(executor(interrupt_at), store, 1));
  };
  const Training whole = attempt("whole", infinity);
  const int needed = std::exchange(started, 0);
  EXPECT_THROW(attempt("halves", whole.seconds / 2), Interrupted);
  const int before = std::exchange(started, 0);
  EXPECT_EQ(labels(attempt("halves", infinity)), labels(whole));
  EXPECT_GT(before, needed / 4);
  EXPECT_LE(before + started, needed + 6);  // Only what was under way is lost.

  started = 0;
  fits.clear();
  EXPECT_EQ(attempt("whole", infinity).seconds, whole.seconds);
  EXPECT_TRUE(fits.empty());
  EXPECT_EQ(started, 0);
}

TEST_F(Trainer, NeedsFiveInstances) {
  count = 4;
  EXPECT_TRUE(testing::refusal([&] { train_on({0.5}); }).starts_with("training needs at least 5"));
  count = 5;
  EXPECT_EQ(labels(train_on({0.5})), Names{"a 0.5 #0"});
}

TEST_F(Trainer, SplitsSoThatNothingIsJudgedOnWhatItLearned) {
  for (const int total : {5, 24, 200}) {
    const Split split = split_instances(numbered(total), true);
    EXPECT_EQ(split.pool.size() + split.confirm.size(), total);
    EXPECT_EQ(split.confirm.front(), split.pool.back() + 1);
    EXPECT_EQ(split.sources(split.confirm.front()), split.pool);
    for (const int instance : split.select) {
      EXPECT_EQ(std::ranges::count(split.sources(instance), instance), 0);
      EXPECT_GE(2 * split.sources(instance).size(), split.pool.size());
    }
  }
  std::vector<Instance> named(8, {"plant.mps"});
  EXPECT_EQ(split_instances(named, true).confirm, (std::vector{3, 7}));
}

TEST_F(Trainer, ScreensFilesInOrderAndChecksTheirLabels) {
  const auto model = [](int side) {
    return fmt::format("Maximize\n 3 x\nSubject To\n x <= {}\nGeneral\n x\nEnd\n", side);
  };
  for (const int day : {2, 9, 10}) save(fmt::format("day{}.lp", day), model(day));
  save("day1.lp", "\\ A copy.\n" + model(2));
  save("day5.lp", "Maximize\n 3 x\nSubject To\n x <=");
  save("day9.sol", "x 8\n");
  save("day10.sol", "x 11\n");
  const auto instances =
      screen(list_model_files(std::vector{folder}), [&](std::string_view line) { log += line; }).instances;
  ASSERT_EQ(instances.size(), 3);
  EXPECT_EQ(instances[2].name(), "day10.lp");
  EXPECT_EQ(instances[1].objective, -24);
  EXPECT_TRUE(instances[2].solution.empty());
  for (const char* words : {"day5.lp", "day1.lp holds the same model", "day10.sol is not feasible"})
    EXPECT_NE(log.find(words), std::string::npos) << log;
}

TEST(Measures, MatchValuesWorkedOutByHand) {
  // No solution for 1 s, half off for 2 s, a fifth off for the last 7 s.
  EXPECT_DOUBLE_EQ(primal_integral({.trace = {{1, 200}, {3, 125}, {12, 100}}}, 100, 10), 1 + 1 + 1.4);
  EXPECT_DOUBLE_EQ(shifted_geometric_mean(std::vector{0.9, 3.9}), 1.9);
  EXPECT_FALSE(contradicts(100.005, 100, 1e-4));
  EXPECT_TRUE(contradicts(100.02, 100, 1e-4));
  EXPECT_TRUE(contradicts(infinity, 100, 1e-4));
  EXPECT_TRUE(contradicts(0, -infinity, 1e-4));
  EXPECT_FALSE(contradicts(infinity, infinity, 1e-4));
}

}  // namespace
}  // namespace dejamip
