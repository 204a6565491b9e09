#pragma once

#include "harness/cases/target.h"
#include "harness/subjects/python/script.h"

// A script's values go on opbench's axes where they fit, and are attributes elsewhere. As with an
// operator, any shape and any attribute's value may be asked for. The other axes only narrow.
namespace opbench::harness {

// Fills in Script::combinations. Without that, finding one case takes a search through them all.
void index_cases(Script& script);

// Returns the cases that the target asks for. They may repeat.
std::vector<Case> script_cases(const Script& script, const Target& target);

bool selects_script_case(const Script& script, const Target& target, const Case& known);

// Returns null if the script lacks the case.
const Declaration* declaration_of(const Script& script, const Case& known);

// Returns the words that follow `prepare` for a case, or nothing if the script lacks it.
std::optional<std::string> request_for(const Script& script, const Case& c);

}  // namespace opbench::harness
