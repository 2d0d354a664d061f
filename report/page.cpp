#include "report/page.hpp"

#include <algorithm>
#include <sstream>

#include "core/text.hpp"
#include "report/sections.hpp"
#include "report/sources.hpp"

namespace hone::report {
namespace {

Node add_section(Node body, std::string_view title) {
  const Node section = add(body, "section");
  add(section, "h2", title);
  return section;
}

}  // namespace

std::string page(const Database& database, std::span<const Family> families) {
  pugi::xml_document document;
  const Node html = add(document, "html", {}, {{"lang", "en"}});
  const Node head = add(html, "head");
  add(head, "title", "Hone tuning report");
  add(head, "style", sources::style);
  const Node body = add(html, "body");
  add(body, "h1", "Hone tuning report");
  add_coverage(add_section(body, "Device coverage"), database);

  std::map<const Family*, BuiltTable> tables;
  for (const Family& family : families) tables.try_emplace(&family, family, database);
  for (const auto& entry : database.results()) {
    const Results& results = entry.second;
    const auto family = std::ranges::find_if(families, [&](const Family& each) { return serves(results, each); });
    const Node section = add_section(body, label(results.subject));
    if (family == families.end() &&
        std::ranges::any_of(families, [&](const Family& each) { return is_about(results, each); }))
      add(section, "p", "These results are stale: they are of another version of the kernel.");
    const Node charts = add(section, "div", {}, {{"class", "charts"}});
    add_speeds(section, charts, results, family != families.end() ? &*family : nullptr);
    add_progress(charts, results);
    if (family != families.end()) add_kernel_maps(section, results, *family, tables.at(&*family).table());
  }
  add_failures(add_section(body, "Failures by cause"), database);

  std::ostringstream text;
  // HTML has no empty-element tags, and its void elements have no end tag.
  text << "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n";
  document.save(text, "", pugi::format_raw | pugi::format_no_declaration | pugi::format_no_empty_element_tags);
  return text.str() + '\n';
}

}  // namespace hone::report
