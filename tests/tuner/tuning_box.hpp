#pragma once

#include "core/json.hpp"
#include "database/store.hpp"
#include "tests/support/support.hpp"

namespace hone::test {

/// Tunes a few kernels that differ in DEPTH alone, by which a fault can single one out. Faults match parts of text,
/// so 12 would also hit the guess, whose DEPTH is 128.
struct TuningBox : Sandbox {
  /// With so generous a budget, a run ends when it has tried the whole plan.
  static constexpr std::string_view kTune = " faulty hone tune --plan plan.json --out out --no-builtin --budget 5m ";

  void plan(const std::vector<int>& depths, std::string_view problem = "m=64 n=64 k=64", int fill = 0,
            std::string_view precision = "f32") const {
    const Json compiled = {{"WIDTH", {2}},    {"VECTORS", {1}},  {"COLUMNS", {2}},
                           {"BLOCK_M", {64}}, {"BLOCK_N", {64}}, {"DEPTH", depths}};
    write("plan.json", json_text({{"format", "hone-plan"},
                                  {"schema", 1},
                                  {"family", "gemm"},
                                  {"precision", precision},
                                  {"narrow", false},
                                  {"kernels", {{"blocked", {{"compiled", compiled}, {"free", {{"FILL", {fill}}}}}}}},
                                  {"problems", Json::array({{{"problem", problem}, {"share", 1}}})}}));
  }

  [[nodiscard]] Trials trials() const {
    return Store(path() / "out").load().results().begin()->second.problems.begin()->second;
  }

  [[nodiscard]] Outcome outcome(int depth) const {
    for (const auto& [config, found] : trials().outcomes) {
      if (Config::parse(config)["DEPTH"] == depth) return found;
    }
    return Outcome::failed("absent");
  }

  /// What the library would run with the results.
  [[nodiscard]] Config chosen(std::string_view sizes = "-m 64 -n 64 -k 64") const {
    return Config::parse(
        text_member(parse_json(ok(formatted("hone lookup --no-builtin --db out --json {}", sizes))), "config"));
  }

  [[nodiscard]] std::string calls() const { return read_file(path() / "calls"); }
};

}  // namespace hone::test
