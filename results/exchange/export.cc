#include "results/exchange/export.h"

#include <rapidjson/prettywriter.h>
#include <rapidjson/stringbuffer.h>

#include "results/report/table.h"

namespace opbench::results {

std::string to_benchmark_json(const Run& run, const Repetitions& repetitions) {
  rapidjson::StringBuffer buffer;
  rapidjson::PrettyWriter<rapidjson::StringBuffer> json(buffer);
  json.SetIndent(' ', 2);
  const auto text = [&](const char* key, const std::string& bytes) {
    const std::string value = valid_utf8(bytes);
    json.Key(key);
    json.String(value.data(), static_cast<rapidjson::SizeType>(value.size()));
  };
  const auto whole = [&](const char* key, std::int64_t value) {
    json.Key(key);
    json.Int64(value);
  };
  const auto real = [&](const char* key, double value) {
    json.Key(key);
    json.Double(value);
  };

  const RunInfo& info = run.info;
  json.StartObject();
  json.Key("context");
  json.StartObject();
  text("date", info.started);
  text("executable", info.build.library);
  whole("num_cpus", info.machine.cores);
  text("machine", info.machine.kind());
  if (!info.git_commit.empty()) text("git_commit", info.git_commit);
  json.EndObject();
  json.Key("benchmarks");
  json.StartArray();
  for (std::int64_t family = 0; const CaseResult& c : run.cases) {
    if (!c.time_ns()) continue;
    const auto found = repetitions.find(c.name);
    const std::vector times =
        found == repetitions.end() ? std::vector{*c.time_ns()} : found->second;
    for (std::int64_t index = 0; const double ns : times) {
      json.StartObject();
      text("name", c.name);
      whole("family_index", family);
      whole("per_family_instance_index", 0);
      text("run_name", c.name);
      text("run_type", "iteration");
      whole("repetitions", std::ssize(times));
      whole("repetition_index", index++);
      whole("threads", c.threads_used);
      whole("iterations", 1);
      real("real_time", ns);
      real("cpu_time", ns);
      text("time_unit", "ns");
      Counters counters = c.counters;
      if (c.bytes > 0 && ns > 0)
        counters["bytes_per_second"] = 1e9 * static_cast<double>(c.bytes) / ns;
      for (const auto& [name, value] : counters) real(valid_utf8(name).c_str(), value);
      json.EndObject();
    }
    ++family;
  }
  json.EndArray();
  json.EndObject();
  return std::string(buffer.GetString()) + '\n';
}

}  // namespace opbench::results
