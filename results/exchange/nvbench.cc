#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "results/exchange/formats.h"

namespace opbench::results {
namespace {

// A state's time is the first of these tags that it has. "walltime" covers the whole measurement.
constexpr std::array<std::string_view, 4> kTimeTags{
    "nv/cold/time/gpu/mean", "nv/batch/time/gpu/mean", "nv/cpu_only/time/cpu/mean",
    "nv/cold/time/cpu/mean"};

CaseResult case_of(const std::string& benchmark, const Json& state) {
  const std::string& axes = state["name"].text;
  CaseResult result{axes.empty() ? benchmark : benchmark + "/" + axes, {}};
  for (const Json& summary : state["summaries"].items) {
    for (const Json& datum : summary["data"].items) {
      const auto value = datum["value"].kind == Json::Kind::kNumber
                             ? datum["value"].number
                             : number_in(datum["value"].text);
      if (datum["name"].text == "value" && value && std::isfinite(*value))
        result.counters[summary["tag"].text] = *value;
    }
  }
  const auto* tag = std::ranges::find_if(
      kTimeTags, [&](std::string_view one) { return result.counters.contains(std::string(one)); });
  if (state["is_skipped"].is_true() || tag == kTimeTags.end()) {
    result.note = state["skip_reason"].text.empty() ? "it has no time" : state["skip_reason"].text;
    // nvbench reports a state that threw as skipped, with these words.
    const bool threw = word_of(result.note).starts_with("unexpected error");
    result.verdict = threw ? Verdict::kFailed : Verdict::kSkipped;
    result.counters.clear();
    return result;
  }
  result.value = 1e9 * result.counters[std::string(*tag)];
  if (*result.value < 0) throw Malformed(state.offset, result.name + " has a negative time");
  result.threads_used = 1;
  if (const auto rate = result.counters.find("nv/cold/bw/global/bytes_per_second");
      rate != result.counters.end())
    result.bytes = std::llround(std::clamp(rate->second * *result.value / 1e9, 0.0, 1e18));
  return result;
}

}  // namespace

Imported from_nvbench(const Json& root) {
  Imported imported;
  const std::vector<Json>& arguments = root["meta"]["argv"].items;
  if (!arguments.empty() && !program_name(arguments[0].text).empty())
    imported.library = program_name(arguments[0].text);
  std::vector<std::string> devices;
  for (const Json& device : root["devices"].items) devices.push_back(device["name"].text);
  imported.machine.gpu = imported.machine.name = fmt::to_string(fmt::join(devices, ", "));

  for (const Json& benchmark : root["benchmarks"].items) {
    if (benchmark.is_whole && benchmark["states"].kind != Json::Kind::kList)
      throw Malformed(
          benchmark.offset,
          "a benchmark has no list of states, as nvbench has written since its JSON version 1");
    for (const Json& state : benchmark["states"].items) {
      if (!state.is_whole) continue;
      if (benchmark["name"].text.empty())
        throw Malformed(benchmark.offset, "a benchmark has no name");
      imported.cases.push_back(case_of(benchmark["name"].text, state));
    }
  }
  return imported;
}

}  // namespace opbench::results
