#include "spec/reading/sources.hpp"

#include <set>

#include "core/error.hpp"

namespace hone::spec {
namespace {

constexpr size_t kMaxIncludeDepth = 64;

// What follows this directive on the line; empty if the line is another.
std::string_view after_directive(std::string_view line, std::string_view directive) {
  line = trim(line);
  if (!line.starts_with('#') || !trim(line.substr(1)).starts_with(directive)) return {};
  return trim(trim(line.substr(1)).substr(directive.size()));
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

// So that the compiler's messages name the user's file and line.
std::string line_marker(const Path& file, size_t line) {
  std::string name = utf8(file.filename());
  std::erase_if(name, [](char c) { return c == '"' || c == '\\' || c == '?' || static_cast<unsigned char>(c) < ' '; });
  return concat("#line ", line, " \"", name, "\"\n");
}

}  // namespace

struct Sources::Expansion {
  std::span<const Path> folders;
  std::string text = {};
  /// Those being read, and those that said #pragma once.
  std::set<Path> open = {}, finished = {};
};

bool Sources::exists(const Path& file) const {
  std::error_code absent;
  return texts_.contains(utf8(file)) || (reads_files_ && is_regular_file(file, absent));
}

const std::string& Sources::text_of(const Path& file) {
  if (const auto known = texts_.find(utf8(file)); known != texts_.end()) return known->second;
  if (!reads_files_) throw Error(excerpt(utf8(file), 200), ": no such file");
  std::error_code absent;
  if (const auto bytes = file_size(file, absent); !absent && bytes > kMaxBytes)
    throw Error(utf8(file), ": is larger than the limit of ", kMaxBytes >> 20U, " MB");
  std::string text = read_file(file);
  if (text.find('\0') != std::string::npos) throw Error(utf8(file), ": is not UTF-8 text. Save it as that");
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  if (!contains(text, "\n")) std::ranges::replace(text, '\r', '\n');
  std::erase(text, '\r');
  return texts_[utf8(file)] = std::move(text);
}

std::string Sources::program(const Path& file, std::span<const Path> folders) {
  Expansion expansion{folders};
  expand(file.lexically_normal(), expansion);
  return std::move(expansion.text);
}

void Sources::expand(const Path& file, Expansion& expansion) {
  // A file that includes itself has guards against that.
  if (expansion.finished.contains(file) || !expansion.open.insert(file).second) return;
  if (expansion.open.size() > kMaxIncludeDepth)
    throw Error(utf8(file), ": is included deeper than the limit of ", kMaxIncludeDepth);
  std::vector<Path> folders = {file.parent_path()};
  folders.insert(folders.end(), expansion.folders.begin(), expansion.folders.end());

  expansion.text += line_marker(file, 1);
  std::string_view rest = text_of(file);
  bool in_comment = false;
  for (size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    const std::string_view name = in_comment ? "" : included_name(line);
    const auto folder = std::ranges::find_if(folders, [&](const Path& each) {
      return !name.empty() && exists((each / path_from_utf8(name)).lexically_normal());
    });
    const bool is_once = !in_comment && after_directive(line, "pragma") == "once";
    in_comment = ends_in_comment(line, in_comment);
    if (is_once) expansion.finished.insert(file);
    if (folder != folders.end()) {
      expand((*folder / path_from_utf8(name)).lexically_normal(), expansion);
      expansion.text += line_marker(file, number + 1) + (in_comment ? "/*" : "");
    } else {
      expansion.text.append(is_once ? "" : line).push_back('\n');
    }
    if (expansion.text.size() > kMaxBytes)
      throw Error(utf8(file), ": with its includes, is larger than the limit of ", kMaxBytes >> 20U, " MB");
  }
  expansion.open.erase(file);
}

}  // namespace hone::spec
