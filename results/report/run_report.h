#pragma once

#include <string>

#include "results/report/findings.h"
#include "results/report/format.h"
#include "results/run.h"

namespace opbench::results {

struct ReportOptions {
  Format format = Format::kTable;
  bool colour = false;
  bool all = false;  // Every finding and every case. JSON and CSV always hold them all.
  Invocation invocation = {};
};

// For people: the verdict, the findings, then the rest in a few lines.
std::string render(const Run& run, const ReportOptions& options);

}  // namespace opbench::results
