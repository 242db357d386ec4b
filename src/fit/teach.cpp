#include "fit/teach.hpp"

#include <algorithm>
#include <random>

#include "fit/first_network.hpp"
#include "nn/require.hpp"

namespace dejamip::nn {
namespace {

constexpr double cooling_share = 0.35;
constexpr int warming_steps = 10, checkpoints = 8;
/// At the full rate the loss wavers by this share, and so later weights win unless they are worse by more.
constexpr double loss_noise = 0.02;

/// A wider layer sums more changes, and so needs smaller ones. So does a network that has learned already.
double full_rate(const Lesson& lesson) {
  const Shape& shape = lesson.shape;
  const double pace = !lesson.has_choices() ? 1
                      : shape.has_scorer()  ? 0.4
                                            : 0.15;  // One node is a noisy lesson.
  return pace * (lesson.start ? 0.005 : 0.02) *
         std::sqrt(32.0 / (shape.has_graph() ? shape.width : shape.scorer.width));
}

/// Adam's first steps are the same size for every weight, whatever its gradient.
double warmth(int steps_taken) { return std::min(1.0, (steps_taken + 1.0) / warming_steps); }

/// Deals examples in a new random order each time round.
class Deck {
 public:
  Deck(std::vector<int> examples, std::mt19937& random) : examples_(std::move(examples)), random_(random) {}

  int draw() {
    if (drawn_ % examples_.size() == 0) std::ranges::shuffle(examples_, random_);
    return examples_[drawn_++ % examples_.size()];
  }

 private:
  std::vector<int> examples_;
  std::mt19937& random_;
  std::size_t drawn_ = 0;
};

/// Nothing can be learned by heart unless it is seen several times.
int count_aside(int examples, int steps) {
  return steps < 4 * examples ? 0 : std::min((examples + 2) / 7, std::max(4, examples / 16));
}

/// Leaves the student at its best checkpoint, and returns the steps that led there.
int search(Student& student, Deck deck, const std::vector<int>& aside, int steps, double rate) {
  Network best = student.network();
  int best_step = 0;
  double best_loss = std::numeric_limits<double>::infinity();
  for (int checkpoint = 1, step = 0; checkpoint <= checkpoints; ++checkpoint) {
    for (; step < 1.0 * steps * checkpoint / checkpoints; ++step)
      student.learn(deck.draw(), rate * warmth(step));
    double loss = 0;
    for (const int example : aside) loss += student.loss(example);
    best_loss = std::min(best_loss, loss);
    if (loss > (1 + loss_noise) * best_loss) continue;
    best = student.network();
    best_step = step;
  }
  student.restore(best);
  return best_step;
}

}  // namespace

Network teach(const Lesson& lesson, Device device) {
  check(lesson);
  std::mt19937 random(lesson.seed);
  std::vector<int> examples;
  for (int index = 0; index < lesson.examples.size(); ++index)
    if (has_labels(lesson.examples[index])) examples.push_back(index);
  std::ranges::shuffle(examples, random);
  const auto cut = examples.end() - count_aside(static_cast<int>(examples.size()), lesson.steps);

  Student student(lesson.start ? *lesson.start : first_network(lesson), lesson, device);
  const double rate = full_rate(lesson);
  const int searched = search(student, Deck({examples.begin(), cut}, random), {cut, examples.end()},
                              lesson.steps - static_cast<int>(cooling_share * lesson.steps), rate);
  const auto cooling_steps = static_cast<int>(searched * cooling_share / (1 - cooling_share));
  Deck deck(examples, random);
  for (int left = cooling_steps; left > 0; --left)
    student.learn(deck.draw(), rate * warmth(searched) * left / cooling_steps);

  Network network = student.network();
  for (const auto& [name, matrix] : network.weights)
    if (!all_finite(matrix.values)) throw std::runtime_error("the fit diverged");
  return network;
}

}  // namespace dejamip::nn
