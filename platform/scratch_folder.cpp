#include "platform/scratch_folder.hpp"

#include <random>

#include "core/error.hpp"
#include "platform/files.hpp"

namespace hone {

ScratchFolder::ScratchFolder() {
  std::random_device random;
  std::error_code failure;
  do {
    path_ = temporary_folder() / concat("hone-", hex(uint64_t{random()} << 32U | random()));
  } while (!create_directory(path_, failure) && !failure);
  if (failure) throw Error(utf8(path_.parent_path()), ": cannot be written: ", failure.message());
  permissions(path_, std::filesystem::perms::owner_all, failure);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

}  // namespace hone
