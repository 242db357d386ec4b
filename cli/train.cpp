#include "train/train.hpp"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "commands.hpp"
#include "engine_options.hpp"
#include "files/files.hpp"
#include "jobs/resumable.hpp"
#include "options.hpp"
#include "output.hpp"
#include "policy/hash.hpp"
#include "predict/outcome.hpp"
#include "process.hpp"
#include "report.hpp"
#include "report/html.hpp"
#include "solve/family.hpp"
#include "techniques/learners.hpp"
#include "techniques/settings/settings.hpp"
#include "train/summary.hpp"
#include "train/update.hpp"
#include "workers.hpp"

namespace dejamip::cli {
namespace {

namespace fs = std::filesystem;

constexpr double default_primal_limit = 30;
/// Of the budget, for reading the files.
constexpr double screening_share = 0.1;

struct Arguments {
  std::vector<fs::path> inputs;
  std::string output, goal;
  std::optional<std::string> from, report;
  std::vector<std::string> only, without, settings;
  int threads = 1;
  TrainOptions options;
};

void require_variants(const Learner& learner, std::span<const std::string> keep) {
  const std::vector<std::string_view> variants = learner.variants();
  for (const std::string_view name : keep)
    if (part_named(name) == learner.name() && name != learner.name() &&
        std::ranges::count(variants, name.substr(learner.name().size() + 1)) == 0)
      throw InputError(variants.empty()
                           ? fmt::format("--keep: there is no '{}'; write {}", name, learner.name())
                           : fmt::format("--keep: there is no '{}'; write {} or {}.{}", name, learner.name(),
                                         learner.name(),
                                         fmt::join(variants, fmt::format(" or {}.", learner.name()))));
}

std::vector<Learner*> choose(std::span<const std::unique_ptr<Learner>> all, const Arguments& arguments) {
  require_parts("--only", arguments.only);
  require_parts("--without", arguments.without);
  std::vector<std::string> keep = arguments.options.keep;
  for (std::string& name : keep) name.resize(part_named(name).size());
  require_parts("--keep", keep);
  std::vector<Learner*> chosen;
  for (const auto& learner : all) {
    const auto in = [&](const auto& names) { return std::ranges::count(names, learner->name()) > 0; };
    const bool kept = in(keep);
    require_variants(*learner, arguments.options.keep);
    if (kept && in(arguments.without))
      throw InputError(fmt::format("{} is named by both --keep and --without", learner->name()));
    if (kept || ((arguments.only.empty() || in(arguments.only)) && !in(arguments.without)))
      chosen.push_back(learner.get());
  }
  if (chosen.empty()) throw InputError("--only and --without leave no part to train");
  return chosen;
}

/// Equal for two commands if one may go on where the other stopped. One with another `--keep` does so
/// for as long as it takes the same steps.
std::string describe(const TrainOptions& options, std::span<Learner* const> learners, int slots,
                     std::span<const fs::path> files) {
  std::string words = fmt::format("train {} {} {} {}", options.budget, static_cast<int>(options.goal),
                                  options.time_limit, slots);
  for (const Learner* learner : learners) words += learner->name();
  if (options.from) words += std::to_string(hash_of(options.from->encode()));
  std::error_code ignored;
  for (const fs::path& file : files)
    words += fmt::format(" {} {}", file.filename().string(), fs::file_size(file, ignored));
  return words;
}

/// The older policy without the parts that are not wanted, and with its goal unless another is given.
void go_on_from(const Arguments& arguments, TrainOptions& options) {
  Policy& older = options.from.emplace(Policy::load(*arguments.from));
  std::erase_if(older.parts,
                [&](const Part& part) { return std::ranges::count(arguments.without, part.name) > 0; });
  const auto measured = [&](const std::string& key) {
    return older.measured.contains(key) ? older.measured.at(key) : "";
  };
  if (arguments.goal.empty() && measured("goal") == "primal") options.goal = Goal::primal;
  if (const double limit = std::strtod(measured(time_limit_key).c_str(), nullptr);
      options.time_limit == infinity && limit > 0)
    options.time_limit = limit;
}

TrainOptions checked_options(const Arguments& arguments) {
  TrainOptions options = arguments.options;
  options.interrupt = process_deadline(infinity);
  options.log = log_progress;
  options.survey = true;
  options.conditions.settings = parse_settings(arguments.settings, options.conditions.engine);
  options.goal = arguments.goal == "primal" ? Goal::primal : Goal::proof;
  if (arguments.from) go_on_from(arguments, options);
  if (options.goal == Goal::primal && options.time_limit == infinity)
    options.time_limit = default_primal_limit;
  if (!(options.budget >= 1 && options.budget < infinity))
    throw InputError("--budget must be finite, and 1 s or more");
  if (options.time_limit <= 0) throw InputError("--time-limit must be more than zero");
  return options;
}

/// The parts were trained for the engine and the knobs that the user fixed, so the policy asks for those.
void add_fixed_settings(const Conditions& conditions, Policy& policy) {
  if (conditions.engine == "auto") return;
  Configuration fixed{conditions.engine, conditions.settings};
  if (const auto part = std::ranges::find(policy.parts, settings_technique.name, &Part::name);
      part != policy.parts.end()) {
    if (Configuration raced = Configuration::from_part(*part); raced.engine == fixed.engine)
      fixed.settings.merge(raced.settings);
    policy.parts.erase(part);
  }
  policy.parts.push_back(fixed.to_part());
}

/// The estimates say nothing on how to solve, so they take no part in the races.
std::optional<Part> take_estimate(Policy& policy) {
  const auto part = std::ranges::find(policy.parts, estimate_part, &Part::name);
  if (part == policy.parts.end()) return std::nullopt;
  Part taken = std::move(*part);
  policy.parts.erase(part);
  return taken;
}

/// The older one stays if it rests on over twice as many instances.
void add_estimate(std::span<const Instance> instances, std::optional<Part> older, double budget,
                  Training& training) {
  std::vector<predict::Observation> seen(instances.size());
  for (std::size_t k = 0; k < instances.size(); ++k)
    seen[k] = {instances[k].file, instances[k].settled ? instances[k].solution : std::vector<double>{},
               training.solve_seconds[k]};
  std::optional<Part> part = predict::fit_estimate(seen, Deadline(0.01 * budget));
  if (!part || (older && predict::examples_behind(*older) > 2 * predict::examples_behind(*part)))
    part = std::move(older);
  if (part) training.policy.parts.push_back(*std::move(part));
}

int run(const Arguments& arguments) {
  TrainOptions options = checked_options(arguments);
  std::optional<Part> older_estimate = options.from ? take_estimate(*options.from) : std::nullopt;
  const auto all = make_learners(options.goal, options.conditions);
  const std::vector<Learner*> learners = choose(all, arguments);
  std::vector<fs::path> files = list_model_files(arguments.inputs);
  std::vector<fs::path> inputs = files;
  std::ranges::transform(files, std::back_inserter(inputs), label_file);
  require_writable(arguments.output, inputs);
  inputs.emplace_back(arguments.output);
  require_outputs({arguments.report}, inputs);
  if (options.from) files = unseen_files(std::move(files), *options.from, log_progress);

  const int slots = std::max(1, arguments.threads / options.conditions.threads);
  std::unique_ptr<Executor> workers = start_workers(slots);
  Store store(Store::default_folder(), Identity::of_this_process());
  const auto executor = resumable(std::move(workers), store,
                                  store.key(describe(options, learners, slots, files), options.conditions));
  auto [instances, family, mixture] = screen(files, log_progress, [&](int count, double size) {
    if (process_deadline(infinity).stopped()) throw Interrupted();
    return enough_to_train(count, size) ||
           (count >= fewest_instances && executor->now() > screening_share * options.budget);
  });
  if (mixture) log_progress("warning: " + *mixture);
  if (options.from) {
    require_same_family(instances, *options.from);
    options.confirm = instances.size() >= fewest_instances;
    family = merge_families(options.from->family, family);
  }

  Training training = train(instances, learners, *executor, options);
  for (const auto& learner : all)
    if (std::ranges::count(learners, learner.get()) == 0)
      training.fates.push_back({std::string(learner->name()), Fate::Kind::not_tried, "left out, as asked"});
  if (options.from && training.confirmation && !training.confirmation->won) {
    training.policy.family = options.from->family;  // Its parts have not learned these instances.
  } else {
    training.policy.family = std::move(family);
    note_as_seen(instances, options.from ? &*options.from : nullptr, training.policy);
  }
  add_fixed_settings(options.conditions, training.policy);
  training.policy.measured = measurements(training, options);
  const std::string summary = closing_summary(training, options);
  const std::string page =
      arguments.report ? to_html(training, options, picture_of_blocks(instances.back().file)) : "";
  add_estimate(instances, std::move(older_estimate), options.budget, training);
  training.policy.save(arguments.output);
  fmt::print("{}Wrote {}\n", summary, arguments.output);
  if (arguments.report) write_file(*arguments.report, page);
  return exit_success;
}

}  // namespace

Action declare_train(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  TrainOptions& options = arguments->options;
  command.add_option("FOLDER|FILE", arguments->inputs, "Past instances, as MPS or LP files")
      ->required()
      ->type_name("");
  command.add_option("-o,--output", arguments->output, "The policy to write")->required()->type_name("FILE");
  add_duration(command, "--budget", options.budget, "Wall time for the whole training");
  command.add_option("--goal", arguments->goal, "Train for the time to a proof, or for good solutions early")
      ->check(CLI::IsMember({"proof", "primal"}))
      ->default_str("proof")
      ->type_name("GOAL");
  command
      .add_option("--from", arguments->from, "Add the instances to this older policy, without starting again")
      ->type_name("FILE");
  add_duration(command, "--time-limit", options.time_limit,
               "The limit that solves will have (30s for --goal primal)");
  add_gap(command, options.conditions.gap);
  add_threads(command, arguments->threads);
  add_count(command, "--solve-threads", options.conditions.threads, "Threads that each solve will have",
            1024);
  add_seed(command, options.conditions.seed);
  add_memory_limit(command, options.conditions.memory_bytes);
  add_engine(command, options.conditions.engine, arguments->settings, "Train for this engine alone");
  add_report(command, arguments->report);
  add_list(command, "--only", arguments->only, "Try no parts but these");
  add_list(command, "--without", arguments->without, "Do not try these parts");
  add_list(command, "--keep", options.keep, "Put these parts into the policy whether or not they win");
  return [arguments] { return run_resumably([&] { return run(*arguments); }); };
}

}  // namespace dejamip::cli
