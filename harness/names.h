#pragma once

#include "results/judge/ancestry.h"
#include "results/judge/group_record.h"
#include "results/report/table.h"
#include "results/store/sqlite.h"

// The harness uses these names from results/ without their namespace.
namespace opbench::harness {

using results::all_axes;
using results::at;
using results::Axis;
using results::BuildFile;
using results::Case;
using results::CaseResult;
using results::choose;
using results::contains;
using results::Database;
using results::Dependency;
using results::find_axis;
using results::find_named;
using results::Format;
using results::Gap;
using results::GroupRecord;
using results::GroupVerdicts;
using results::InputError;
using results::is_count;
using results::JobCase;
using results::kCommitPrefix;
using results::Lineage;
using results::lower;
using results::matches;
using results::Outcome;
using results::Pairing;
using results::Parameters;
using results::parse_number;
using results::RunInfo;
using results::split;
using results::SubjectOptions;
using results::Table;
using results::trim;
using results::unknown;
using results::Values;
using results::Verdict;

}  // namespace opbench::harness
