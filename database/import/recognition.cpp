#include "database/import/recognition.hpp"

#include <algorithm>
#include <mutex>

#include "core/input/archive.hpp"
#include "core/input/text_file.hpp"
#include "core/platform/parallel.hpp"
#include "database/results_json.hpp"

namespace hone {
namespace {

// How much of a file is looked at before it is read whole.
constexpr size_t kHeadBytes = size_t{1} << 16U;

constexpr std::string_view kGzipMark = "\x1f\x8b";

struct Input {
  Path file;
  /// A folder may also hold notes and logs, which are passed over unless their name says they are results.
  bool must_be_results;
};

bool is_named_as_results(const Path& file) {
  const std::string extension = lower((file.extension() == ".gz" ? file.stem() : file).extension().string());
  return extension == ".json" || extension == ".xml";
}

std::vector<Input> inputs_under(const Path& path, const ImportHints& hints) {
  std::vector<Path> files;
  for (const ExternalLibrary* library : hints.libraries) {
    if (files.empty()) files = library->files_of_checkout(path);
  }
  std::vector<Input> inputs;
  for (const Path& file : files.empty() ? files_under(path) : files)
    inputs.push_back({file, file == path || is_named_as_results(file)});
  return inputs;
}

bool read_json(std::string text, Importer& importer) {
  // Kernel Tuner appends to its cache and closes the braces only at the end of a run.
  const std::string_view trimmed = trim(text);
  if ((trimmed.ends_with(',') || trimmed.ends_with('{')) && contains(trimmed, "\"tune_params_keys\""))
    text.replace(text.find_last_not_of(" \t\r\n,") + 1, std::string::npos, "}}");
  const BulkJson parsed = BulkJson::parse(text);
  const BulkValue& json = parsed.root();
  const auto first_has = [](const BulkValue* list, std::string_view key) {
    return list != nullptr && list->elements().first != list->elements().last &&
           list->elements().first->find(key) != nullptr;
  };
  const auto reads = [&](const ExternalLibrary* library) { return library->read_json(json, importer); };
  if (const BulkValue* format = json.find("format"); format != nullptr && format->text() == kResultsFormat) {
    importer.add(results_from(json));
  } else if (json.find("Metadata") != nullptr && json.find("Results") != nullptr) {
    read_ktt_json(json.converted(), importer);
  } else if (json.find("tune_params_keys") != nullptr) {
    read_kernel_tuner_cache(json.converted(), importer);
  } else if (first_has(json.find("results"), "configuration")) {
    read_t4(json.converted(), importer);
  } else if (first_has(&json, "time") || first_has(&json, "compile_time")) {
    read_kernel_tuner_list(json, importer);
  } else {
    return std::ranges::any_of(importer.hints().libraries, reads);
  }
  return true;
}

// Results are text that opens with a bracket, or with a header's comment or code.
bool could_be_results(std::string_view head) { return trim(head).find_first_of("{[</#cn") == 0 || trim(head).empty(); }

bool read_text(std::string text, bool must_be_results, Importer& importer) {
  text.erase(0, text.size() - without_byte_order_mark(text).size());
  const std::string_view start = trim(text).substr(0, 1);
  if (start == "{" || (start == "[" && must_be_results)) return read_json(std::move(text), importer);
  if (start == "<" && (must_be_results || contains(text, "<TuningData"))) {
    read_ktt_xml(text, importer);
    return true;
  }
  return std::ranges::any_of(importer.hints().libraries,
                             [&](const ExternalLibrary* library) { return library->read_text(text, importer); });
}

// Collects files' results from several threads.
class Collector {
 public:
  explicit Collector(const ImportHints& hints) : hints_(hints) {}

  void read(const Input& input) {
    const std::string place = input.file.string();
    guarded(place, [&] {
      TextFile file(input.file);
      if (!is_archive(file.peek(kHeadBytes)))
        return read(place, could_be_results(file.peek(kHeadBytes)) ? file.rest() : "", input.must_be_results);
      size_t archived = 0;
      for_each_archived(input.file, [&](const std::string& name, std::string text) {
        const std::string inner = formatted("{}: {}", place, excerpt(name, 200));
        guarded(inner, [&] {
          if (is_archive(text) || text.starts_with(kGzipMark))
            throw Error("is packed inside an archive, where it is not read. Unpack the archive, and merge its files");
          read(inner, std::move(text), is_named_as_results(name));
        });
        archived += is_named_as_results(name) || name.ends_with(".hpp") ? 1 : 0;
      });
      if (archived == 0 && input.must_be_results) throw Error("the archive holds no results");
    });
  }

  Imported take() {
    for (auto& part : parts_) imported_.database.merge(std::move(part.second));
    return std::move(imported_);
  }

 private:
  // As in a merge sort, so that many runs on one problem are not added up again for each.
  void add(Database found) {
    size_t files = 1;
    for (; !parts_.empty() && parts_.back().first == files; files *= 2) {
      found.merge(std::move(parts_.back().second));
      parts_.pop_back();
    }
    parts_.emplace_back(files, std::move(found));
  }

  template <typename Action>
  void guarded(const std::string& place, const Action& action) {
    try {
      action();
    } catch (const std::exception& failure) {
      const std::lock_guard lock(mutex_);
      imported_.errors.push_back(formatted("{}: {}", place, failure.what()));
    }
  }

  void read(const std::string& place, std::string text, bool must_be_results) {
    Importer importer(hints_);
    if (!read_text(std::move(text), must_be_results, importer)) {
      if (!must_be_results) return;
      std::string libraries;
      for (const ExternalLibrary* library : hints_.libraries) libraries += formatted(", {}", library->name());
      throw Error("holds no results of Hone{}, KTT or Kernel Tuner, nor T4", libraries);
    }
    Database found = importer.take();
    const std::lock_guard lock(mutex_);
    for (const auto& [subject, results] : found.results())
      require_origin(results, origins_.try_emplace(subject, results.origin).first->second);
    add(std::move(found));
    for (const std::string& warning : importer.warnings())
      imported_.warnings.push_back(formatted("{}: {}", place, warning));
    ++imported_.files;
  }

  const ImportHints& hints_;
  std::mutex mutex_;
  Imported imported_;
  std::map<Subject, Origin> origins_;
  /// Each with its number of files.
  std::vector<std::pair<size_t, Database>> parts_;
};

}  // namespace

Imported import_results(std::span<const Path> inputs, const ImportHints& hints) {
  std::vector<Input> all;
  for (const Path& path : inputs) {
    for (Input& input : inputs_under(path, hints)) all.push_back(std::move(input));
  }
  Collector collector(hints);
  parallel_for(all.size(), [&](size_t i) { collector.read(all[i]); });
  Imported imported = collector.take();
  std::ranges::sort(imported.warnings);
  std::ranges::sort(imported.errors);
  return imported;
}

}  // namespace hone
