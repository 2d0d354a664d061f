#include "database/import/recognition.hpp"

#include <algorithm>
#include <mutex>

#include "core/parallel.hpp"
#include "database/results_json.hpp"
#include "input/text_file.hpp"

namespace hone {
namespace {

struct Input {
  Path file;
  /// A folder may also hold notes and logs, which are passed over unless their name says they are results.
  bool must_be_results;
};

std::vector<Input> inputs_under(const Path& path) {
  std::vector<Input> inputs;
  if (const Path headers = path / "src" / "database" / "kernels"; is_directory(headers)) {
    for (Path& file : files_under(headers)) inputs.push_back({std::move(file), false});
    if (const Path json = path / "scripts" / "database" / "database.json"; exists(json)) inputs.push_back({json, true});
    return inputs;
  }
  for (Path& file : files_under(path)) {
    const std::string extension = lower((file.extension() == ".gz" ? file.stem() : file).extension().string());
    const bool claimed = file == path || extension == ".json" || extension == ".xml";
    inputs.push_back({std::move(file), claimed});
  }
  return inputs;
}

bool read_json(std::string text, Importer& importer) {
  // Kernel Tuner appends to its cache and closes the braces only at the end of a run.
  const std::string_view trimmed = trim(text);
  if ((trimmed.ends_with(',') || trimmed.ends_with('{')) && contains(trimmed, "\"tune_params_keys\"")) {
    text = concat(trim(trimmed, ","), "}}");
  }
  const rapidjson::Document bulk = parse_bulk_json(text);
  const BulkValue* format = find_member(bulk, "format");
  if (format != nullptr && format->IsString() && text_of(*format) == kResultsFormat) {
    importer.add(results_from(bulk));
  } else if (find_member(bulk, "kernel_family") != nullptr) {
    read_clblast_tuner_file(bulk, importer);
  } else if (find_member(bulk, "sections") != nullptr) {
    read_clblast_database(bulk, importer);
  } else if (const Json json = converted(bulk); json.contains("Metadata") && json.contains("Results")) {
    read_ktt_json(json, importer);
  } else if (json.contains("tune_params_keys")) {
    read_kernel_tuner_cache(json, importer);
  } else if (json.contains("results") && json["results"].is_array() && !json["results"].empty() &&
             json["results"][0].contains("configuration")) {
    read_t4(json, importer);
  } else {
    return false;
  }
  return true;
}

bool read_any(const Input& input, Importer& importer) {
  std::string text = TextFile(input.file).rest();
  const std::string_view start = trim(text).substr(0, 1);
  if (start == "{" || (start == "[" && input.must_be_results)) return read_json(std::move(text), importer);
  if (start == "<" && (input.must_be_results || contains(text, "<TuningData"))) {
    read_ktt_xml(text, importer);
    return true;
  }
  if (!contains(text, "DatabaseEntry ") || !contains(text, "Params{")) return false;
  read_clblast_header(text, importer);
  return true;
}

Database without_empty(Database database) {
  for (auto& entry : database.results()) {
    std::erase_if(entry.second.problems, [](const auto& problem) { return problem.second.outcomes.empty(); });
  }
  std::erase_if(database.results(), [](const auto& entry) { return entry.second.problems.empty(); });
  return database;
}

}  // namespace

Imported import_results(std::span<const Path> inputs, const ImportHints& hints) {
  std::vector<Input> all;
  for (const Path& path : inputs) {
    for (Input& input : inputs_under(path)) all.push_back(std::move(input));
  }
  Imported imported;
  std::mutex mutex;
  parallel_for(all.size(), [&](size_t i) {
    const std::string place = all[i].file.string() + ": ";
    try {
      Importer importer(hints);
      if (!read_any(all[i], importer)) {
        if (all[i].must_be_results) throw Error("holds no results of Hone, CLBlast, KTT or Kernel Tuner, nor T4");
        return;
      }
      Database found = without_empty(importer.take());
      const std::lock_guard lock(mutex);
      imported.database.merge(std::move(found));
      for (const std::string& warning : importer.warnings()) imported.warnings.push_back(place + warning);
      ++imported.files;
    } catch (const std::exception& failure) {
      const std::lock_guard lock(mutex);
      imported.errors.push_back(place + failure.what());
    }
  });
  std::ranges::sort(imported.warnings);
  std::ranges::sort(imported.errors);
  return imported;
}

}  // namespace hone
