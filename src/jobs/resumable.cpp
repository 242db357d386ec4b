#include "jobs/resumable.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <utility>

namespace dejamip {
namespace {

/// One entry of a journal, as it lies in the file.
struct Event {
  static constexpr std::int64_t reading = -1, timeout = -2;
  std::int64_t what;  ///< One of the above, or the ticket of a job that ended.
  Store::Key job;
  double time;
};

class Resumable final : public Executor {
 public:
  Resumable(std::unique_ptr<Executor> executor, Store& store, std::optional<Store::Key> journal)
      : executor_(std::move(executor)), store_(store), journal_(journal) {
    const std::string bytes = journal ? store.read(*journal).value_or("") : "";
    past_.resize(bytes.size() / sizeof(Event));
    if (!past_.empty()) std::memcpy(past_.data(), bytes.data(), past_.size() * sizeof(Event));
  }

  [[nodiscard]] int slots() const override { return executor_->slots(); }

  double now() override {
    if (const Event* event = upcoming(); event != nullptr && event->what == Event::reading)
      return past_[replayed_++].time;
    go_live();
    return note(Event::reading);
  }

  void start(Ticket ticket, Job job) override {
    Pending& pending = pending_[ticket] = {std::move(job)};
    if (live_) launch(ticket, pending);
  }

  void cancel(Ticket ticket) override {
    if (live_ && !pending_.at(ticket).recalled) executor_->cancel(ticket);
    pending_.erase(ticket);
  }

  std::optional<Done> wait(double until) override {
    if (const Event* event = upcoming()) {
      if (event->what == Event::timeout) {
        ++replayed_;
        return std::nullopt;
      }
      if (std::optional<Done> done = replay(*event)) return done;
    }
    go_live();
    std::optional<Done> done = recall();
    if (!done) {
      done = executor_->wait(until - offset_);
      if (done) store_.put(pending_.at(done->ticket).job, done->run);
    }
    if (done)
      note(done->ticket, store_.key(pending_.extract(done->ticket).mapped().job));
    else
      note(Event::timeout);
    file_.flush();
    return done;
  }

  std::string once(std::string_view name, const std::function<std::string()>& work) override {
    if (!journal_) return work();
    const Store::Key key = store_.key(std::to_string(*journal_).append(name), {});
    if (std::optional<std::string> result = store_.read(key)) return *std::move(result);
    std::string result = work();
    store_.write(key, result);
    return result;
  }

 private:
  struct Pending {
    Job job;
    std::optional<Run> recalled;
  };

  [[nodiscard]] const Event* upcoming() const {
    return !live_ && replayed_ < past_.size() ? &past_[replayed_] : nullptr;
  }

  /// Nothing if the caller has left its earlier path, or the store has lost the run.
  std::optional<Done> replay(const Event& event) {
    const auto found = pending_.find(event.what);
    if (found == pending_.end() || store_.key(found->second.job) != event.job) return std::nullopt;
    std::optional<Run> run = store_.find(found->second.job);
    if (!run) return std::nullopt;
    ++replayed_;
    return Done{pending_.extract(found).key(), std::move(*run)};
  }

  std::optional<Done> recall() {
    for (auto& [ticket, pending] : pending_)
      if (pending.recalled) {
        offset_ += pending.recalled->seconds / slots();
        return Done{ticket, std::move(*pending.recalled)};
      }
    return std::nullopt;
  }

  void go_live() {
    if (std::exchange(live_, true)) return;
    if (replayed_ > 0) offset_ = past_[replayed_ - 1].time - executor_->now();
    if (journal_) {
      store_.write(*journal_, {reinterpret_cast<const char*>(past_.data()), replayed_ * sizeof(Event)});
      file_.open(store_.path(*journal_), std::ios::binary | std::ios::app);
    }
    for (auto& [ticket, pending] : pending_) launch(ticket, pending);
  }

  void launch(Ticket ticket, Pending& pending) {
    pending.recalled = store_.find(pending.job);
    if (!pending.recalled) executor_->start(ticket, pending.job);
  }

  double note(std::int64_t what, Store::Key job = 0) {
    const Event event{what, job, executor_->now() + offset_};
    if (journal_) file_.write(reinterpret_cast<const char*>(&event), sizeof event);
    return event.time;
  }

  std::unique_ptr<Executor> executor_;
  Store& store_;
  std::optional<Store::Key> journal_;
  std::vector<Event> past_;
  std::size_t replayed_ = 0;
  bool live_ = false;
  double offset_ = 0;  ///< Of our clock from the executor's.
  std::ofstream file_;
  std::map<Ticket, Pending> pending_;
};

}  // namespace

std::unique_ptr<Executor> resumable(std::unique_ptr<Executor> executor, Store& store,
                                    std::optional<Store::Key> journal) {
  return std::make_unique<Resumable>(std::move(executor), store, journal);
}

}  // namespace dejamip
