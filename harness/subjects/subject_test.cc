#include "harness/subjects/subject.h"

#include "harness/run/compare.h"
#include "harness/testing/scripts.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

// These tests work in their own folder, where the subjects lie. Their directory is "data".
class DirectoryOfPrograms : public PythonPrograms {
 protected:
  DirectoryOfPrograms() {
    fs::current_path(folder.path());
    fs::create_directory("data");
    request.database = "opbench.db";
    request.say = [](const std::string& /*text*/) {};
    request.target.suite = {.name = "all", .blocks = {{}}, .is_default = true};
    request.target.options.directory = "data";
    request.schedule.limits.threshold = 1;
    request.schedule.processes.program = kProgram;
  }
  ~DirectoryOfPrograms() override { fs::current_path(before_); }

  void commit() const {
    shell("git init -q; git add .; git -c user.name=a -c user.email=a@b commit -qm First");
  }

  CaseResult compare(const std::string& base, const std::string& candidate) const {
    const results::Run run = run_comparison(request, {base, candidate}, false);
    EXPECT_EQ(run.cases.size(), 1U);
    return run.cases.at(0);
  }

  static void expect_ratio(const CaseResult& result, double ratio) {
    EXPECT_EQ(result.gap, Gap::kNone) << result.note;
    EXPECT_NEAR(result.ratio.value_or(results::Interval{0}).estimate, ratio, 1e-6) << result.note;
  }

  RunRequest request;

 private:
  fs::path before_ = fs::current_path();
};

TEST_F(DirectoryOfPrograms, BothProgramsAreTimedAndCountedInIt) {
  shell(
      "cp $BUILD/harness/renamed_program_[12] .; echo 1e-3 >data/old.txt; echo 4e-3 >data/new.txt");
  request.target.selectors.set_filter({"parse*"});
  expect_ratio(compare("renamed_program_1", "renamed_program_2"), 4);
  request.target.selectors.set_axis("metric", {"allocations"});
  const CaseResult counted = compare("renamed_program_1", "renamed_program_2");
  EXPECT_EQ(counted.verdict, Verdict::kSame) << counted.note;
}

TEST_F(DirectoryOfPrograms, ALibraryIsFoundFromOursAndItsPluginFromItsOwn) {
  shell(
      "cp $BUILD/harness/libopener.so .; cp $BUILD/harness/helper_1/libhelper.so "
      "data/libplugin.so");
  request.target.selectors.set_axis("op", {"opens"});
  request.target.selectors.set_axis("shape", {"8"});
  request.target.selectors.set_axis("mode", {"auto"});
  const CaseResult result = compare("libopener.so", "libopener.so");
  EXPECT_EQ(result.verdict, Verdict::kSame) << result.note;
}

TEST_F(DirectoryOfPrograms, AScriptIsListedInItAndItsInterpreterIsFoundFromOurs) {
  script(std::string("assert os.environ['PWD'] == os.getcwd(); open('marker')") + kKernelScript);
  write("data/marker", "");
  install("env", 100);
  const auto subject = open_subject({"bench.py"}, {}, {.python = "env", .directory = "data"});
  EXPECT_TRUE(subject->listing_uses.contains(fs::canonical("data/marker")));
  EXPECT_EQ(options_to_reopen(subject->stated_options, {}).directory, "data");
}

TEST_F(DirectoryOfPrograms, AMissingOneIsBadInput) {
  EXPECT_THAT([] { open_subject({kVersion1}, {}, {.directory = "absent"}); },
              testing::ThrowsMessage<InputError>(testing::ContainsRegex("no folder /.*/absent")));
}

TEST_F(DirectoryOfPrograms, ACommitsProgramFindsAFileThatWasRenamedSince) {
  shell("cp $BUILD/harness/renamed_program_1 bench; echo 1e-3 >data/old.txt");
  commit();
  shell("cp $BUILD/harness/renamed_program_2 bench; rm data/*; echo 4e-3 >data/new.txt");
  request.target.options.build = "true";
  request.target.selectors.set_filter({"parse*"});
  expect_ratio(compare("git:HEAD", "bench"), 4);
}

TEST_F(DirectoryOfPrograms, ACommitsScriptReadsItsOwnFilesAndBorrowsADownload) {
  script(R"(
@opbench.case
def work():
    ns = int(open("cost").read()) * int(open("download").read())
    return lambda: spend(ns)
)");
  write("data/cost", "10");
  commit();
  write("data/cost", "30");
  write("data/download", "100");
  request.target.options.build = "true";
  request.target.options.python = OPBENCH_PYTHON;
  expect_ratio(compare("git:HEAD", "bench.py"), 3);
}

}  // namespace
}  // namespace opbench::harness
