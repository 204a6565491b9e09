// This reads the XML reporter of Catch2 2 and 3. Its other reporters leave the benchmarks out.

#include <expat.h>

#include <algorithm>
#include <exception>
#include <memory>

#include <fmt/ranges.h>

#include "results/exchange/formats.h"

namespace opbench::results {
namespace {

std::string attribute_in(const char* const* attributes, std::string_view name) {
  for (; *attributes != nullptr; attributes += 2) {
    if (*attributes == name) return attributes[1];
  }
  return "";
}

// A case is named by its test case, its sections and its benchmark.
class Catch2Reader {
 public:
  Imported read(std::string_view text, std::size_t start) {
    start_ = start;
    text.remove_prefix(start);
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* element, const char** attributes) {
          guarded(self, [&](Catch2Reader& reader) { reader.open(element, attributes); });
        },
        [](void* self, const char* element) {
          guarded(self, [&](Catch2Reader& reader) { reader.close(element); });
        });
    // The text is not declared final, so one that is cut short is no error.
    const XML_Status status =
        XML_Parse(parser_.get(), text.data(), static_cast<int>(text.size()), 0);
    if (problem_) std::rethrow_exception(problem_);
    if (status != XML_STATUS_OK) {
      throw Malformed(offset(),
                      fmt::format("bad XML: {}", XML_ErrorString(XML_GetErrorCode(parser_.get()))));
    }
    imported_.is_partial = depth_ > 0;
    return std::move(imported_);
  }

 private:
  // An exception must not pass through Expat.
  static void guarded(void* self, const auto& work) {
    auto& reader = *static_cast<Catch2Reader*>(self);
    try {
      if (!reader.problem_) work(reader);
    } catch (...) {
      reader.problem_ = std::current_exception();
      XML_StopParser(reader.parser_.get(), XML_FALSE);
    }
  }

  static bool is_named(std::string_view element) {
    return element == "TestCase" || element == "Section" || element == "BenchmarkResults";
  }

  std::size_t offset() const {
    return start_ +
           static_cast<std::size_t>(std::max<XML_Index>(XML_GetCurrentByteIndex(parser_.get()), 0));
  }

  void open(std::string_view element, const char* const* attributes) {
    const auto attribute = [&](std::string_view name) { return attribute_in(attributes, name); };
    if (++depth_ > kDeepestNesting)
      throw Malformed(offset(), fmt::format("it nests more than {} deep", kDeepestNesting));
    if (depth_ == 1 && element != "Catch2TestRun" && element != "Catch")
      throw Malformed(offset(), "this XML is not Catch2's; write it with --reporter xml");
    if (depth_ == 1 && !attribute("name").empty())
      imported_.library = program_name(attribute("name"));
    if (is_named(element)) path_.push_back(attribute("name"));
    if (element == "TestCase") first_of_test_ = imported_.cases.size();
    if (element == "BenchmarkResults") {
      timing_ = {offset(), fmt::to_string(fmt::join(path_, "/"))};
      failure_.reset();
    }
    if (element == "mean") timing_.summary = number_in(attribute("value"));
    if (element == "failed") failure_ = attribute("message");
    if (element == "OverallResult" && attribute("success") == "false") fail_test();
  }

  void close(std::string_view element) {
    --depth_;
    if (is_named(element)) path_.pop_back();
    if (element != "BenchmarkResults") return;
    imported_.cases.push_back(
        failure_ ? CaseResult{timing_.name, {}, Verdict::kFailed, Evidence::kNone, *failure_}
                 : timed_case(timing_));
  }

  // The times of a test case that failed do not count.
  void fail_test() {
    for (CaseResult& c : std::span(imported_.cases).subspan(first_of_test_)) {
      if (c.value) c = {c.name, {}, Verdict::kFailed, Evidence::kNone, "its test case failed"};
    }
  }

  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr),
                                                                  XML_ParserFree};
  std::exception_ptr problem_;
  Imported imported_{.library = "catch2"};
  std::size_t start_ = 0;
  std::size_t depth_ = 0;
  Values path_;
  std::size_t first_of_test_ = 0;
  Timing timing_;
  std::optional<std::string> failure_;
};

}  // namespace

Imported from_catch2(std::string_view text, std::size_t start) {
  return Catch2Reader().read(text, start);
}

}  // namespace opbench::results
