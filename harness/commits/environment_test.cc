#include "harness/testing/repository.h"
#include "harness/testing/scripts.h"

namespace opbench::harness {
namespace {

using testing::HasSubstr;

// Like pip, this installs into the environment of the interpreter that runs it.
constexpr const char* kInstaller = R"(
import shutil, site
target = site.getsitepackages()[0] + "/kernels"
shutil.rmtree(target, ignore_errors=True)
shutil.copytree("src/kernels", target)
)";

class InstallingBuild : public Repository {
 protected:
  void SetUp() override {
    Repository::SetUp();
    write("bench.py", std::string(kScriptedClock) + kKernelScript);
    write("install.py", kInstaller);
    write("src/kernels/__init__.py", "COST = 100\n");
    ASSERT_EQ(inside("commit; echo 'COST = 1500' > src/kernels/__init__.py; commit; " OPBENCH_PYTHON
                     " -m venv --without-pip ../env && ../env/bin/python install.py")
                  .status,
              0);
  }

  Ending compare(const std::string& options) const {
    return inside(R"(PATH="$TOP/env/bin:$PATH"; opbench compare git:HEAD~ bench.py --db ../db )" +
                  options);
  }

  std::string installed() const {
    return shell("cat env/lib/*/site-packages/kernels/__init__.py").out;
  }
};

TEST_F(InstallingBuild, LeavesTheUsersPythonAlone) {
  const std::string stamp = "stat -c '%i %z' env/lib/*/site-packages/kernels/__init__.py";
  const std::string before = shell(stamp).out;
  const Ending ending = compare("--build 'python install.py'");
  EXPECT_EQ(ending.status, 1) << ending.out << ending.err;
  EXPECT_EQ(shell(stamp).out, before);
}

TEST_F(InstallingBuild, IsUndoneWhereItNamesTheUsersPython) {
  const std::string install = R"(--build '"$TOP/env/bin/python" install.py)";
  const Ending ending = compare(install + "'");
  EXPECT_EQ(ending.status, 1) << ending.out << ending.err;
  EXPECT_EQ(installed(), "COST = 1500\n");

  EXPECT_EQ(compare(install + "; test -d .git'").status, 2);
  EXPECT_EQ(installed(), "COST = 1500\n");

  EXPECT_EQ(compare(install + "; test -d .git || { kill $PPID; sleep 1000; }'; echo $?").out,
            "143\n");
  EXPECT_EQ(installed(), "COST = 1500\n");
}

TEST_F(InstallingBuild, PutsTheCandidateBackEvenIfTheCheckoutNoLongerBuilds) {
  const Ending ending = compare(R"(--build 'test -f .git && "$TOP/env/bin/python" install.py')");
  EXPECT_EQ(ending.status, 3) << ending.err;
  EXPECT_THAT(ending.err, HasSubstr("install yours again"));
  EXPECT_EQ(installed(), "COST = 1500\n");
}

TEST_F(InstallingBuild, IsNeededForAPackageThatWasInstalledFromTheCheckout) {
  const Ending ending = compare("");
  EXPECT_EQ(ending.status, 3) << ending.out << ending.err;
  EXPECT_THAT(ending.err, HasSubstr("which was installed from your checkout"));
}

TEST_F(InstallingBuild, IsNotNeededForPurePython) {
  const std::string line =
      R"(PYTHONPATH="$PWD/src" opbench compare git:HEAD~ bench.py --python )" OPBENCH_PYTHON;
  const Ending pure = inside(line);
  EXPECT_EQ(pure.status, 1) << pure.out << pure.err;
  const Ending compiled = inside("cp $V1 src/kernels/native.so; " + line);
  EXPECT_EQ(compiled.status, 2);
  EXPECT_THAT(compiled.err, HasSubstr("native.so, so give the command that builds that"));
}

TEST_F(Repository, MakeInstallLeavesTheCandidateInstalled) {
  write("Makefile",
        "install:\n\tcp \"$$BUILD/harness/libcounted_$$(cat version).so\" \"$$TOP/mine.so\"\n"
        "\tcp version \"$$TOP/header\"\n");
  const Ending ending = inside(R"(echo 1 > version; commit; echo 2 > version; commit; make install
      against HEAD~ "$TOP/mine.so" --build 'make install')");
  EXPECT_EQ(ending.status, 1) << ending.out << ending.err;
  EXPECT_EQ(shell("cmp mine.so $BUILD/harness/libcounted_2.so && cat header").out, "2\n");
}

}  // namespace
}  // namespace opbench::harness
