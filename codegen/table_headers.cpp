// The tables that are compiled into libhone, packed as database/embedded_tables.hpp reads them.
#include "codegen/cpp_text.hpp"
#include "codegen/emit.hpp"
#include "core/platform/parallel.hpp"
#include "database/folder_tables.hpp"
#include "database/results_json.hpp"
#include "database/table_builder.hpp"

namespace hone::codegen {
namespace {

// MSVC takes 16,380 characters in a literal, and a byte may need four.
constexpr size_t kChunkBytes = 4000;

// The tables of one family in one precision.
struct Packed {
  const Family* family;
  Precision precision;
  std::string bytes = {};
  /// Comment lines that name its devices and their kernels.
  std::string contents = {};
  std::map<Identity, std::optional<Capabilities>> devices = {};
};

// Names are quoted, so that none can end a comment or continue it.
std::string contents_of(const Table& table, const Identity& device, Precision precision) {
  std::string lines;
  for (const Entry& entry : table.entries) {
    std::set<std::string_view> kernels;
    for (const ExactRow& row : table.rows.subspan(entry.rows.first, entry.rows.count))
      kernels.insert(table.configs[row.config]);
    table.for_each_rule(entry, [&](const Rule& rule) {
      for (const uint32_t choice : table.choices.subspan(rule.choices.first, rule.choices.count))
        kernels.insert(table.configs[choice]);
    });
    lines += formatted("//\n// {}, {} {}, from {}:\n", literal(label(device)), name(precision), literal(entry.variant),
                       counted(entry.rows.count, "problem"));
    for (const std::string_view kernel : kernels) lines += formatted("//   {}\n", literal(kernel));
  }
  return lines;
}

void pack(Packed& packed, const FolderIndex& stored, const DiskCache& cache, const DeviceFilter& wanted) {
  std::vector<FolderIndex::File> files = stored.files(packed.family->name, packed.precision);
  std::erase_if(files, [&](const FolderIndex::File& file) {
    return !serves(file.head, *packed.family) || (wanted && !wanted(file.head.subject.device));
  });
  if (files.empty()) return;
  for (const FolderIndex::File& file : files) unite(packed.devices[file.head.subject.device], file.head.capabilities);
  FamilyTables tables(*packed.family, packed.precision, std::move(files), cache, true);
  std::map<std::vector<size_t>, std::vector<Group>> sharing;
  for (const auto& [group, members] : tables.groups()) {
    sharing[members].push_back(group);
    if (!group.identity.name.empty())
      packed.contents += contents_of(tables.table(group), group.identity, packed.precision);
  }
  TablePacker packer;
  for (const auto& entry : sharing) packer.add(tables.table(entry.second.front()), entry.second);
  packed.bytes = packer.bytes();
}

std::string devices_json(std::span<const Packed> all_packed, Precision precision) {
  std::map<Identity, std::optional<Capabilities>> devices;
  for (const Packed& packed : all_packed) {
    if (packed.precision != precision) continue;
    for (const auto& [identity, capabilities] : packed.devices) unite(devices[identity], capabilities);
  }
  Json all = Json::array();
  for (const auto& [identity, capabilities] : devices) {
    all.push_back(identity_json(identity));
    if (capabilities) all.back()["capabilities"] = capabilities_json(*capabilities);
  }
  return json_text(all);
}

std::string array_name(std::string_view family, Precision precision) {
  return formatted("kPacked_{}_{}", family.empty() ? "devices" : family, name(precision));
}

std::string array_code(std::string_view family, Precision precision, std::string_view bytes) {
  std::string code = formatted("inline constexpr std::string_view {}[] = {{\n", array_name(family, precision));
  for (size_t at = 0; at < bytes.size(); at += kChunkBytes) {
    const std::string_view chunk = bytes.substr(at, kChunkBytes);
    code += formatted("    {},\n", braced(literal(chunk), chunk.size()));
  }
  return code + "};\n\n";
}

std::string list_entry(std::string_view family, Precision precision) {
  return formatted("    {},\n",
                   braced(literal(family), formatted("Precision::{}", name(precision)), array_name(family, precision)));
}

std::string header_of(std::string_view comments, std::string_view includes, std::string_view code) {
  return formatted("{}. Do not edit.\n{}#pragma once\n\n{}\nnamespace hone::generated {{\n\n{}}}\n", kGeneratedMark,
                   comments, includes, code);
}

}  // namespace

void add_table_headers(Output& output, const Path& database, std::span<const Family> families, const DiskCache& cache,
                       const Selection& selection) {
  const FolderIndex stored(absolute(database));
  std::vector<Packed> all;
  for (const Family& family : families) {
    if (selection.family && !selection.family(family.name)) continue;
    for (const Precision precision : kPrecisions) all.push_back({&family, precision});
  }
  parallel_for(all.size(), [&](size_t i) { pack(all[i], stored, cache, selection.device); });

  std::string includes = "#include \"database/embedded_tables.hpp\"\n";
  std::string list;
  for (size_t first = 0; first < all.size(); first += kPrecisions.size()) {
    const std::string_view family = all[first].family->name;
    std::string contents;
    std::string code;
    for (const Packed& packed : std::span(all).subspan(first, kPrecisions.size())) {
      if (packed.bytes.empty()) continue;
      contents += packed.contents;
      code += array_code(family, packed.precision, packed.bytes);
      list += list_entry(family, packed.precision);
    }
    // A user's stored family may have had the name first, and keeps its header.
    const std::string file =
        formatted("{}{}", family, output.files.contains(formatted("{}.hpp", family)) ? ".table.hpp" : ".hpp");
    output.files[file] = header_of(contents, "#include <string_view>\n", code);
    includes += formatted("#include \"{}\"\n", file);
  }
  if (selection.family) return;
  std::string code;
  for (const Precision precision : kPrecisions) {
    code += array_code("", precision, devices_json(all, precision));
    list += list_entry("", precision);
  }
  output.files["tables.hpp"] =
      header_of("", includes, formatted("{}inline constexpr EmbeddedBytes kTables[] = {{\n{}}};\n\n", code, list));
}

}  // namespace hone::codegen
