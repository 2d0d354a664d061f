#include "core/platform/scratch_folder.hpp"

#include "core/error.hpp"
#include "core/platform/files.hpp"
#include "core/platform/random_name.hpp"

namespace hone {

ScratchFolder::ScratchFolder() {
  std::error_code failure;
  do {
    path_ = temporary_folder() / formatted("hone-{}", random_name());
  } while (!create_directory(path_, failure) && !failure);
  if (failure) throw Error("{}: cannot be written: {}", utf8(path_.parent_path()), failure.message());
  permissions(path_, std::filesystem::perms::owner_all, failure);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

}  // namespace hone
