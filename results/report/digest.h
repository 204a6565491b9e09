#pragma once

#include <string>
#include <vector>

#include "results/judge/summary.h"
#include "results/report/table.h"
#include "results/run.h"

// What a person is told about a run, apart from its findings; free of any format.
namespace opbench::results {

struct Headline {
  std::string word;  // "PASS", "FAIL" or "BROKEN"
  std::string text;
};

Headline headline(const Run& run, const Summary& summary);

// Which run this is, what it measured and where.
std::vector<std::string> context_lines(const RunInfo& info);

// The verdicts that do not fail a run but should be known: a line for each verdict and reason.
std::vector<std::string> remarks(const Run& run);

Table readable_scores(const std::vector<OmpScore>& scores);
Table readable_cases(const Run& run);

}  // namespace opbench::results
