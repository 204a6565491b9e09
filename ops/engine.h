#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>

#include "opbench/ops/cpu/team.h"
#include "opbench/ops/settings.h"
#include "opbench/ops/task.h"
#include "opbench/ops/tuner.h"

namespace opbench::ops {

// An origin says which operator, pass and route a task belongs to.
struct Origin {
  std::string_view name = {};  // The operator's name must outlive the tuner.
  Pass pass = Pass::kForward;
  std::function<double()> twin = {};  // See Guidance. It is not kept.
  std::string_view route = "dense";   // The others are "sparse", "fallback" and "onednn".
};

// A plan is a call that has been checked and given its threads. One caller at a time may run it,
// any number of times. The tensors must outlive it.
class Plan {
 public:
  Plan(std::unique_ptr<Task> task, int threads, const Origin& origin = {})
      : task_(std::move(task)),
        call_(task_->as_one_call()),
        threads_(threads),
        name_(origin.name),
        pass_(origin.pass),
        route_(origin.route) {}

  void run() { threads_ > 1 ? run_on_team() : run_alone(); }

  // The plan takes this many threads of a team that is awake. Under auto, a run that is not worth
  // waking the team takes one.
  int threads() const { return threads_; }
  int threads_used() const { return threads_used_; }  // This is for the last run.
  // Returns whether our own rule has found that threads pay.
  bool is_tuned_for_team() const { return team_ > 1; }
  std::string_view route() const { return route_; }
  Workload workload() const;

 private:
  friend class Engine;

  void run_alone() {
    call_.loop != nullptr ? call_.loop(call_.state, call_.pointers, call_.count) : task_->run(1);
  }
  void run_on_team();

  std::unique_ptr<Task> task_;
  LoopCall call_;
  int threads_;
  int threads_used_ = 1;
  int team_ = 1;
  double gain_ns_ = HUGE_VAL;  // The tuner expects the threads to save this much.
  std::string_view name_;
  Pass pass_;
  std::string_view route_;
};

// Returns a tuner with the profile in OPBENCH_PROFILE, if any. Throws Error if that is refused.
std::shared_ptr<Tuner> default_tuner();

// Copies of an engine share its tuner. Making an engine starts no thread and times nothing.
class Engine {
 public:
  // Throws Error for settings that this machine cannot run.
  explicit Engine(const Settings& settings = {}, std::shared_ptr<Tuner> tuner = default_tuner());

  // Returns an engine with other settings, and the same tuner and primitives.
  Engine with(const Settings& settings) const;

  Plan plan(std::unique_ptr<Task> task, const Origin& origin = {}) const;

  // Returns the tuner's estimate. If costs do not decide, it measures nothing and returns nullopt.
  std::optional<Tuner::Estimate> estimate(const Plan& plan) const;

  Isa isa() const { return *settings_.isa; }
  int team() const { return settings_.threads; }
  Tuner& tuner() const { return *tuner_; }
  const Settings& settings() const { return settings_; }

  // Returns the cache for oneDNN. The one part that knows its type makes it on first use.
  template <class Cache>
  Cache& onednn_cache() const {
    std::call_once(onednn_->once, [&] { onednn_->cache = std::make_shared<Cache>(); });
    return *static_cast<Cache*>(onednn_->cache.get());
  }

 private:
  struct Slot {
    std::once_flag once;
    std::shared_ptr<void> cache;
  };

  // Returns the mode that auto stands for with this workload.
  Mode auto_mode(const Workload& workload) const;

  Settings settings_;
  std::shared_ptr<Tuner> tuner_;
  std::shared_ptr<Slot> onednn_ = std::make_shared<Slot>();
};

}  // namespace opbench::ops
