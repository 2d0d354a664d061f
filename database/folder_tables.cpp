#include "database/folder_tables.hpp"

#include <atomic>
#include <mutex>
#include "core/traits.hpp"
#include "database/source_hash.hpp"
#include "database/table_builder.hpp"

namespace hone {
namespace {

template <typename Action>
auto blaming_database(std::string_view prefix, const Action& action) {
  try {
    return action();
  } catch (const Error& failure) {
    throw BadDatabase("{}{}", prefix, failure.what());
  } catch (const std::filesystem::filesystem_error& failure) {
    throw BadDatabase("{}{}", prefix, failure.what());
  }
}

class FolderTables final : public TableSource {
 public:
  // The program may change its working folder before a lookup.
  FolderTables(const Path& folder, DiskCache cache, std::string prefix)
      : index_(absolute(folder)), cache_(std::move(cache)), prefix_(std::move(prefix)) {}

  [[nodiscard]] std::vector<const Table*> find(const Family& family, Precision precision, const Identity& group,
                                               const Device& device) const override {
    const std::lock_guard lock(mutex_);
    return blaming_database(prefix_, [&] {
      const std::tuple key(std::string(family.name), family.version, precision);
      if (!known_.contains(key))
        known_.try_emplace(key, family, precision, index_.files(family.name, precision), cache_, false);
      FamilyTables& own = known_.at(key);
      std::vector<const Table*> tables;
      for (const auto& entry : own.groups()) {
        if (entry.first.identity == group && has_traits(device, entry.first.traits))
          tables.push_back(&own.table(entry.first));
      }
      return tables;
    });
  }

  [[nodiscard]] std::vector<KnownDevice> devices(Precision precision) const override {
    return blaming_database(prefix_, [&] {
      std::vector<KnownDevice> all;
      for (const std::string& family : index_.families()) {
        for (const FolderIndex::File& file : index_.files(family, precision)) all.push_back(KnownDevice::of(file.head));
      }
      return all;
    });
  }

  [[nodiscard]] std::optional<Speeds> speeds(const Identity& device) const override {
    return blaming_database(prefix_, [&]() -> std::optional<Speeds> {
      for (const Path& file : index_.files_of(device)) {
        const Results head = Store::read_head(file);
        if (head.subject.device == device && head.capabilities && head.capabilities->speeds)
          return head.capabilities->speeds;
      }
      return std::nullopt;
    });
  }

 private:
  FolderIndex index_;
  DiskCache cache_;
  std::string prefix_;
  mutable std::mutex mutex_;
  mutable std::map<std::tuple<std::string, int, Precision>, FamilyTables> known_;
};

class DispensableTables final : public TableSource {
 public:
  DispensableTables(const Path& folder, DiskCache cache) {
    std::error_code absent;
    is_usable_ = exists(folder, absent);
    tables_ = if_usable([&] { return folder_tables(folder, std::move(cache), ""); });
  }

  [[nodiscard]] std::vector<const Table*> find(const Family& family, Precision precision, const Identity& group,
                                               const Device& device) const override {
    return if_usable([&] { return tables_->find(family, precision, group, device); });
  }
  [[nodiscard]] std::vector<KnownDevice> devices(Precision precision) const override {
    return if_usable([&] { return tables_->devices(precision); });
  }
  [[nodiscard]] std::optional<Speeds> speeds(const Identity& device) const override {
    return if_usable([&] { return tables_->speeds(device); });
  }

 private:
  template <typename Ask>
  std::invoke_result_t<Ask> if_usable(const Ask& ask) const {
    try {
      if (is_usable_) return ask();
    } catch (const BadDatabase& failure) {
      is_usable_ = false;
      warn_of_unusable_database(failure.what());
    }
    return {};
  }

  mutable std::atomic<bool> is_usable_;
  std::shared_ptr<const TableSource> tables_;
};

}  // namespace

void warn_of_unusable_database(std::string_view reason) {
  static std::once_flag once;
  std::call_once(
      once, [&] { warn(formatted("going on without your tuning results. {}. hone db clear removes them", reason)); });
}

std::shared_ptr<const TableSource> dispensable_folder_tables(const Path& folder, DiskCache cache) {
  return std::make_shared<DispensableTables>(folder, std::move(cache));
}

FamilyTables::FamilyTables(const Family& family, Precision precision, std::vector<FolderIndex::File> files,
                           DiskCache cache, bool keeps_results)
    : family_(family), precision_(precision), cache_(std::move(cache)), keeps_results_(keeps_results) {
  std::ranges::stable_sort(files, {},
                           [](const FolderIndex::File& file) -> const Subject& { return file.head.subject; });
  for (FolderIndex::File& file : files) {
    if (!serves(file.head, family)) continue;
    file.head.problems.clear();
    if (members_.empty() || members_.back().head.subject != file.head.subject) members_.push_back({{}, file.head});
    members_.back().files.push_back(std::move(file.path));
    members_.back().head.merge(std::move(file.head));
  }
  std::vector<const Results*> heads;
  heads.reserve(members_.size());
  for (const Member& member : members_) heads.push_back(&member.head);
  groups_ = groups_among(heads);
}

std::shared_ptr<const Results> FamilyTables::results_of(Member& member) const {
  if (member.results) return member.results;
  auto results = std::make_shared<Results>(member.head);
  for (const Path& file : member.files) results->merge(Store::read(file));
  if (keeps_results_) member.results = results;
  return results;
}

std::string FamilyTables::packed(const std::vector<size_t>& members) {
  std::string key = formatted("tables {} {} {}", source_hash(), family_.name, family_.version);
  // A file can change and keep its size and time, as in Nix's store or a container's layers.
  size_t contents = 0;
  for (const size_t member : members) {
    for (const Path& file : members_[member].files) {
      key += formatted("\n{}", utf8(file));
      if (cache_.enabled()) contents = 31 * contents + std::hash<std::string>()(read_file(file));
    }
  }
  // The key leaves the contents out, so that a new table takes the place of the old one.
  const std::string stamp = hex(contents);
  if (const auto cached = cache_.find(key); cached && cached->starts_with(stamp)) return cached->substr(stamp.size());

  std::map<const Results*, std::shared_ptr<const Results>> held;
  const auto all_held = [&] {
    std::vector<const Results*> all;
    all.reserve(held.size());
    for (const auto& entry : held) all.push_back(entry.first);
    return all;
  };
  for (const size_t member : members) {
    const auto results = results_of(members_[member]);
    held[results.get()] = results;
    if (keeps_results_ || held.size() % (2 * kMaxRepresentatives) != 0) continue;
    // Those that cannot speak for the group need not stay in memory.
    std::set<const Results*> chosen;
    for (const auto& variant : representatives(family_, all_held()))
      chosen.insert(variant.second.begin(), variant.second.end());
    std::erase_if(held, [&](const auto& entry) { return !chosen.contains(entry.first); });
  }
  TablePacker packer;
  packer.add(BuiltTable(family_, all_held()).table(), std::array{Group{}});
  cache_.keep(key, stamp + packer.bytes());
  return packer.bytes();
}

const Table& FamilyTables::table(const Group& group) {
  const std::vector<size_t>& members = groups_.at(group);
  if (!tables_.contains(members)) tables_.try_emplace(members, packed(members), family_.name, precision_);
  return tables_.at(members).table(0, group);
}

std::shared_ptr<const TableSource> folder_tables(const Path& folder, DiskCache cache, std::string prefix) {
  return blaming_database(prefix, [&] {
    Store(folder).require_folder();
    return std::make_shared<FolderTables>(folder, std::move(cache), prefix);
  });
}

}  // namespace hone
