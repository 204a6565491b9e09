#pragma once

#include "results/store/sqlite.h"

// A diagnosis has the columns that diagnosis_table() gives it.
namespace opbench::results {

// Replaces the diagnosis of a case in a run.
void store_diagnosis(Database& database, std::int64_t run, std::int64_t case_id,
                     const Table& diagnosis);

// Returns the rows of all of a run's diagnoses, each with its case's id in a last column.
Table read_diagnoses(Database& database, std::int64_t run);

}  // namespace opbench::results
