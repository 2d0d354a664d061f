#include "clblast/emit/rows.hpp"

#include <algorithm>

#include "clblast/header_layout.hpp"
#include "core/text.hpp"
#include "database/defaults.hpp"

namespace hone::codegen {
namespace {

constexpr ClblastRelease kFirstWithAdreno = {1, 6, 0};
constexpr ClblastRelease kFirstWithSafeGemmk = {1, 6, 3};

std::string type_word(std::string_view type) {
  if (type == "GPU" || type == "CPU") return std::string(type);
  return type == "accelerator" ? "Accelerator" : "All";
}

class RowMaker {
 public:
  RowMaker(const ClblastFamily& family, ClblastRelease release) : family_(family), release_(release) {}

  void add_device(const Results& results) {
    const std::array device = {&results};
    const std::string place = label(results.subject) + ": ";
    const auto best = best_parameters(device);
    if (const std::string_view reason = why_withheld(results); !reason.empty())
      rows_.notes.push_back(formatted("{}withheld what Hone measured, as {}", place, reason));
    if (!best) return;
    const auto values = unsafe(*best) ? values_for(device) : family_.values_in(*best);
    if (unsafe(*best)) {
      rows_.notes.push_back(formatted(
          "{}withheld the fastest row, as GEMMK=1 with MWG != NWG can give wrong answers before CLBlast 1.6.3{}", place,
          values.empty() ? "" : "; the fastest safe one is used"));
    } else if (values.empty()) {
      rows_.notes.push_back(formatted("{}withheld, as the results do not hold all of {}", place, family_.parameters));
    }
    if (values.empty()) return;
    for (const Identity& spelling : results.spellings) add_spelling(results, spelling, values);
  }

  ClblastRows finish() {
    for (const auto& [place, members] : groups_) {
      const auto& [vendor, type, architecture] = place;
      if (auto values = values_for(members); !values.empty())
        rows_.vendors[{vendor, type}][architecture][""] = {std::move(values), false};
    }
    return std::move(rows_);
  }

 private:
  using Place = std::array<std::string, 3>;

  [[nodiscard]] bool unsafe(const Settings& parameters) const {
    return release_ < kFirstWithSafeGemmk && needs_clblast_1_6_3(parameters);
  }

  [[nodiscard]] std::vector<int64_t> values_for(std::span<const Results* const> devices) const {
    const auto best = best_parameters(devices, [&](const Settings& parameters) { return !unsafe(parameters); });
    return family_.values_in(best.value_or(Settings()));
  }

  void add_spelling(const Results& results, const Identity& spelling, const std::vector<int64_t>& values) {
    if (release_ < kFirstWithAdreno && contains(spelling.architecture, "Adreno")) {
      rows_.notes.push_back(label(results.subject) +
                            ": withheld, as CLBlast cannot tell Adreno chips apart before 1.6.0");
      return;
    }
    const std::string type = type_word(spelling.type);
    const std::string architecture = spelling.architecture.empty() ? "default" : spelling.architecture;
    const std::string name = row_name(spelling.name);
    ClblastRows::Row& row = rows_.vendors[{spelling.vendor, type}][architecture][name];
    if (!row.measured) row = {values, has_measurements(results)};
    for (const Place& place : {Place{spelling.vendor, type, architecture}, Place{spelling.vendor, type, "default"},
                               Place{"default", "All", "default"}}) {
      std::vector<const Results*>& members = groups_[place];
      if (members.empty() || members.back() != &results) members.push_back(&results);
    }
  }

  const ClblastFamily& family_;
  ClblastRelease release_;
  ClblastRows rows_;
  std::map<Place, std::vector<const Results*>> groups_;
};

}  // namespace

ClblastRows clblast_rows(const ClblastFamily& family, std::span<const Results* const> devices, ClblastRelease release) {
  RowMaker maker(family, release);
  for (const Results* results : devices) maker.add_device(*results);
  return maker.finish();
}

}  // namespace hone::codegen
