#pragma once

#include <memory>

#include "harness/measure/schedule.h"

namespace opbench::harness {

// This subject is no library. It has the cases that it is given, and a function measures them.
class ScriptedSubject : public Subject {
 public:
  std::vector<Group> list(const Target& target, const Subject* /*other*/) const override {
    std::vector<Case> selected = cases;
    std::erase_if(selected, [&](const Case& c) { return !selects(target, c); });
    return groups_of(selected);
  }

  Case find(const std::string& name) const override { return {name}; }

  bool has(const Case& known) const override {
    return std::ranges::count(cases, known.name, &Case::name) > 0;
  }

  bool selects(const Target& target, const Case& known) const override {
    return matches(target.selectors.values("op")[0], known.name.substr(0, known.name.find('/')));
  }

  void check(const Target& /*target*/, const std::vector<Group>& /*groups*/,
             double /*memory_bytes*/) const override {}
  GpuReport find_gpu(const std::vector<Group>& /*groups*/) const override { return {}; }

  std::unique_ptr<Caller> open_caller(const BuildFile& /*file*/,
                                      const ProcessOptions& /*options*/) const override {
    throw std::logic_error("a scripted subject is only timed");
  }

  std::unique_ptr<Process> open(const BuildFile& file,
                                const ProcessOptions& options) const override {
    struct Scripted : Process {
      explicit Scripted(const ScriptedSubject& owner) : subject(owner) {}

      std::vector<Outcome> measure(const Job& job) override {
        subject.now += kJobSeconds;
        std::vector<Outcome> outcomes;
        for (const JobCase& item : job.cases) outcomes.push_back(subject.script(job, item));
        return outcomes;
      }

      const ScriptedSubject& subject;
    };
    struct Watched : Process {
      Watched(const ScriptedSubject& owner, BuildFile build, Watcher& seer)
          : subject(owner), file(std::move(build)), watcher(seer) {}

      std::vector<Outcome> measure(const Job& job) override {
        if (subject.usage)
          watcher.add(subject.usage(job.cases[0].candidate(file), job.cases[0].id));
        return {Outcome()};
      }

      const ScriptedSubject& subject;
      BuildFile file;
      Watcher& watcher;
    };
    if (options.watcher != nullptr) return std::make_unique<Watched>(*this, file, *options.watcher);
    ++processes;
    return std::make_unique<Scripted>(*this);
  }

  // Its time passes only in jobs and in sleep.
  Timer timer() const {
    return {[this] { return now; }, [this](double seconds) { now += seconds; },
            [this] { return yardstick_ns; }};
  }

  static constexpr double kJobSeconds = 0.01;
  std::vector<Case> cases;
  std::function<Outcome(const Job&, const JobCase&)> script;
  std::function<FileUses(const BuildFile&, const Case&)> usage;  // It says what a watcher sees.
  double yardstick_ns = 1;
  mutable int processes = 0;
  mutable double now = 0;
};

}  // namespace opbench::harness
