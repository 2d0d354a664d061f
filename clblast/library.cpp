#include "clblast/library.hpp"

#include "clblast/import/readers.hpp"

namespace hone {
namespace {

class Clblast final : public ExternalLibrary {
 public:
  [[nodiscard]] std::string_view name() const override { return "CLBlast"; }
  [[nodiscard]] bool has_family(std::string_view family) const override {
    return find_clblast_family(family) != nullptr;
  }

  [[nodiscard]] std::vector<Path> files_of_checkout(const Path& folder) const override {
    std::error_code absent;
    const Path headers = folder / "src" / "database" / "kernels";
    if (!is_directory(headers, absent)) return {};
    std::vector<Path> files = files_under(headers);
    if (Path json = folder / "scripts" / "database" / "database.json"; exists(json, absent))
      files.push_back(std::move(json));
    return files;
  }

  bool read_json(const BulkValue& json, Importer& importer) const override {
    if (json.find("kernel_family") != nullptr) {
      read_clblast_tuner_file(json, importer);
      return true;
    }
    if (json.find("sections") != nullptr) {
      read_clblast_database(json, importer);
      return true;
    }
    return false;
  }

  bool read_text(std::string_view text, Importer& importer) const override {
    if (!contains(text, "DatabaseEntry ") || !contains(text, "Params{")) return false;
    read_clblast_header(text, importer);
    return true;
  }
};

}  // namespace

const ExternalLibrary& clblast_library() {
  static const Clblast library;
  return library;
}

Results& clblast_results(Importer& importer, std::string_view family, Precision precision, const Identity& spelling) {
  if (find_clblast_family(family) == nullptr) throw Error("CLBlast has no family '{}'", excerpt(family));
  Results& results = importer.results_for({std::string(family), 1, precision, normalized(spelling)}, clblast_origin());
  results.spellings.insert(spelling);
  return results;
}

std::span<const std::pair<std::string_view, int64_t>> later_parameters(const ClblastFamily& family) {
  static constexpr std::array<std::pair<std::string_view, int64_t>, 2> kOfXgemm = {{{"GEMMK", 0}, {"KREG", 1}}};
  return std::span(kOfXgemm).first(family.name == "xgemm" ? kOfXgemm.size() : 0);
}

}  // namespace hone
