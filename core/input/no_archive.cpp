// Takes the place of archive.cpp where libarchive is missing.
#include "core/input/archive.hpp"
#include "core/input/missing_library.hpp"

namespace hone {

void for_each_archived(const Path& /*archive*/, const std::function<void(const std::string&, std::string)>& /*visit*/) {
  fail_without("libarchive", "unpack it first: reading an archive");
}

std::string zipped(const std::map<std::string, std::string>& /*files*/) {
  fail_without("libarchive", "zip the results yourself: making an archive");
}

}  // namespace hone
