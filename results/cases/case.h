#pragma once

#include <cstdint>
#include <map>

#include "results/cases/axes.h"
#include "results/store/archive.h"

namespace opbench::results {

// These are a case's values, by key. An axis that is not set has its default, but a case with no
// parameters, such as an imported one, has no value on any axis.
class Parameters {
 public:
  using Map = std::map<std::string, std::string, std::less<>>;

  Parameters() = default;
  Parameters(std::initializer_list<Map::value_type> values);

  // These throw std::logic_error for a key that is no axis. Empty text stands for no value.
  const std::string& operator[](std::string_view axis) const;
  void set(std::string_view axis, const std::string& value);
  Parameters with(std::string_view axis, const std::string& value) const;

  bool is_default(std::string_view axis) const { return !values_.contains(axis); }
  // A program's case is empty, whatever its metric.
  bool empty() const { return values_.size() == values_.count("metric"); }
  std::int64_t elements() const;
  // Returns each dimension with its extent.
  std::vector<std::pair<std::string, std::int64_t>> sizes() const;
  bool operator==(const Parameters&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(values_, attributes, dimensions);
  }

  Map attributes;     // These keys are not axes. Only those off their defaults are listed.
  Values dimensions;  // If there are any, they name the extents of the shape.

 private:
  Map values_;
};

struct Case {
  std::string name;
  Parameters params = {};
};

inline bool is_on_gpu(const Parameters& params) { return params["device"] == "cuda"; }

// Every metric but time is a count.
inline bool is_count(const Parameters& params) { return !params.is_default("metric"); }

inline std::string metric_of(const Parameters& params) {
  return is_count(params) ? params["metric"] : "time";
}

inline std::string unit_of(const Parameters& params) { return unit_of_metric(metric_of(params)); }

// Returns the same case with another metric.
Case with_metric(const Case& c, const std::string& metric);

// Returns the operator of a case, or else its benchmark's name without the parameters.
std::string family_of(const std::string& name, const Parameters& params);

// Returns "relu/forward/float32/1x3x28x28/auto", then "/key=value" for each dimension and for all
// that is off its default.
std::string case_name(const Parameters& params);
inline Case case_of(const Parameters& params) { return {case_name(params), params}; }

// Returns the name without the shape and the mode: "relu/forward/float32".
std::string kernel_name(const Parameters& params);

}  // namespace opbench::results
