#include "harness/testing/scripts.h"

namespace opbench::harness {
namespace {

using testing::_;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Pair;

TEST_F(PythonPrograms, AnArchivedPackageIsTheBaselineAfterAnUpgradeInPlace) {
  script(kKernelScript);
  install("env", 100);
  const std::string options = "--python env/bin/python";
  EXPECT_EQ(night(options).coverage(), "new 1");
  const std::size_t files = archived_files();
  install("env", 105);
  const Ending slower = night(options);
  EXPECT_EQ(slower.status, 1) << slower.out << slower.err;
  EXPECT_NEAR(slower.json()["cases"][0]["ratio"].GetDouble(), 1.05, 1e-9);
  EXPECT_EQ(slower.coverage(), "compared 1");
  // The new ones are cost.py, its package's list, and the manifest.
  EXPECT_EQ(archived_files(), files + 3);
  EXPECT_THAT(command("check").out,
              HasSubstr("opbench run --op work --pass forward --dtype float32 --shape 784 --mode "
                        "auto --program bench.py --python env/bin/python --baseline "));
  EXPECT_EQ(command("compare 1 2 --threshold 10% --format json").coverage(), "compared 1");

  EXPECT_EQ(command("accept 'work/*' --reason intended").status, 0);
  EXPECT_THAT(command("prune --older-than 0d").out, HasSubstr("1 archived build "));
  EXPECT_EQ(archived_files(), files);
  const Ending accepted = night(options);
  EXPECT_EQ(accepted.status, 0);
  EXPECT_EQ(accepted.coverage(), "compared 1");
  EXPECT_TRUE(is_empty(folder / "tmp"));
}

TEST_F(PythonPrograms, OfAProjectsOwnPackageOnlyTheCodeIsArchived) {
  script("sys.path.append('src')" + std::string(kKernelScript));
  const std::string code =
      "import os\nCOST = {} * int(open(os.path.dirname(__file__) + '/.env').read()[:1])";
  write("src/kernels/__init__.py", fmt::format(fmt::runtime(code), 100));
  write("src/kernels/.env", "1 letmein");
  write("src/kernels/secrets.yaml", "letmein");
  night();
  write("src/kernels/__init__.py", fmt::format(fmt::runtime(code), 130));
  const Ending slower = night();
  EXPECT_EQ(slower.status, 1) << slower.out << slower.err;
  EXPECT_NEAR(slower.json()["cases"][0]["ratio"].GetDouble(), 1.3, 1e-9);
  EXPECT_EQ(shell("grep -rl letmein opbench.db*").out, "");
}

TEST_F(PythonPrograms, ACommitImportsItsOwnPackageInPlaceOfTheCheckouts) {
  script(kKernelScript);
  write("src/kernels/__init__.py", "COST = 100");
  shell(
      "git init -q; git add .; git -c user.name=a -c user.email=a@b commit -qm Fast; echo 'COST = "
      "150' > src/kernels/__init__.py");
  const Ending ending = shell(
      "PYTHONPATH=$PWD/src opbench compare git:HEAD bench.py --build true --format json "
      "--python " OPBENCH_PYTHON);
  EXPECT_EQ(ending.status, 1) << ending.out << ending.err;
}

TEST_F(PythonPrograms, NoChildOutlivesItsCaseAndLoudErrorsCostLittle) {
  script(R"(
import subprocess
@opbench.case
def daemon():
    subprocess.run("setsid env -i sleep 600 & echo $! >> pids", shell=True)
    return lambda: spend(1000)
@opbench.case
def loud():
    for _ in range(100): os.write(2, b"." * 1000000)
    os.write(2, b"\nits last words")
    os._exit(1)
)");
  EXPECT_THAT(night().by_case("note"),
              ElementsAre(Pair("daemon", ""), Pair("loud", HasSubstr("its last words"))));
  EXPECT_EQ(shell(R"(test -s pids || exit 1; for id in $(cat pids); do
      timeout 60 sh -c "while grep -qs '^State:.[^Z]' /proc/$id/status; do sleep 0.1; done" || exit 1; done)")
                .status,
            0);
}

TEST_F(PythonPrograms, ADamagedFileOfAPackageIsNotRun) {
  script(kKernelScript);
  install("env", 100);
  night("--python env --with my-kernels");
  install("env", 101);
  shell("echo 'COST = 1' > $(grep -l 'COST = 100' opbench.db.libraries/*)");
  EXPECT_THAT(night("--python env --with kernels").by_case("note"),
              Each(Pair(_, HasSubstr("is damaged"))));
}

TEST_F(PythonPrograms, ModulesAndLibrariesBesideTheScriptAreArchivedWithIt) {
  script(R"(
import ctypes, kernels
folder = os.path.dirname(__file__)
ctypes.CDLL(folder + "/libhelper.so")
@opbench.case
def work(): return lambda: spend(kernels.COST * int(open(folder + "/data").read()))
)");
  write("data", "1000");
  write("kernels.py", "COST = 100");
  shell("cp $BUILD/harness/helper_1/libhelper.so .");
  night();
  write("kernels.py", "COST = 102");
  shell("cp $BUILD/harness/helper_2/libhelper.so .");
  const Ending ending = night();
  EXPECT_EQ(ending.coverage(), "compared 1") << ending.out << ending.err;
  EXPECT_NEAR(ending.json()["cases"][0]["ratio"].GetDouble(), 1.02, 1e-9);
}

TEST_F(PythonPrograms, TwoInterpretersArePaired) {
  script(kKernelScript);
  install("old", 100);
  install("new", 110);
  write("wrapper", "#!/bin/sh\nexec new/bin/python \"$@\"\n");
  shell("chmod +x wrapper");
  const Ending ending = command("compare old/bin/python ./wrapper --program bench.py");
  EXPECT_EQ(ending.status, 1) << ending.err;
  EXPECT_THAT(ending.out, AllOf(HasSubstr("+10.0%"), HasSubstr("78.4 µs → 86.2 µs"),
                                HasSubstr("compare old/bin/python ./wrapper quick --op work"),
                                HasSubstr("--mode auto --program bench.py\n"),
                                HasSubstr("the loop's own cost")));
  EXPECT_THAT(command("compare old old --program bench.py").err, HasSubstr("the same build"));
}

TEST_F(PythonPrograms, AnExceptionACrashOrAHangCostsOneCase) {
  script(R"(
import time
def divide(): return 1 / 0
def skip(): raise opbench.Skip("no\ndata")
faults = dict(error=divide, exit=sys.exit, crash=os.abort, hang=lambda: time.sleep(99), skip=skip)
@opbench.case(op=faults)
def fault(op): return op
@opbench.case
def forgot(): return 5
@opbench.case
def missing(): import absent_module
@opbench.case
def sound():
    print("error noise")
    return lambda: spend(1000)
)");
  const Ending ending = night("--python $PYTHON --timeout 3s");
  EXPECT_EQ(ending.status, 3);
  EXPECT_EQ(ending.coverage(), "new 1, skipped 1, failed 6");
  EXPECT_THAT(
      ending.by_case("note"),
      ElementsAre(Pair("crash", HasSubstr("SIGABRT")),
                  Pair("error", AllOf(HasSubstr("ZeroDivisionError"), HasSubstr("bench.py\", line"),
                                      Not(HasSubstr("timing.py")))),
                  Pair("exit", HasSubstr("SystemExit")),
                  Pair("forgot", HasSubstr("must return the call to time")),
                  Pair("hang", HasSubstr("timed out")),
                  Pair("missing", HasSubstr("'absent_module' in " OPBENCH_PYTHON)),
                  Pair("skip", "no data"), Pair("sound", "")));
  EXPECT_THAT(command("check").out, HasSubstr("\n          def divide(): return 1 / 0\n"));
}

TEST_F(PythonPrograms, WhatOnlySomeCallsPayIsInTheVerdictAndInTheTime) {
  const auto write_version = [&](int flush, int collection) {
    script(fmt::format(R"(
import gc, itertools
gc.callbacks.append(lambda phase, info: spend({1} * (phase == "start")))
@opbench.case
def flush():
    calls = itertools.count(1)
    return lambda: spend(100_000 + {0} * (next(calls) % 100 == 0))
@opbench.case
def garbage():
    def call():
        spend(100_000)
        for _ in range(10):
            cycle = []
            cycle.append(cycle)
    return call
)",
                       flush, collection));
  };
  write_version(0, 0);
  night();
  write_version(20'000'000, 20'000'000);
  const Ending ending = night();
  EXPECT_THAT(ending.by_case("verdict"),
              ElementsAre(Pair("flush", "slower"), Pair("garbage", "slower")));
  EXPECT_NEAR(ending.json()["cases"][0]["time_ns"].GetDouble(), 3e5, 2e4);
}

TEST_F(PythonPrograms, AScriptRunsAsItWouldAlone) {
  script(R"(
import multiprocessing, random
def square(x): return x * x
names = ["n1000", "n2000", "n3000", "n4000"]
random.shuffle(names)
for name in names:
    def set_up(ns=int(name[1:]) * int(os.environ["BENCHMARK_SCALE"])): return lambda: spend(ns)
    set_up.__name__ = name
    opbench.case(set_up)
@opbench.case(op=["spawn", "forkserver"])
def pool(op):
    with multiprocessing.get_context(op).Pool(1) as workers:
        ns = workers.apply(square, [300])
    return lambda: spend(ns)
)");
  shell("BENCHMARK_SCALE=10 opbench run --program bench.py --python " OPBENCH_PYTHON);
  EXPECT_EQ(
      command("query --format csv 'SELECT case_name, time_ns FROM timings ORDER BY 1'").out,
      "case_name,time_ns\nforkserver,90000\nn1000,10000\nn2000,20000\nn3000,30000\nn4000,40000\n"
      "spawn,90000\n");
}

TEST_F(PythonPrograms, BadInputNamesItsCause) {
  const auto refusal = [&](const std::string& text, const std::string& options) {
    script(text);
    const Ending ending = night(options.empty() ? "--python $PYTHON" : options);
    EXPECT_EQ(ending.status, 2) << ending.err;
    return ending.err;
  };
  const std::string good = "@opbench.case\ndef work(): return int\n";
  EXPECT_THAT(refusal("import absent", ""),
              HasSubstr("by " OPBENCH_PYTHON ": ModuleNotFoundError: No module named 'absent'"));
  EXPECT_THAT(refusal("def (", ""), HasSubstr("SyntaxError"));
  EXPECT_THAT(refusal("", ""), HasSubstr("declares no case"));
  EXPECT_THAT(refusal(good + good, ""), HasSubstr("declares work twice"));
  EXPECT_THAT(refusal(good, "--python no/python"), HasSubstr("cannot start"));
  EXPECT_THAT(refusal(good, "--python $PYTHON --with absent"),
              HasSubstr("no package called absent"));
  EXPECT_THAT(refusal(good, "--python $PYTHON --op wrok"), HasSubstr("did you mean work?"));
  EXPECT_THAT(command("run --python $PYTHON").err, HasSubstr("name one with --program"));
  EXPECT_THAT(command("run --lib bench.py").err, HasSubstr("--program takes"));
  EXPECT_FALSE(exists(folder / "opbench.db"));
}

// A fork costs as much as 4,096 elements, so a team of two pays from 8,192. Auto takes it from
// 1,024.
constexpr const char* kTeamScript = R"(
state = {}
@opbench.case(shape=[512, 1024, 65536], dtype=["float32"])
def work(shape):
    n, team = shape[0], state["team"]
    is_parallel = team > 1 and (n >= 1024 or "FORCED" in os.environ)
    return lambda: spend(40960 + 10 * n // team if is_parallel else 10 * n)
)";

TEST_F(PythonPrograms, ACaseThatIsSlowerWithItsTeamIsWrong) {
  script(kTeamScript + std::string("opbench.threads(lambda team: state.update(team=team))"));
  const Ending ending = night();
  EXPECT_EQ(ending.status, 1) << ending.err;
  EXPECT_EQ(ending.coverage(), "new 6");
  EXPECT_THAT(ending.by_case("verdict", "omp"),
              ElementsAre(Pair("work/forward/float32/1024/auto", "wrong"), Pair(_, "right"),
                          Pair(_, "right")));
  const Ending sweep =
      command("sweep work --program bench.py --python $PYTHON --shape 2^9..2^16 --plot plot.svg");
  EXPECT_THAT(sweep.out, AllOf(HasSubstr("worst loss 350%"), HasSubstr("parallel wins from here"),
                               Not(HasSubstr("always"))));
  EXPECT_THAT(results::contents(folder / "plot.svg"), HasSubstr("stroke-dasharray"));
}

TEST_F(PythonPrograms, VariablesSetTheTeamAndForceIt) {
  script(kTeamScript + std::string(R"(
state["team"] = int(os.environ.get("TEAM", 0))
opbench.threads("TEAM", always={"FORCED": "1"}))"));
  night("--python $PYTHON --shape 512 --threads 4");
  EXPECT_EQ(command("query --format csv 'SELECT mode, time_ns FROM timings ORDER BY 1'").out,
            "mode,time_ns\nalways,42240\nauto,5120\nnever,5120\n");
}

TEST_F(PythonPrograms, TheAuditTimesAScriptWithoutModesOnOneThread) {
  script(kTeamScript + std::string("state['team'] = int(os.environ['OMP_NUM_THREADS'])"));
  const Ending ending = night("--python $PYTHON --shape 1024 --omp-audit");
  EXPECT_EQ(ending.coverage(), "new 1");
  EXPECT_THAT(ending.by_case("verdict", "omp"), ElementsAre(Pair(_, "wrong")));
}

TEST_F(PythonPrograms, BisectFindsTheCommitOfAPackageThatIsInstalledInPlace) {
  script(kKernelScript);
  install("env", 100);
  shell(R"(git init -q; git add bench.py
    for cost in 100 101 150; do
      echo "COST = $cost" > cost.py; git add cost.py
      git -c user.name=a -c user.email=a@b commit -qm "Cost $cost"
    done)");
  const std::string bisect =
      "bisect work/forward/float32/784/auto --good HEAD~2 --bad HEAD --program bench.py --python "
      "env/bin/python --build \"cp cost.py $(echo $PWD/env/lib/*/site-packages/kernels)\"";
  const Ending found = command(bisect);
  EXPECT_EQ(found.status, 0) << found.err;
  EXPECT_THAT(found.out, HasSubstr("Cost 150"));
}

TEST_F(PythonPrograms, TheNumPySuiteRunsFromItsArchiveAndPythonReadsTheResults) {
  const Ending ending = command(
      "run --program numpy --python $PYTHON --shape 784,16x16,64x450 --mode auto "
      "--format json");
  EXPECT_EQ(ending.status, 0) << ending.out << ending.err;
  EXPECT_EQ(ending.json()["coverage"]["new"].GetInt(), ending.json()["cases"].Size());
  write("show.py", R"(
import opbench
rows = opbench.read()["timings"]
print([row["bytes"] for row in rows if row["case_name"] == "add/forward/float32/784/auto"]))");
  EXPECT_EQ(shell("PYTHONPATH=$BUILD/share/opbench/python " OPBENCH_PYTHON " show.py").out,
            "[9408]\n");
}

}  // namespace
}  // namespace opbench::harness
