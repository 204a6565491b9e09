#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "harness/cli/command.h"
#include "harness/run/workload.h"
#include "results/report/run_report.h"

// The options that several commands share. Readers throw InputError.
namespace opbench::harness {

// --db, --lib and --format, which every command accepts.
void declare_common(Options& options);
std::filesystem::path database_of(const Arguments& arguments);
std::filesystem::path library_of(const Arguments& arguments);
results::Format format_of(const Arguments& arguments);

void declare_selectors(Options& options);
Selection selectors_of(const Arguments& arguments);
Target target_of(const Arguments& arguments, const std::string& suite);

// --threshold, --omp-tolerance, --timeout and --label.
void declare_measuring(Options& options);
results::Limits limits_of(const Arguments& arguments);
WorkerOptions workers_of(const Arguments& arguments);

// --all
void declare_report(Options& options);
results::ReportOptions report_options_of(const Arguments& arguments);

// `what` names it in the error.
std::int64_t parse_positive(const std::string& text, const std::string& what);

// Writes to standard output, and throws if that fails.
void print(const std::string& text);

}  // namespace opbench::harness
