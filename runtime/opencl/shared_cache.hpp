#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <vector>

namespace hone {

/// Values by key. It keeps those that somebody still holds, and of the others only the latest few.
template <typename Key, typename Value>
class SharedCache {
 public:
  explicit SharedCache(size_t idle_limit) : idle_limit_(idle_limit) {}

  /// A new value is default-constructed.
  std::shared_ptr<Value> operator[](const Key& key) {
    Entry& entry = entries_[key];
    entry.last_use = ++uses_;
    if (entry.value) return entry.value;
    std::shared_ptr<Value> added = entry.value = std::make_shared<Value>();
    drop_oldest_idle();
    return added;
  }

 private:
  struct Entry {
    std::shared_ptr<Value> value;
    uint64_t last_use = 0;
  };
  using Entries = std::map<Key, Entry>;

  void drop_oldest_idle() {
    std::vector<typename Entries::iterator> idle;
    for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
      if (entry->second.value.use_count() == 1) idle.push_back(entry);
    }
    std::ranges::sort(idle, std::greater{}, [](auto entry) { return entry->second.last_use; });
    for (size_t i = idle_limit_; i < idle.size(); ++i) entries_.erase(idle[i]);
  }

  size_t idle_limit_;
  uint64_t uses_ = 0;
  Entries entries_;
};

}  // namespace hone
