#pragma once
#include <vector>

#include "train/lab.hpp"
#include "train/measures.hpp"

namespace dejamip {

enum class Verdict { open, won, lost };

/// A run that a duel is waiting for.
struct Request {
  Contender contender;
  int instance;
  double cap;
};

/// How a rival stands against the holder.
struct Standing {
  Verdict verdict = Verdict::open;
  Estimate gain;
  std::vector<Request> wanted;  ///< The first is needed; the others are likely to be.
};

/// Who must prove itself. A rival that only lacks one of the holder's parts wins a tie.
enum class Burden { rival, holder };

/// The selection instances in the cheapest order for a duel: first those on which both have run, then
/// those on which the holder has. The latter start at `turn`, so that no lucky run decides every duel; while
/// they are few, a new one goes before them.
[[nodiscard]] std::vector<int> duel_order(const Lab& lab, const Contender& holder, const Contender& rival,
                                          int turn);

/// Compares two contenders in pairs of runs, instance by instance, as far as the lab's runs go. A rival's
/// run is capped where it would have lost, and the dearer the runs, the sooner a rival is given up.
[[nodiscard]] Standing compare(const Lab& lab, const Contender& holder, const Contender& rival,
                               std::span<const int> order, Burden burden = Burden::rival);

}  // namespace dejamip
