#include "database/report/page.hpp"

#include "database/report/sheet.hpp"
#include "database/report/sources.hpp"
#include "database/table_builder.hpp"

namespace hone::report {
namespace {

// Beyond these, sections would make a page that browsers open slowly.
constexpr size_t kMostSections = 500, kMostProblems = 20'000;

std::vector<Sheet> sheets_of(const Database& database, std::span<const Family> families) {
  std::map<Subject, std::vector<Doubt>> doubted;
  for (Doubt& doubt : doubts(database, {}, families)) doubted[doubt.subject].push_back(doubt);
  std::vector<Sheet> sheets;
  size_t problems = 0;
  for (const auto& entry : database.results()) {
    const Results& results = entry.second;
    Sheet& sheet = sheets.emplace_back(
        Sheet{&results, describing(results, families), timings(results, families), {}, doubted[entry.first]});
    sheet.is_stale = sheet.family == nullptr &&
                     std::ranges::any_of(families, [&](const Family& each) { return is_about(results, each); });
    for (const Timing& timing : sheet.timings) {
      if (timing.before > 0) sheet.gain.add(timing.before / timing.microseconds);
    }
    problems += results.problems.size();
  }
  if (sheets.size() > kMostSections || problems > kMostProblems) return sheets;
  std::map<std::string, size_t> uses;
  for (Sheet& sheet : sheets) {
    sheet.id = formatted("{}-{}-{}", sheet.subject().family, name(sheet.subject().precision),
                         slug(sheet.subject().device.name));
    if (const size_t use = ++uses[sheet.id]; use > 1) sheet.id += formatted(".{}", use);
  }
  return sheets;
}

}  // namespace

std::string page(const Database& database, std::span<const Family> families) {
  const std::vector<Sheet> sheets = sheets_of(database, families);
  Element html{"html"};
  html.set("lang", "en");
  const Node head = add(&html, "head");
  add(head, "title", kTitle);
  add(head, "style", sources::style);
  const Node body = add(&html, "body");
  // The style sheet hides the overview while one of these is the target of the address.
  for (const Sheet& sheet : sheets) {
    if (!sheet.id.empty() && sheets.size() > 1) add_details(body, sheet, sheets);
  }
  const Node overview = add(body, "main", {}, {{"id", "overview"}});
  add(overview, "h1", kTitle);
  add_summary(overview, sheets);
  if (sheets.size() == 1 && !sheets.front().id.empty()) {
    add_details(overview, sheets.front(), sheets);
  } else {
    add_index(overview, sheets);
  }
  add_comparisons(overview, sheets);

  // Void elements have no end tag.
  return "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n" +
         html.markup() + '\n';
}

}  // namespace hone::report
