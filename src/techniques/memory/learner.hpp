#pragma once
#include <memory>
#include <string>

#include "techniques/memory/archivist.hpp"
#include "techniques/memory/memory.hpp"
#include "train/learner.hpp"

namespace dejamip {

/// Gathers good solutions of many instances with short solves, each starting from those found before, and
/// races the ways to use them. If one wins, it gathers once more and races them again.
class MemoryLearner final : public Learner {
 public:
  explicit MemoryLearner(std::shared_ptr<Readings> readings)
      : readings_(std::move(readings)), archivist_(std::make_shared<memory::Archivist>(readings_)) {}

  [[nodiscard]] std::string_view name() const override { return memory_technique.name; }
  [[nodiscard]] double weight(Goal) const override { return 2; }
  Candidate inherit(const Part& earlier, const Evidence& evidence) override;
  std::optional<Collection> collect(const Evidence& evidence) override;
  std::optional<Candidate> propose(const Evidence& evidence) override;
  [[nodiscard]] std::string excuse() const override { return excuse_; }

 private:
  bool has_something_to_offer(Examples examples);
  [[nodiscard]] Candidate candidate(const memory::Variant& variant) const;

  std::shared_ptr<Readings> readings_;
  std::shared_ptr<memory::Archivist> archivist_;
  std::string excuse_;
  int round_ = 0;
  std::size_t proposed_ = 0;  ///< In this round.
};

}  // namespace dejamip
