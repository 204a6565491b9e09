find_package(Boost 1.74 CONFIG REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(EXPAT REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
find_file(OPBENCH_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
  DOC "Chart.js 3, which draws the charts of the site and the HTML report")
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/writer.h REQUIRED)

add_library(opbench_results STATIC
  cases/axes.cc cases/case.cc cases/shapes.cc cases/words.cc
  exchange/appended.cc exchange/asv.cc exchange/benchmark_csv.cc
  exchange/benchmark_json.cc exchange/benchmark_rows.cc exchange/catch2.cc exchange/csv_table.cc
  exchange/export.cc exchange/hyperfine.cc exchange/imported.cc exchange/json_tree.cc
  exchange/nanobench.cc exchange/nvbench.cc exchange/pytest_benchmark.cc exchange/pytorch.cc
  exchange/timing.cc explain/build_changes.cc explain/causes.cc
  explain/location.cc explain/machine_code.cc explain/suspect.cc
  gate/baselines.cc gate/check.cc gate/findings.cc
  gate/prune.cc gate/rename.cc judge/ancestry.cc judge/placement.cc store/ancestry.cc gate/imports.cc gate/intake.cc gate/merge.cc
  gate/waivers.cc gate/writer.cc history/changes.cc history/jumps.cc history/shared_noise.cc history/steps.cc
  history/timeline.cc history/trend.cc judge/bandwidth.cc judge/baselines.cc judge/case_record.cc judge/counts.cc judge/coverage.cc
  judge/crossover.cc judge/decision.cc judge/drift.cc judge/estimate.cc judge/gate.cc judge/group_record.cc
  judge/advice.cc judge/audit.cc judge/blocks.cc judge/compilers.cc judge/region_calls.cc judge/regions.cc judge/scaling.cc judge/renames.cc
  judge/rivals.cc judge/weights.cc report/rivals.cc report/weights.cc
  judge/history.cc judge/inputs.cc judge/open_findings.cc judge/outputs.cc
  judge/pairing.cc judge/slowdown.cc judge/steadiness.cc judge/summary.cc
  judge/timeline.cc judge/unpaired.cc judge/waivers.cc report/accuracy.cc report/bisection.cc report/costs.cc
  report/csv.cc report/diagnosis.cc report/digest.cc report/explanation_report.cc report/findings.cc report/headline.cc
  report/history_report.cc report/json.cc report/junit.cc report/markdown.cc report/fixes.cc
  report/plot.cc report/plot_svg.cc report/plot_text.cc report/regions.cc report/scaling.cc report/run_list.cc report/run_report.cc
  report/run_tables.cc report/sweep_report.cc report/table.cc report/units.cc file.cc input.cc run.cc secrets.cc uuid.cc
  store/absorb.cc store/archive.cc store/ask.cc store/baselines.cc store/builds.cc store/cases.cc
  store/entries.cc store/folder.cc store/imports.cc store/inputs.cc store/lock.cc store/manifest.cc store/migrations.cc store/reader.cc
  store/regions.cc store/schema.cc store/shards.cc store/sqlite.cc store/timelines.cc store/views.cc store/waivers.cc
  store/writer.cc store/diagnoses.cc store/site.cc history/overall.cc
  site/folder.cc site/history_data.cc site/page.cc site/repository.cc site/run_data.cc site/script.cc site/site.cc)
file(GLOB page_files CONFIGURE_DEPENDS site/page/*)
opbench_embed(opbench_results ${page_files} "${OPBENCH_CHART_JS}")
target_include_directories(opbench_results SYSTEM PUBLIC "${RAPIDJSON_INCLUDE_DIR}")
target_link_libraries(opbench_results
  PUBLIC fmt::fmt opbench_internal
  PRIVATE Boost::headers Eigen3::Eigen EXPAT::EXPAT OpenSSL::Crypto SQLite::SQLite3 Threads::Threads)
target_compile_definitions(opbench_results PUBLIC OPBENCH_VERSION="${PROJECT_VERSION}")
# Only kernels and the search for changes gain from -O3; this builds faster.
target_compile_options(opbench_results PRIVATE $<$<CONFIG:Release>:-O1> $<$<CONFIG:Sanitize>:-O0>)
set_source_files_properties(history/shared_noise.cc history/steps.cc judge/estimate.cc PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
# With long double, Boost.Math overflows at start-up under Valgrind, which computes it as double.
target_compile_definitions(opbench_results PRIVATE BOOST_MATH_PROMOTE_DOUBLE_POLICY=false)
# RapidJSON 1.1 adds to a null pointer, to find that its stack has no room yet.
target_compile_options(opbench_results PRIVATE $<$<CONFIG:Fuzz>:-fno-sanitize=pointer-overflow>)
opbench_batch(opbench_results)

if(BUILD_TESTING)
  opbench_add_tests(results_tests LABEL unit
    SOURCES
      exchange/appended_test.cc exchange/formats_test.cc exchange/imported_test.cc explain/causes_test.cc
      explain/location_test.cc
      gate/pending_test.cc gate/merge_test.cc gate/waivers_test.cc gate/writer_test.cc
      history/changes_test.cc history/overall_test.cc site/repository_test.cc
      judge/bandwidth_test.cc judge/case_record_test.cc judge/counts_test.cc judge/crossover_test.cc
      judge/decision_test.cc judge/estimate_test.cc judge/history_test.cc judge/slowdown_test.cc judge/steadiness_test.cc
      judge/advice_test.cc judge/audit_test.cc judge/blocks_test.cc judge/region_calls_test.cc judge/regions_test.cc
      judge/compilers_test.cc judge/renames_test.cc
      judge/outputs_test.cc report/rivals_test.cc judge/drift_test.cc judge/inputs_test.cc judge/timeline_test.cc
      report/diagnosis_test.cc report/run_report_test.cc report/sweep_report_test.cc
      report/explanation_report_test.cc report/table_test.cc secrets_test.cc
      store/archive_test.cc store/migrations_test.cc store/schema_test.cc
    LIBRARIES opbench_results)
endif()
