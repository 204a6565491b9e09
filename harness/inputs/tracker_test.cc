#include "harness/names.h"
#include "harness/testing/scripts.h"

namespace opbench::harness {
namespace {

using testing::_;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

class InputsOfPrograms : public PythonPrograms {
 protected:
  // Each case sets up by its expression, which gives the time of a call.
  void cases(const std::map<std::string, std::string>& costs, const std::string& start = "") const {
    std::string text = "import subprocess\n" + start + '\n';
    for (const auto& [name, cost] : costs) {
      text += fmt::format("@opbench.case\ndef {}():\n  ns = int({})\n  return lambda: spend(ns)\n",
                          name, cost);
    }
    script(text);
  }

  static void expect_ratios(const Ending& ending, double ratio) {
    EXPECT_EQ(ending.status, 1) << ending.out << ending.err;
    const rapidjson::Document json = ending.json();
    for (const auto& entry : json["cases"].GetArray())
      EXPECT_NEAR(entry["ratio"].GetDouble(), ratio, 1e-9) << entry["case"].GetString();
  }
};

TEST_F(InputsOfPrograms, TheBaselineRunsItsOwnChildProgramsAndLateImports) {
  cases({{"direct", "subprocess.check_output('bin/tool')"},
         {"searched", "subprocess.check_output('PATH=$PWD/bin tool', shell=True)"},
         {"python", "subprocess.check_output([sys.executable, 'bin/main.py'])"},
         {"beside", "__import__('late').COST"},
         {"installed", "__import__('kernels').COST"}},
        "import tempfile; kept = tempfile.TemporaryDirectory()");
  const auto write_version = [&](int cost) {
    write("bin/tool", fmt::format("#!/bin/sh\necho {}\n", cost));
    write("bin/main.py", "import part; print(part.COST)");
    for (const char* module : {"bin/part.py", "late.py"})
      write(module, fmt::format("COST = {}", cost));
    install("env", cost);
    // Every interpreter runs this hook, also when it only lists the cases.
    shell(
        fmt::format("chmod +x bin/tool; cd env/lib/*/site-packages; echo 'import hook' > a.pth; "
                    "echo '#{}' > hook.py",
                    cost));
  };
  write_version(900);
  EXPECT_EQ(night("--python env").coverage(), "new 5");
  write_version(1080);
  // The new version of the package has moved its module.
  shell(
      "cd env/lib/*/site-packages/kernels; mkdir new; mv cost.py new; sed -i s/cost/new.cost/ "
      "__init__.py");
  expect_ratios(night("--python env"), 1.2);
  EXPECT_EQ(shell("find . -name '*.opbench-baseline'; ls tmp").out, "");

  EXPECT_EQ(command("accept '*' --reason meant").status, 0);
  EXPECT_EQ(command("prune --older-than 0d").status, 0);
  EXPECT_EQ(shell("grep -lx 'echo 900' opbench.db.libraries/inputs/*").out, "");
  EXPECT_EQ(night("--python env").status, 0);
}

TEST_F(InputsOfPrograms, CodeThatCannotBeReplayedLeavesItsCaseUnchecked) {
  cases({{"alone", "subprocess.check_output('./tool; :', shell=True, env={})"},
         {"open", "subprocess.check_output('./tool')"}});
  shell(R"(printf '#!/bin/sh\necho 1000' > tool; chmod +x tool)");
  night();
  shell("sed -i s/1000/1200/ tool");
  const Ending ending = night();
  EXPECT_THAT(ending.by_case("gap"), ElementsAre(Pair("alone", "dependency"), Pair("open", "")));
  EXPECT_THAT(ending.by_case("note")["alone"], HasSubstr("/tool changed since run 1"));

  Database(folder / "opbench.db", Database::Access::kUpdate)
      .run("UPDATE run SET account = 'other'");
  EXPECT_EQ(night("--python $PYTHON --op open").coverage(), "unchecked 1");
  expect_ratios(night("--python $PYTHON --op open --trust-archive"), 1.2);
  shell("rm -r opbench.db.libraries/inputs");
  EXPECT_EQ(night("--python $PYTHON --op open --trust-archive").coverage(), "unchecked 1");
}

TEST_F(InputsOfPrograms, DataThatChangesComesOrGoesIsUncheckedUntilItIsAccepted) {
  const std::string optional = "open('{0}').read() if os.path.exists('{0}') else 1000";
  cases({{"changes", "open('a').read()"},
         {"comes", fmt::format(fmt::runtime(optional), "b")},
         {"goes", fmt::format(fmt::runtime(optional), "c")},
         {"stays", "open('d').read()"}});
  shell("echo 1001 > a; echo 1003 > c; echo 1004 > d");
  night();
  shell("echo 1010 > a; echo 1020 > b; rm c; touch d");
  for (int time = 0; time < 2; ++time) {
    const Ending ending = night();
    EXPECT_EQ(ending.status, 3);
    EXPECT_THAT(ending.by_case("gap"),
                ElementsAre(Pair(_, "data"), Pair(_, "data"), Pair(_, "data"), Pair("stays", "")));
  }
  EXPECT_EQ(shell("grep -lx 1001 -r opbench.db.libraries").out, "");
  EXPECT_EQ(command("accept '*' --reason meant").status, 0);
  EXPECT_EQ(night().coverage(), "compared 4");
}

TEST_F(InputsOfPrograms, SettingsThatTheSubjectOnceMadeAreDataWhenSomeoneEditsThem) {
  cases({{"work", "open('settings').read()"}},
        "if not os.path.exists('settings'): print(1000, file=open('settings', 'w'), flush=True)");
  night();
  EXPECT_EQ(night().status, 0);
  write("settings", "1200");
  EXPECT_THAT(night().by_case("gap"), ElementsAre(Pair(_, "data")));
  command("accept '*' --reason meant; echo '#' >> bench.py");
  EXPECT_EQ(night().status, 0);
}

TEST_F(InputsOfPrograms, TheBaselineDoesNotFindAPackageThatCameAfterIt) {
  cases({{"work", "cost"}}, "try: from optional import cost\nexcept ImportError: cost = 1000");
  night();
  write("optional.py", "cost = 1200");
  expect_ratios(night(), 1.2);
}

TEST_F(InputsOfPrograms, DataThatWithNamesIsReplayed) {
  cases({{"file", "open('settings').read()"}, {"folder", "open('data/size').read()"}},
        "open('data/.env').read()");
  const std::string options = "--python $PYTHON --with settings --with data";
  shell("mkdir data; echo 1000 > settings; echo 2000 > data/size; echo letmein > data/.env");
  night(options);
  shell("echo 1500 > settings; echo 3000 > data/size");
  expect_ratios(night(options), 1.5);
  EXPECT_EQ(shell("grep -rl letmein opbench.db*").out, "");
}

TEST_F(InputsOfPrograms, FilesThatChangeByThemselvesAndAMovedCheckoutRaiseNoAlarm) {
  cases({{"work", "open('size').read()"}}, R"(
import shutil, sqlite3, tempfile, time
shutil.rmtree("scratch", ignore_errors=True)
os.mkdir("scratch")
with open("scratch/file", "w") as file: print(time.time(), file=file)
open("scratch/file").read()
open("/proc/uptime").read()
with open("log", "a+") as log: print(time.time(), file=log)
with tempfile.NamedTemporaryFile("w", delete=False) as scratch: print(time.time(), file=scratch)
open(scratch.name).read()
if not os.path.isdir("made"):
    os.mkdir("made")
    with open("made/stamp", "w") as stamp: print(time.time(), file=stamp)
open("made/stamp").read()
sqlite3.connect("table.db").execute("SELECT * FROM t").fetchall()
)");
  Database(folder / "table.db", Database::Access::kWrite).run("CREATE TABLE t (x)");
  shell("echo 1000 > size; echo old > log; mkdir moved");
  EXPECT_EQ(night().coverage(), "new 1");
  for (const char* change : {"", "rm -r made", "echo '#' >> bench.py", "rm -r made log",
                             "cp bench.py size table.db moved; rm size; cd moved"}) {
    const Ending ending =
        shell(fmt::format("export TMPDIR=$PWD/tmp OPBENCH_DB=$PWD/opbench.db\n{}\nopbench run "
                          "--program bench.py --python {}",
                          change, OPBENCH_PYTHON));
    EXPECT_THAT(ending.out, testing::StartsWith("PASS  no slowdown")) << change << ending.err;
  }
  Database(folder / "table.db", Database::Access::kWrite).run("INSERT INTO t VALUES (1)");
  shell("echo 1000 > size");
  EXPECT_THAT(night().by_case("note"), Each(Pair(_, HasSubstr("table.db changed"))));
}

TEST_F(InputsOfPrograms, TheBuildsShareNoCache) {
  const auto write_version = [&](int cost) {
    cases({{"named", "compiled('cache/kernel')"}, {"beside", "compiled(__file__ + '.cache')"}},
          fmt::format(R"(
def compiled(cache):
    if not os.path.exists(cache):
        os.makedirs("cache", exist_ok=True)
        with open(cache + str(os.getpid()), "w") as file: file.write("{}")
        os.replace(file.name, cache)
    return open(cache).read()
)",
                      cost));
    shell("rm -rf cache bench.py.cache");
  };
  write_version(1000);
  night();
  write_version(9000);
  expect_ratios(night(), 9);
  expect_ratios(night(), 9);
}

TEST_F(InputsOfPrograms, AWarmCacheDoesNotHideWhatItWasMadeFrom) {
  cases({{"work", "int(open('cache/a').read()) + int(open('cache/b').read())"}},
        "subprocess.run('mkdir -p cache; test -e cache/a || cp k.c cache/a; test -e cache/b || cp "
        "table cache/b', shell=True)");
  shell("echo 1000 > k.c; echo 0 > table");
  night();
  shell("echo 1500 > k.c; rm -r cache");
  expect_ratios(night(), 1.5);
  expect_ratios(night(), 1.5);
  command("accept '*' --reason meant; echo 100 > table; cp table cache/b");
  EXPECT_THAT(night().by_case("note"), ElementsAre(Pair(_, HasSubstr("table changed"))));
}

TEST_F(InputsOfPrograms, TheBaselineDoesNotReplaceWhatTheUserHasMadeBeforehand) {
  const auto write_version = [&](int cost) {
    cases({{"work", "open('made').read()"}}, fmt::format(R"(
if os.path.getmtime("made") < os.path.getmtime(__file__):
    os.remove("made")
    with open("made", "w") as file: file.write("{}")
)",
                                                         cost));
    write("made", std::to_string(cost));
    shell("touch -d '2 hours ago' bench.py; touch -d '1 hour ago' made");
  };
  write_version(1000);
  night();
  write_version(2000);
  expect_ratios(night(), 2);
  EXPECT_EQ(results::contents(folder / "made"), "2000");
}

TEST_F(InputsOfPrograms, ABaselineThatAVariableHasSlowedIsUnchecked) {
  cases({{"work", "os.environ['LEVEL']"}});
  const auto at_level = [&](int level) {
    return shell(fmt::format("LEVEL={} opbench run --program bench.py --format json --python {}",
                             level, OPBENCH_PYTHON));
  };
  at_level(1000);
  EXPECT_EQ(at_level(1500).status, 0);
  EXPECT_THAT(at_level(100'000).by_case("gap"), ElementsAre(Pair(_, "drift")));
  EXPECT_EQ(command("accept '*' --reason meant").status, 0);
  EXPECT_EQ(at_level(100'000).status, 0);
}

TEST_F(InputsOfPrograms, AnOperatorLibrarysBaselineOpensItsOwnPlugIn) {
  const std::string run =
      "cp $BUILD/harness/helper_$v/libhelper.so libplugin.so; opbench run --lib "
      "$BUILD/harness/libopener.so --shape 8,16 --mode never --threshold 100% --changed --format "
      "json";
  EXPECT_EQ(shell("v=1;" + run).coverage(), "new 4");
  EXPECT_THAT(shell("v=2;" + run).by_case("verdict"),
              ElementsAre(Pair(_, "slower"), Pair(_, "slower"), Pair(_, "same"), Pair(_, "same")));
}

}  // namespace
}  // namespace opbench::harness
