#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "harness/cli/command.h"
#include "harness/cli/progress.h"
#include "harness/plan/plan.h"
#include "results/report/run_report.h"
#include "results/store/waivers.h"

// Several commands share these options. The functions that read them throw InputError.
namespace opbench::harness {

// Declares --db, --lib, --program, --name and --format, which every command accepts.
void declare_common(Options& options);
std::filesystem::path database_of(const Arguments& arguments);
// Returns the file that --lib or --program gives, or else the built-in library.
std::filesystem::path subject_of(const Arguments& arguments);
// Does the same for a command that cannot work with a program.
std::filesystem::path library_of(const Arguments& arguments);
SubjectOptions subject_options_of(const Arguments& arguments);
// Returns the name of the subject that the options give, or empty text if they give none.
std::string library_name_of(const Arguments& arguments);
Format format_of(const Arguments& arguments);

void declare_selectors(Options& options);
Selection selectors_of(const Arguments& arguments);
// Returns the suite that the operand at this position names, or else the fallback.
Suite suite_of(const Arguments& arguments, std::size_t operand, const std::string& fallback);
// Declares --shard and --gpu-shards.
void declare_split(Options& options);
Target target_of(const Arguments& arguments, const Suite& suite);

void declare_with(Options& options);
void declare_audit(Options& options);
void declare_require_gpu(Options& options);

// Declares --threshold and --timeout.
void declare_timing(Options& options);
results::Limits limits_of(const Arguments& arguments, const Suite& suite = {});
ProcessOptions workers_of(const Arguments& arguments);

// Declares all that `run` and `compare` share. A request sends progress and warnings to `display`.
void declare_run(Options& options);
RunRequest request_of(const Arguments& arguments, const Target& target, ProgressDisplay& display);

// Declares --strict, --no-strict and --max-inconclusive.
void declare_strictness(Options& options);
std::optional<results::Strictness> strictness_of(const Arguments& arguments);

void declare_trust(Options& options);
// Returns the request of a command that only runs archived builds again.
RunRequest archive_request_of(const Arguments& arguments);

// Declares --explain, and returns its number, or 0.
void declare_explain(Options& options);
std::size_t explained_of(const Arguments& arguments);

// Declares --all and --explain.
void declare_report(Options& options);
results::ReportOptions report_options_of(const Arguments& arguments);

// Reads the first operand as a run's number, if there is one.
std::optional<std::int64_t> run_number_of(const Arguments& arguments);

// The stored run is the one that the first operand names. Without an operand, it is the run that
// gives the verdict, among those that match --label and --lib.
void declare_stored_run(Options& options);
results::Run stored_run_of(const Arguments& arguments, Database& database);

// `what` names the number in the error.
std::int64_t parse_positive(const std::string& text, const std::string& what);

// A statement joins --reason and --by to the pattern and the library that they are about.
void declare_statement(Options& options);
results::Statement statement_of(const Arguments& arguments);

}  // namespace opbench::harness
