#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "harness/cli/command.h"
#include "harness/cli/progress.h"
#include "harness/run/recording.h"
#include "results/report/run_report.h"

// The options that several commands share. Readers throw InputError.
namespace opbench::harness {

// --db, --lib and --format, which every command accepts.
void declare_common(Options& options);
std::filesystem::path database_of(const Arguments& arguments);
std::filesystem::path library_of(const Arguments& arguments);
// The name of the library that --lib gives, or empty.
std::string library_name_of(const Arguments& arguments);
results::Format format_of(const Arguments& arguments);

void declare_selectors(Options& options);
Selection selectors_of(const Arguments& arguments);
// The suite that an operand names, if there is one at that place.
Suite suite_of(const Arguments& arguments, std::size_t operand, const std::string& fallback);
// --shard and --gpu-shards.
void declare_split(Options& options);
Target target_of(const Arguments& arguments, const Suite& suite);

void declare_require_gpu(Options& options);

// --threshold and --timeout.
void declare_timing(Options& options);
results::Limits limits_of(const Arguments& arguments, const Suite& suite = {});
WorkerOptions workers_of(const Arguments& arguments);

// Those, the selectors, and the rest of what `run` and `compare` take. Progress and warnings go to
// the display.
void declare_run(Options& options);
RunRequest request_of(const Arguments& arguments, const Suite& suite, ProgressDisplay& display);

// --strict and --max-inconclusive
void declare_strictness(Options& options);
std::optional<results::Strictness> strictness_of(const Arguments& arguments);

// --all
void declare_report(Options& options);
results::ReportOptions report_options_of(const Arguments& arguments);

// The first operand, if there is one.
std::optional<std::int64_t> run_number_of(const Arguments& arguments);

// The run that this names; or else the one that gives the verdict, among those of --label and
// --lib.
void declare_stored_run(Options& options);
results::Run stored_run_of(const Arguments& arguments, results::Database& database);

// `what` names it in the error.
std::int64_t parse_positive(const std::string& text, const std::string& what);

}  // namespace opbench::harness
