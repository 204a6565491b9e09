#pragma once

#include <fstream>

#include <fmt/format.h>

#include "harness/testing/program.h"
#include "results/store/archive.h"

namespace opbench::harness {

// The scripts put their own clock in the timer's place, so every time is known.
inline constexpr const char* kScriptedClock = R"(
import opbench, opbench.timing, os, sys
now = 0
def spend(ns):
    global now
    now += ns
opbench.timing.perf_counter_ns = lambda: now
opbench.timing.waited_ns = lambda threads: 0
)";

inline constexpr const char* kKernelScript = R"(
import kernels
@opbench.case(shape=[784], dtype=["float32"])
def work(shape, dtype):
    return lambda: spend(kernels.COST * shape[0])
)";

class PythonPrograms : public Program {
 protected:
  void write(const std::filesystem::path& name, const std::string& text) const {
    create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << text;
  }

  void script(const std::string& text) const { write("bench.py", kScriptedClock + text); }

  // Installs the package `kernels` as pip would, into an environment that is made if need be.
  void install(const std::string& environment, int cost) const {
    const std::string site =
        shell(fmt::format("{0} -m venv --without-pip {1} && printf %s {1}/lib/*/site-packages",
                          OPBENCH_PYTHON, environment))
            .out;
    write(site + "/kernels/__init__.py", "from .cost import COST\n");
    write(site + "/kernels/cost.py", fmt::format("COST = {}\n", cost));
    write(site + "/kernels.libs/data", "This does not change.");
    write(site + "/My_Kernels-1.dist-info/RECORD", "kernels/cost.py,,\nkernels.libs/data,,\n");
    shell("rm -rf " + site + "/kernels/__pycache__");
  }

  Ending command(const std::string& words) const {
    return shell("export PYTHON=" OPBENCH_PYTHON
                 " OMP_NUM_THREADS=2 TMPDIR=$PWD/tmp; mkdir -p tmp; opbench " +
                 words);
  }

  Ending night(const std::string& options = "--python $PYTHON") const {
    return command("run --program bench.py --format json " + options);
  }

  std::size_t archived_files() const {
    return results::Archive(folder / "opbench.db").hashes().size();
  }
};

}  // namespace opbench::harness
