// Takes the place of ktt_xml.cpp where pugixml is missing.
#include "core/input/missing_library.hpp"
#include "database/import/importer.hpp"

namespace hone {

void read_ktt_xml(std::string_view /*text*/, Importer& /*importer*/) { fail_without("pugixml", "reading KTT's XML"); }

}  // namespace hone
