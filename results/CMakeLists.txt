find_package(Boost 1.74 CONFIG REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(SQLite3 REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/writer.h REQUIRED)

add_library(opbench_results STATIC
  axes.cc
  exchange/benchmark_csv.cc exchange/benchmark_json.cc exchange/benchmark_rows.cc exchange/export.cc
  exchange/imported.cc exchange/json_tree.cc exchange/nvbench.cc
  history/changes.cc history/course.cc history/standing.cc history/steps.cc history/weather.cc
  judge/bandwidth.cc judge/coverage.cc judge/crossover.cc judge/decision.cc judge/estimate.cc judge/history.cc
  judge/slowdown.cc judge/summary.cc
  report/accuracy.cc report/bisection.cc report/costs.cc report/csv.cc report/diagnosis.cc
  report/digest.cc report/findings.cc report/format.cc report/headline.cc report/history_report.cc report/html.cc
  report/json.cc report/junit.cc report/markdown.cc report/plot.cc report/plot_svg.cc
  report/plot_text.cc report/run_list.cc report/run_report.cc report/run_tables.cc
  report/sweep_report.cc report/table.cc report/units.cc
  run.cc
  store/absorb.cc store/accept.cc store/agenda.cc store/archive.cc store/ask.cc store/baselines.cc
  store/builds.cc store/case_results.cc store/gate.cc store/imported_verdicts.cc store/imports.cc
  store/known_cases.cc store/lock.cc store/merge.cc store/migrations.cc store/open_findings.cc
  store/prune.cc store/reader.cc store/rows.cc store/schema.cc store/sqlite.cc store/timelines.cc
  store/waivers.cc store/writer.cc
  uuid.cc)
opbench_embed(opbench_results
  report/page/charts.js report/page/page.css report/page/page.html report/page/page.js)
target_include_directories(opbench_results SYSTEM PUBLIC "${RAPIDJSON_INCLUDE_DIR}")
target_link_libraries(opbench_results
  PUBLIC fmt::fmt opbench_internal
  PRIVATE Boost::headers OpenSSL::Crypto SQLite::SQLite3)
# Only kernels and the search for changes gain from -O3; this builds faster.
target_compile_options(opbench_results PRIVATE $<$<CONFIG:Release>:-O1>)
set_source_files_properties(history/steps.cc history/weather.cc judge/estimate.cc PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> SKIP_PRECOMPILE_HEADERS ON)
# RapidJSON 1.1 adds to a null pointer, to find that its stack has no room yet.
set_source_files_properties(exchange/json_tree.cc PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Fuzz>:-fno-sanitize=pointer-overflow> SKIP_PRECOMPILE_HEADERS ON)
opbench_precompile(opbench_results <fmt/format.h>)

if(BUILD_TESTING)
  opbench_add_tests(results_tests LABEL unit
    SOURCES exchange/imported_test.cc history/changes_test.cc history/standing_test.cc
      judge/bandwidth_test.cc judge/crossover_test.cc judge/decision_test.cc judge/estimate_test.cc
      judge/history_test.cc judge/slowdown_test.cc
      report/diagnosis_test.cc report/run_report_test.cc report/sweep_report_test.cc
      report/table_test.cc
      store/agenda_test.cc store/archive_test.cc store/merge_test.cc store/migrations_test.cc store/schema_test.cc store/waivers_test.cc
      store/writer_test.cc
    LIBRARIES opbench_results)
endif()
