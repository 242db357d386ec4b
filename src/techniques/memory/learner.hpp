#pragma once
#include <memory>
#include <string>

#include "techniques/memory/archivist.hpp"
#include "techniques/memory/memory.hpp"
#include "train/learner.hpp"

namespace dejamip {

/// In the layout of the newest example that is related to one of the few before it; null if there is none.
[[nodiscard]] std::shared_ptr<memory::Archivist> archivist_for(Examples examples);

/// Gathers good solutions of many instances with short solves, each starting from those found before, and
/// races the ways to use them. If one wins, it gathers once more and races them again.
class MemoryLearner final : public Learner {
 public:
  [[nodiscard]] std::string_view name() const override { return memory_technique.name; }
  Candidate inherit(const Part& earlier, const Evidence& evidence) override;
  std::optional<Collection> collect(const Evidence& evidence) override;
  std::optional<Candidate> propose(const Evidence& evidence) override;
  [[nodiscard]] std::string excuse() const override { return excuse_; }

 private:
  bool has_something_to_offer(Examples examples);
  [[nodiscard]] Candidate candidate(const memory::Variant& variant) const;

  std::shared_ptr<memory::Archivist> archivist_;
  std::string excuse_;
  int round_ = 0;
  std::size_t proposed_ = 0;  ///< In this round.
};

}  // namespace dejamip
