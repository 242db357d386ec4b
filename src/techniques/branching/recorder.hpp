#pragma once
#include <mutex>

#include "model/deadline.hpp"
#include "techniques/branching/ranker.hpp"
#include "techniques/branching/samples.hpp"

namespace dejamip::branching {

/// What training asks of one recording solve.
struct Order {
  /// The simplex expert may take this long, and three times as long as the rest of the solve besides.
  double head_start = 0;
  /// At most so many samples get what the ADMM expert needs. Without `probes`, only those are taken.
  int parents = 0;
  bool probes = true;
  double bulk = 0;              ///< The most that the samples' graphs and LPs may hold.
  std::vector<double> optimum;  ///< Empty, or the best known solution.
  bool heads_for_optimum = false;

  /// Adds it to a part with a form.
  void store(Part& part) const;
  [[nodiscard]] static std::optional<Order> from_part(const Part& part);
};

/// What the recorders of one solve share.
struct Journal {
  explicit Journal(Order order) : order(std::move(order)) {}

  std::mutex mutex;
  Order order;  ///< Its allowances are used up as the solve goes on.
  std::vector<Tree> trees;
  Deadline clock;
  double expert_seconds = 0;
  std::size_t candidates = 0;
};

/// The expert tries no more candidates at a node than this: the driver's favourites, and as many at random.
inline constexpr int most_tried = 32;

/// A rule that samples about as many nodes at each depth. With a `driver` it always follows that, as DAgger
/// asks. Without one it follows the expert where it has asked it, and else the pseudocosts.
[[nodiscard]] std::unique_ptr<BranchingRule> make_recorder(std::shared_ptr<Journal> journal,
                                                           std::optional<Ranker> driver);

}  // namespace dejamip::branching
