#pragma once

#include <span>
#include <vector>

#include "harness/process/memory_file.h"
#include "harness/regions/table.h"

namespace opbench::harness {

// A tracer sees and forces the parallel regions of the process that runs under it. Its preloaded
// library stands between the code and the OpenMP runtime. It serves one process at a time.
class RegionTracer {
 public:
  RegionTracer();

  void add_variables(Variables& variables) const;

  // The marks are those of the order's period.
  void give(const RegionOrder& order, const std::vector<bool>& marks = {});

  // Only the calls between these two are logged. The log holds until the next turn begins.
  // Only calls under a program's own timer count from now on. This precedes each process.
  void follow_timer(bool is_on, std::int64_t most_steps);

  void begin_turn();
  std::span<const RegionCall> end_turn();

  // It changes whenever a region ends in a turn.
  std::uint64_t progress() const { return table_->call_count; }
  // Logging a call adds at least this much to its case.
  double overhead_ns() const { return 2 * table_->clock_ns; }
  bool has_overflowed() const { return has_overflowed_; }
  pid_t process() const { return table_->process; }
  const Site& site(int index) const { return table_->sites.at(static_cast<std::size_t>(index)); }
  RegionTable::Timer& timer() { return table_->timer; }

 private:
  Descriptor library_;
  MemoryFile memory_{"opbench-regions"};
  std::shared_ptr<RegionTable> table_ = memory_.map<RegionTable>();
  bool has_overflowed_ = false;
};

}  // namespace opbench::harness
