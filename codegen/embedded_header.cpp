// The tables that are compiled into libhone, packed as database/embedded_tables.hpp reads them.
#include "codegen/cpp_text.hpp"
#include "codegen/emit.hpp"
#include "database/folder_tables.hpp"
#include "database/results_json.hpp"
#include "database/table_builder.hpp"
#include "platform/parallel.hpp"

namespace hone::codegen {
namespace {

// MSVC takes 16,380 characters in a literal, and a byte may need four.
constexpr size_t kPieceBytes = 4000;

struct Shelf {
  const Family* family;
  Precision precision;
  std::string bytes = {};
  std::map<Identity, std::optional<Capabilities>> devices = {};
};

void pack(Shelf& shelf, const Shelves& shelves, const DiskCache& cache, const DeviceFilter& wanted) {
  std::vector<Shelves::File> files = shelves.files(shelf.family->name, shelf.precision);
  std::erase_if(files, [&](const Shelves::File& file) {
    return !serves(file.head, *shelf.family) || !wanted(file.head.subject.device);
  });
  if (files.empty()) return;
  for (const Shelves::File& file : files) shelf.devices[file.head.subject.device] = file.head.capabilities;
  ShelfTables tables(*shelf.family, shelf.precision, std::move(files), cache, true);
  std::map<std::vector<size_t>, std::vector<Group>> sharing;
  for (const auto& [group, members] : tables.groups()) sharing[members].push_back(group);
  TablePacker packer;
  for (const auto& entry : sharing) packer.add(tables.table(entry.second.front()), entry.second);
  shelf.bytes = packer.bytes();
}

std::string devices_json(std::span<const Shelf> shelves, Precision precision) {
  std::map<Identity, std::optional<Capabilities>> devices;
  for (const Shelf& shelf : shelves) {
    if (shelf.precision != precision) continue;
    for (const auto& [identity, capabilities] : shelf.devices)
      devices[identity] = std::max(devices[identity], capabilities);
  }
  Json all = Json::array();
  for (const auto& [identity, capabilities] : devices) {
    all.push_back(identity_json(identity));
    if (capabilities) all.back()["capabilities"] = capabilities_json(*capabilities);
  }
  return json_text(all);
}

}  // namespace

std::string embedded_header(const Path& folder, std::span<const Family> families, const DiskCache& cache,
                            const DeviceFilter& wanted) {
  const Shelves stored(absolute(folder));
  std::vector<Shelf> shelves;
  for (const Family& family : families) {
    for (const Precision precision : kPrecisions) shelves.push_back({&family, precision});
  }
  parallel_for(shelves.size(), [&](size_t i) { pack(shelves[i], stored, cache, wanted); });

  std::string code = concat(
      kGeneratedMark,
      ". Do not edit.\n#pragma once\n\n#include \"database/embedded_tables.hpp\"\n\nnamespace hone::generated {\n\n");
  std::string list;
  const auto add = [&](std::string_view family, Precision precision, std::string_view bytes) {
    if (bytes.empty()) return;
    const std::string array = concat("kPieces_", family, '_', name(precision));
    code += concat("inline constexpr std::string_view ", array, "[] = {\n");
    for (size_t at = 0; at < bytes.size(); at += kPieceBytes)
      code += concat("    ", braced(literal(bytes.substr(at, kPieceBytes)), std::min(kPieceBytes, bytes.size() - at)),
                     ",\n");
    code += "};\n\n";
    list += concat("    ", braced(literal(family), concat("Precision::", name(precision)), array), ",\n");
  };
  for (const Shelf& shelf : shelves) add(shelf.family->name, shelf.precision, shelf.bytes);
  for (const Precision precision : kPrecisions) add("", precision, devices_json(shelves, precision));
  return concat(code, "inline constexpr EmbeddedShelf kShelves[] = {\n", list, "};\n\n}\n");
}

}  // namespace hone::codegen
