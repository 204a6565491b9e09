#pragma once

#include <cstdint>
#include <span>

#include "results/run.h"
#include "results/store/agenda.h"
#include "results/store/sqlite.h"

namespace opbench::results {

// Stores one run as it goes. Each call is one transaction.
class RunWriter {
 public:
  // Stores the run as unfinished; its number, UUID and start are given here. One that is resumed
  // has them already.
  RunWriter(Database& database, const RunInfo& info, bool is_resumed = false);

  // Each stays on the run's agenda until it is written, and not as provisional.
  void plan(std::span<const Planned> cases);

  // A case that was stored before is replaced, and its decision dropped unless given again.
  // In a `run`, a final verdict may make this build the case's baseline.
  void write(std::span<const CaseResult> cases, std::span<const Decision> decisions);

  // The time that it has taken so far.
  void note_seconds(double seconds);
  // In a `run`, what was red before and has not been measured as mended becomes red here too.
  void finish(double seconds);

  std::int64_t number() const { return run_id_; }

 private:
  void insert_run(const RunInfo& info);
  std::int64_t case_id(const std::string& name, const Axes& axes);
  void write_case(const CaseResult& result);

  Database& database_;
  std::string library_;
  bool is_gated_;
  std::int64_t machine_id_ = 0;
  std::int64_t build_id_ = 0;
  std::int64_t run_id_ = 0;
};

}  // namespace opbench::results
