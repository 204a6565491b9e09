// This reads the XML reporter of Catch2 2 and 3. Its other reporters leave the benchmarks out.

#include <expat.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <set>
#include <span>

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
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* chars, int size) {
      guarded(self, [&](Catch2Reader& reader) {
        if (reader.takes_message_) reader.message_.append(chars, static_cast<std::size_t>(size));
      });
    });
    // The text is not declared final, so one that is cut short is no error.
    const XML_Status status =
        XML_Parse(parser_.get(), text.data(), static_cast<int>(text.size()), 0);
    if (problem_) std::rethrow_exception(problem_);
    if (has_crashed_) return std::move(imported_);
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
      if (!reader.problem_ && !reader.has_crashed_) work(reader);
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
    if (element == "TestCase") {
      first_of_test_ = imported_.cases.size();
      skipped_.clear();
    }
    if (element == "BenchmarkResults") {
      timing_ = {offset(), name()};
      imported_.iterations.push_back(number_in(attribute("iterations")).value_or(0));
      outcome_.reset();
    }
    takes_message_ = element == "Skip" || element == "FatalErrorCondition";
    message_.clear();
    if (element == "mean" && timing_) timing_->summary = number_in(attribute("value"));
    // Catch2 reports a benchmark as failed after a SKIP too.
    if (element == "failed" && !outcome_)
      outcome_ = untimed(Verdict::kFailed, attribute("message"));
    if (element == "OverallResult" && attribute("success") == "false")
      fail_test("its test case failed");
  }

  void close(std::string_view element) {
    --depth_;
    takes_message_ = false;
    if (element == "Skip") skip();
    if (element == "FatalErrorCondition") crash();
    if (element == "BenchmarkResults" && timing_) {
      imported_.cases.push_back(outcome_ ? *outcome_ : timed_case(*timing_));
      timing_.reset();
    }
    if (is_named(element)) path_.pop_back();
  }

  std::string name() const { return fmt::to_string(fmt::join(path_, "/")); }

  CaseResult untimed(Verdict verdict, const std::string& note) const {
    return {name(), {}, verdict, Evidence::kNone, note};
  }

  void skip() {
    const std::string reason = trim(message_);
    CaseResult result = untimed(Verdict::kSkipped, reason.empty() ? "Catch2 skipped it" : reason);
    if (timing_) {
      outcome_ = std::move(result);
    } else if (skipped_.insert(result.name).second) {
      result.route = kWholeTest;
      imported_.cases.push_back(std::move(result));
    }
  }

  // The program ends here, and the tags that it still writes do not match.
  void crash() {
    const std::string note = "it crashed: " + trim(message_);
    if (timing_) {
      imported_.cases.push_back(untimed(Verdict::kFailed, note));
    } else {
      fail_test(note);
    }
    has_crashed_ = true;
  }

  // The times of a test case that failed do not count. It may not have reached any benchmark.
  void fail_test(const std::string& note) {
    const auto cases = std::span(imported_.cases).subspan(first_of_test_);
    for (CaseResult& c : cases) {
      if (c.value) c = {c.name, {}, Verdict::kFailed, Evidence::kNone, note};
    }
    if (!path_.empty() && std::ranges::count(cases, Verdict::kFailed, &CaseResult::verdict) == 0)
      imported_.cases.push_back(
          {.name = path_[0], .verdict = Verdict::kFailed, .note = note, .route = kWholeTest});
  }

  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr),
                                                                  XML_ParserFree};
  std::exception_ptr problem_;
  Imported imported_{.library = "catch2"};
  std::size_t start_ = 0;
  std::size_t depth_ = 0;
  Values path_;
  std::size_t first_of_test_ = 0;
  std::set<std::string> skipped_;      // A generator enters a section many times.
  std::optional<Timing> timing_;       // This is the benchmark that is open.
  std::optional<CaseResult> outcome_;  // It is there if that benchmark failed or was skipped.
  std::string message_;
  bool takes_message_ = false;
  bool has_crashed_ = false;
};

}  // namespace

Imported from_catch2(std::string_view text, std::size_t start) {
  return Catch2Reader().read(text, start);
}

}  // namespace opbench::results
