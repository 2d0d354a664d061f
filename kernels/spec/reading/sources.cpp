#include "kernels/spec/reading/sources.hpp"

#include <set>

#include "core/error.hpp"

namespace hone::spec {
namespace {

constexpr size_t kMaxIncludeDepth = 64;

bool is_directive(std::string_view line, std::string_view directive) {
  line = trim(line);
  return line.starts_with('#') && trim(line.substr(1)).starts_with(directive);
}

// What follows this directive on the line; empty if the line is another.
std::string_view after_directive(std::string_view line, std::string_view directive) {
  return is_directive(line, directive) ? trim(trim(trim(line).substr(1)).substr(directive.size())) : "";
}

std::string_view macro_after(std::string_view line, std::string_view directive) {
  const std::string_view rest = after_directive(line, directive);
  return rest.substr(0, rest.find_first_of(" \t(/"));
}

std::string_view included_name(std::string_view line) {
  const std::string_view rest = after_directive(line, "include");
  if (!rest.starts_with('"') && !rest.starts_with('<')) return {};
  return rest.substr(1, rest.find_first_of("\">", 1) - 1);
}

// Whether the next line begins inside a comment.
bool ends_in_comment(std::string_view line, bool in_comment) {
  for (size_t at = 0; at + 1 < line.size(); ++at) {
    const std::string_view pair = line.substr(at, 2);
    if (!in_comment && pair == "//") break;
    if (!in_comment && line[at] == '"') at = std::min(line.find('"', at + 1), line.size());
    if (pair != (in_comment ? "*/" : "/*")) continue;
    in_comment = !in_comment;
    ++at;
  }
  return in_comment;
}

bool says_once(std::string_view text) {
  bool in_comment = false;
  for (const std::string_view line : split(text, "\n")) {
    if (!in_comment && macro_after(line, "pragma") == "once") return true;
    in_comment = ends_in_comment(line, in_comment);
  }
  return false;
}

// So that the compiler's messages name the user's file and line.
std::string line_marker(const Path& file, size_t line) {
  std::string name = utf8(file.filename());
  std::erase_if(name, [](char c) { return c == '"' || c == '\\' || c == '?' || static_cast<unsigned char>(c) < ' '; });
  return formatted("#line {} \"{}\"\n", line, name);
}

}  // namespace

struct Sources::Expansion {
  std::span<const Path> folders;
  Expanded result = {};
  /// Those being read, and those that said #pragma once: anywhere, and outside any #if.
  std::set<Path> open = {}, once = {}, finished = {};
  std::map<Path, size_t> numbers = {};
  /// For each #if that is open, whether it is a real condition rather than an include guard.
  std::vector<bool> conditions = {};
  /// Whether this is a further copy of a file that said #pragma once.
  bool is_repeating = false;

  [[nodiscard]] bool is_conditional() const { return std::ranges::count(conditions, true) > 0; }

  void add(std::string_view text) {
    result.source += text;
    if (!is_repeating) result.written += text;
  }

  void follow(std::string_view line, std::string_view next_line, const Path& file, size_t number) {
    if (is_directive(line, "if")) {
      const std::string_view guard = macro_after(line, "ifndef");
      conditions.push_back(guard.empty() || after_directive(next_line, "define") != guard);
    }
    if (is_directive(line, "endif") && !conditions.empty()) conditions.pop_back();
    if (const std::string_view macro = macro_after(line, "define"); !macro.empty() && !is_conditional())
      result.defines.try_emplace(std::string(macro), formatted("{}:{}", utf8(file), number));
  }
};

bool Sources::exists(const Path& file) const {
  std::error_code absent;
  return texts_.contains(utf8(file)) || (reads_files_ && is_regular_file(file, absent));
}

std::string plain_lines(std::string_view saved) {
  std::string text(without_byte_order_mark(saved));
  if (!contains(text, "\n")) std::ranges::replace(text, '\r', '\n');
  std::erase(text, '\r');
  return text;
}

const std::string& Sources::text_of(const Path& file) {
  if (const auto known = texts_.find(utf8(file)); known != texts_.end()) return known->second;
  if (!reads_files_) throw Error("{}: no such file", excerpt(utf8(file), 200));
  std::error_code absent;
  if (const auto bytes = file_size(file, absent); !absent && bytes > kMaxBytes)
    throw Error("{}: is larger than the limit of {} MB", utf8(file), kMaxBytes >> 20U);
  std::string text = read_file(file);
  if (text.find('\0') != std::string::npos) throw Error("{}: is not UTF-8 text. Save it as that", utf8(file));
  return texts_[utf8(file)] = plain_lines(text);
}

Expanded Sources::program(const Path& file, std::span<const Path> folders) {
  Expansion expansion{folders};
  expand(file.lexically_normal(), expansion);
  return std::move(expansion.result);
}

void Sources::expand(const Path& file, Expansion& expansion) {
  // A file that includes itself has guards against that.
  if (expansion.finished.contains(file) || !expansion.open.insert(file).second) return;
  if (expansion.open.size() > kMaxIncludeDepth)
    throw Error("{}: is included deeper than the limit of {}", utf8(file), kMaxIncludeDepth);
  std::vector<Path> folders = {file.parent_path()};
  folders.insert(folders.end(), expansion.folders.begin(), expansion.folders.end());

  // Only the compiler knows which branches it takes, so a file that was met in one is repeated, behind a guard.
  const bool is_guarded = says_once(text_of(file)) && (expansion.is_conditional() || expansion.once.contains(file));
  const bool was_repeating = expansion.is_repeating;
  expansion.is_repeating = was_repeating || expansion.once.contains(file);
  if (is_guarded) {
    const std::string guard =
        formatted("HONE_ONCE_{}", expansion.numbers.try_emplace(file, expansion.numbers.size()).first->second);
    expansion.result.source += formatted("#ifndef {}\n#define {}\n", guard, guard);
  }
  expansion.add(line_marker(file, 1));
  std::string_view rest = text_of(file);
  bool in_comment = false;
  for (size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    const std::string_view name = in_comment ? "" : included_name(line);
    const auto folder = std::ranges::find_if(folders, [&](const Path& each) {
      return !name.empty() && exists((each / path_from_utf8(name)).lexically_normal());
    });
    const bool is_once = !in_comment && macro_after(line, "pragma") == "once";
    if (!in_comment) expansion.follow(line, rest.substr(0, rest.find('\n')), file, number);
    in_comment = ends_in_comment(line, in_comment);
    if (is_once) expansion.once.insert(file);
    if (is_once && !expansion.is_conditional()) expansion.finished.insert(file);
    if (folder != folders.end()) {
      expand((*folder / path_from_utf8(name)).lexically_normal(), expansion);
      expansion.add(line_marker(file, number + 1) + (in_comment ? "/*" : ""));
    } else {
      expansion.add(formatted("{}\n", is_once ? "" : line));
    }
    if (expansion.result.source.size() > kMaxBytes)
      throw Error("{}: with its includes, is larger than the limit of {} MB", utf8(file), kMaxBytes >> 20U);
  }
  if (is_guarded) expansion.result.source += "#endif\n";
  expansion.is_repeating = was_repeating;
  expansion.open.erase(file);
}

}  // namespace hone::spec
