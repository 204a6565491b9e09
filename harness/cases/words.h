#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "opbench/ops/text.h"
#include "results/error.h"
#include "results/pattern.h"

// Words as people type them: in any letter case, with spaces around, and sometimes misspelt.
namespace opbench::harness {

using ops::lower;
using ops::parse_number;
using ops::split;
using ops::trim;
using results::InputError;
using results::matches;

// `"flaot32" is unknown; did you mean float32?`, or else with the choices. Where those are too many
// to list, `advice` stands in for them.
std::string unknown(std::string_view word, std::span<const std::string_view> choices,
                    std::string_view advice = "");

// The index of a word among the choices. Throws InputError.
std::size_t choose(std::string_view word, std::span<const std::string_view> choices);

// Runs `work`, and puts `place` before the message of an InputError from it.
template <class Work>
auto at(const std::string& place, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(place + ": " + error.what());
  }
}

}  // namespace opbench::harness
