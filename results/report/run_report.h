#pragma once

#include <string>

#include "results/report/findings.h"
#include "results/report/table.h"
#include "results/run.h"

namespace opbench::results {

struct ReportOptions {
  Format format = Format::kTable;
  bool colour = false;
  bool all = false;  // It shows every finding and every case, as JSON and CSV always do.
  Invocation invocation = {};
};

// People get the verdict, the findings, and then the rest in a few lines.
std::string render(const Run& run, const ReportOptions& options);

}  // namespace opbench::results
