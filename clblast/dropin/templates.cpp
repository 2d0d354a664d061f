// CLBlast's C++ routines.
#include "clblast/dropin/checks.hpp"
#include "clblast/dropin/differences.hpp"

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
namespace clblast {

using namespace hone::dropin;

#include "clblast/dropin/templates.inc"

}  // namespace clblast
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
