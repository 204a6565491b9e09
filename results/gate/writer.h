#pragma once

#include <span>

#include "results/gate/baselines.h"
#include "results/secrets.h"
#include "results/store/writer.h"

namespace opbench::results {

// Stores an unfinished run without its secrets, and returns it with its id and number. With the id
// of a `sibling`, it becomes a further part of that run.
RunInfo begin_run(Database& database, RunInfo info, std::int64_t sibling = 0);

// A RunWriter stores one part of a run as it goes. Each call is one transaction. No secret is
// stored.
class RunWriter {
 public:
  // It begins the run, unless that has an id and so is there already.
  RunWriter(Database& database, const RunInfo& info);

  // Each case stays pending until a final result is written for it.
  void plan(std::span<const Planned> cases);

  // A case that was stored before is replaced, and its decision is dropped unless given again. In a
  // `run`, a result bears on the case's findings, and a final one may make this build its baseline.
  void write(std::span<const CaseResult> cases, std::span<const Decision> decisions);

  // In a `run`, the cases that are still pending carry their findings.
  void finish(double seconds);

  std::int64_t id() const { return lineage_.head().id; }
  const Lineage& lineage() const { return lineage_; }

 private:
  void follow_baseline(std::int64_t case_id, const CaseResult& result);
  bool has_new_compiler(const std::string& baseline);

  Database& database_;
  Secrets secrets_;
  Lineage lineage_;
  Renamed renamed_;
  std::int64_t machine_id_;
  std::int64_t build_id_;
  std::map<std::string, bool> new_compilers_;  // The keys are the hashes of baselines.
};

}  // namespace opbench::results
