#pragma once

#include <span>

#include "results/entry.h"
#include "results/secrets.h"
#include "results/store/writer.h"

namespace opbench::results {

// This is the only way in which a build becomes a baseline: `run`, `accept` and `merge` come here.
void move_baseline(Database& database, const Move& move);

// Completes the verdicts of a `run` or an import with the findings that are open from earlier ones.
void carry_findings(Database& database, std::int64_t run, std::string_view command);

// A RunWriter stores one run as it goes. Each call is one transaction. No secret is stored.
class RunWriter {
 public:
  // The run is stored as unfinished, unless it is resumed and so is there already.
  RunWriter(Database& database, RunInfo info, bool is_resumed = false);

  // Each case stays on the run's agenda until a final result is written for it.
  void plan(std::span<const Planned> cases);

  // A case that was stored before is replaced, and its decision is dropped unless given again. In a
  // `run`, a final verdict may make this build the case's baseline.
  void write(std::span<const CaseResult> cases, std::span<const Decision> decisions);

  // In a `run`, what was red before and has not been measured as mended becomes red here too.
  void finish(double seconds);

  std::int64_t number() const { return claim_.run; }

 private:
  Database& database_;
  std::string library_;
  bool is_gated_;
  Secrets secrets_;
  Move claim_;  // It holds the machine, build and run that all moves of this run share.
};

}  // namespace opbench::results
