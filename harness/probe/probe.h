#pragma once

#include <memory>

#include "harness/names.h"
#include "harness/probe/callgrind.h"
#include "harness/probe/record.h"
#include "harness/process/memory_file.h"
#include "harness/process/temporary_folder.h"

namespace opbench::harness {

// This is how a case was called under a probe. One call is a weighted sum of intervals. That can be
// the difference of two, which leaves out what starting and stopping cost.
struct Calls {
  Outcome outcome = {};
  std::map<std::uint32_t, double> weights = {};  // The keys count the intervals, from 0.
  double count = 1;                              // The sampler's intervals held this many calls.
  std::string python_version = {};
};

// A stack has its innermost frame first.
struct Stack {
  std::vector<Address> addresses = {};
  std::string python = {};  // These are its Python frames, as the interpreter prints them.
  bool is_calling_thread = true;

  auto operator<=>(const Stack&) const = default;
};

// This is what one instrument saw of one call. What it does not measure is 0.
struct Observation {
  Outcome outcome = {};
  double allocations = 0;
  double allocated_bytes = 0;
  double peak_bytes = 0;
  Execution execution = {};
  std::map<Stack, double> stacks = {};  // The values count samples.
  int threads = 0;                      // This many threads had work.
  double denormal_share = 0;
  double page_faults = 0;
  results::Counters hardware = {};
  bool has_partial_counts = false;  // The hardware counted only a part, and so gives nothing.
  std::string python_version = {};
};

// This is opbench's side of the probe, for one process at a time.
class Probe {
 public:
  explicit Probe(Instrument instrument);

  Instrument instrument() const { return instrument_; }
  bool uses_valgrind() const { return dumps_.has_value(); }

  // The process must be our own child. These words must come before its own.
  Values wrapper() const;
  void add_variables(std::map<std::string, std::string>& variables) const;

  // Lets Google Benchmark's timer mark the intervals. `results` is the file that it writes.
  void follow_timer(const MemoryFile& results);

  // Makes each process an interval, our child's descendants too.
  void follow_processes() { record_->follows_processes = true; }

  const ProbeRecord::Totals& totals() const { return record_->totals; }
  // The next calls will take about this long.
  void clear(double seconds);
  Observation read(const Calls& calls) const;

 private:
  void read_heap(const Calls& calls, Observation& seen) const;
  void read_dumps(const Calls& calls, Observation& seen) const;
  void read_samples(const Calls& calls, Observation& seen) const;
  Address address_of(std::uint64_t pointer) const;

  Instrument instrument_;
  Descriptor library_;
  MemoryFile memory_{"opbench-probe"};
  std::shared_ptr<ProbeRecord> record_;
  std::optional<TemporaryFolder> dumps_;
};

}  // namespace opbench::harness
