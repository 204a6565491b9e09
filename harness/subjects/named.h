#pragma once

#include "harness/subjects/subject.h"

namespace opbench::harness {

// The cases of this subject are another tool's benchmarks, which have names and no axes.
class NamedSubject : public Subject {
 public:
  std::vector<Group> list(const Target& target, const Subject* other) const override;
  Case find(const std::string& name) const override;
  bool has(const Case& known) const override;
  bool selects(const Target& target, const Case& known) const override;
  GpuReport find_gpu(const std::vector<Group>& groups) const override;

 protected:
  // A benchmark of memory has only that metric, and needs no selector for it.
  void add_benchmark(const std::string& name, bool is_of_memory = false);

 private:
  std::vector<Case> all_cases() const;

  std::vector<Case> benchmarks_;
  std::set<std::string> names_;
};

// Only filters and metrics select benchmarks, so a suite's other axes do not apply.
bool selects_benchmark(const Target& target, const Case& known);

}  // namespace opbench::harness
