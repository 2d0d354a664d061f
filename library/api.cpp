#include "library/api.hpp"

#include <atomic>

#include "library/built_in.hpp"

namespace hone {
namespace {

// It has no destructor, as a thread's last calls may come after those have run.
thread_local std::array<char, 2048> last_error;
std::atomic<bool> engine_exists = false;

void remember(std::string_view error) { last_error.at(error.copy(last_error.data(), last_error.size() - 1)) = 0; }

// What the program has chosen in place of the variables.
struct ChosenFolders {
  std::mutex mutex;
  std::optional<Path> database, cache;
};

ChosenFolders& chosen_folders() {
  // Never destroyed, as a first call may come while the process exits.
  static auto* const folders = new ChosenFolders;
  return *folders;
}

hone_status choose_folder(std::optional<Path> ChosenFolders::*which, const char* folder) {
  return guarded([&] {
    if (folder == nullptr) throw Error("the folder is NULL");
    const std::lock_guard lock(chosen_folders().mutex);
    if (engine_exists) throw Error("a folder has to be set before the first call that takes a queue");
    chosen_folders().*which = path_from_utf8(folder);
  });
}

UserDatabase database_of(const ChosenFolders& chosen) {
  return chosen.database ? UserDatabase{*chosen.database, "hone_set_database"} : UserDatabase::of_environment();
}

DiskCache cache_of(const ChosenFolders& chosen) {
  return chosen.cache ? DiskCache(*chosen.cache) : DiskCache::for_user();
}

kernels::gemm::Math math_of_environment() {
  using namespace kernels::gemm;
  Problem problem;
  if (const std::string word = environment("HONE_MATH"); !word.empty())
    located("HONE_MATH", [&] { routine().assign(problem, kMath, word); });
  return Math{problem[kMath]};
}

Descriptor file_named_by(const char* variable) {
  try {
    if (const Path file = path_in_environment(variable); !file.empty()) return open_for_append(file);
  } catch (const Error& failure) {
    warn(formatted("{}: {}", variable, failure.what()));
  }
  return {};
}

Selector selector_of(const ChosenFolders& chosen) {
  Selector selector(built_in_tables());
  database_of(chosen).lay_over(selector, cache_of(chosen));
  return selector;
}

Engine* new_engine() {
  ChosenFolders& chosen = chosen_folders();
  const std::lock_guard lock(chosen.mutex);
  auto engine = std::make_unique<Engine>(selector_of(chosen), cache_of(chosen),
                                         Engine::Files{file_named_by("HONE_LOG"), file_named_by(kRecordVariable)},
                                         math_of_environment());
  engine_exists = true;
  return engine.release();
}

}  // namespace

Engine& process_engine() {
  // Never destroyed: at exit the driver may already be gone.
  static Engine* const engine = new_engine();
  return *engine;
}

void reread_database() {
  Engine& engine = process_engine();
  const std::lock_guard lock(chosen_folders().mutex);
  engine.replace_selector(selector_of(chosen_folders()));
}

UserDatabase process_database() {
  const std::lock_guard lock(chosen_folders().mutex);
  return database_of(chosen_folders());
}

DiskCache process_cache() {
  const std::lock_guard lock(chosen_folders().mutex);
  return cache_of(chosen_folders());
}

hone_status status_of_exception() noexcept {
  try {
    throw;
  } catch (const StatusError& failure) {
    remember(failure.what());
    return failure.status();
  } catch (const BadDatabase& failure) {
    remember(failure.what());
    return HONE_BAD_DATABASE;
  } catch (const OpenClError& failure) {
    remember(failure.what());
    return failure.is_out_of_memory() ? HONE_OUT_OF_MEMORY : HONE_OPENCL_ERROR;
  } catch (const std::bad_alloc&) {
    remember("out of memory");
    return HONE_OUT_OF_MEMORY;
  } catch (const std::exception& failure) {
    remember(failure.what());
    return HONE_INVALID_ARGUMENT;
  }
}

}  // namespace hone

const char* hone_version() { return HONE_VERSION; }

const char* hone_last_error() { return hone::last_error.data(); }

hone_status hone_set_database(const char* folder) {
  return hone::choose_folder(&hone::ChosenFolders::database, folder);
}

hone_status hone_set_cache(const char* folder) { return hone::choose_folder(&hone::ChosenFolders::cache, folder); }

void hone_release(cl_context context) {
  if (hone::engine_exists) hone::process_engine().release(context);
}
