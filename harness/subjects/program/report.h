#pragma once

#include "harness/process/child.h"
#include "results/exchange/formats.h"

// An unchanged program is driven by its command line, and reports in JSON.
namespace opbench::harness {

// Returns the flags that run the benchmarks of one name, and write their results into a file.
Values flags_to_run(const std::string& name, const MemoryFile& results, double seconds,
                    int repetitions);

// Returns the rows of a report, which may be mixed with whatever else a program prints.
std::vector<results::BenchmarkRow> rows_in(const std::string& text);

// Returns whether Google Benchmark found nothing for the filter that it was given.
bool matched_nothing(const Child& child);

// Throws the Failure of a process that ended well, but reported no result.
[[noreturn]] void fail_without_result(const Child& child);

}  // namespace opbench::harness
