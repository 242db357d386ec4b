#pragma once
#include "engines/decomposition/subproblem.hpp"
#include "engines/engine.hpp"

namespace dejamip::branch_price {

/// What is asked of one block: the least of cost . x.
struct Question {
  std::span<const double> cost;
  bool exact;          ///< Asks for a long search, which is longer each time that it falls short.
  int wanted;          ///< How many points, at most.
  double interesting;  ///< Points beyond the best should cost less than this.
};

struct Answer {
  /// No point costs less. Infinity if there is none; minus infinity with a ray.
  double bound = -infinity;
  std::vector<Pattern> patterns;  ///< The best comes first.
  bool exact = false;             ///< A longer search would not change the bound.
  double operations = 0;
  const char* method = "";  ///< For the counts.
};

class Pricer {
 public:
  virtual ~Pricer() = default;
  /// Holds until the next call. Returns the operations that it took.
  virtual double confine(const Domain& domain) = 0;
  [[nodiscard]] virtual Answer price(const Question& question) = 0;
  /// True if an exact answer takes microseconds.
  [[nodiscard]] virtual bool is_quick() const { return false; }
  /// Bounds that hold for every point that costs less than `limit`.
  [[nodiscard]] virtual std::vector<Range> implied_bounds(std::span<const double> /*cost*/,
                                                          double /*limit*/) {
    return {};
  }
};

/// By the engine given, or else by the native one for a small block, and by HiGHS or SCIP for a large one.
[[nodiscard]] std::unique_ptr<Pricer> make_mip_pricer(const Formulation& formulation, int group,
                                                      const Task& task, const Engine* engine);

/// For a group that is a packing. What its own search cannot finish goes to `fallback`.
[[nodiscard]] std::unique_ptr<Pricer> make_packing_pricer(const Formulation& formulation, int group,
                                                          const Deadline& deadline,
                                                          std::unique_ptr<Pricer> fallback);

}  // namespace dejamip::branch_price
