#include "platform/scratch_folder.hpp"

#include <cstdlib>

#include "core/error.hpp"
#include "platform/files.hpp"

namespace hone {

ScratchFolder::ScratchFolder() {
  const Path parent = environment("TMPDIR").empty() ? "/tmp" : environment("TMPDIR");
  std::string name = (parent / "hone-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) throw Error(parent.string(), ": cannot be written: ", system_reason());
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

}  // namespace hone
