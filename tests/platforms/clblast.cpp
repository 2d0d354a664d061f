// Hone under CLBlast's name, loaded as other languages' bindings load it.
#include "tests/platforms/device_data.hpp"
// OpenCL's headers come first, in the version that Hone uses.
#include <clblast_c.h>

#include "core/platform/path.hpp"
#include "core/platform/shared_library.hpp"

namespace hone::test {

TEST_CASE("CLBlast's C API") {
  const std::string library = utf8(absolute(path_from_utf8(HONE_AS_CLBLAST)).make_preferred());
  for (const char* name : {"CLBlastHaxpy", "CLBlastZtrsm", "CLBlastiDamax", "CLBlastSconvgemm", "CLBlastClearCache",
                           "CLBlastOverrideParameters"})
    CHECK_MESSAGE(load_function(library.c_str(), name) != nullptr, std::string(name));
  const auto sgemm = reinterpret_cast<decltype(&CLBlastSgemm)>(load_function(library.c_str(), "CLBlastSgemm"));
  REQUIRE(static_cast<bool>(sgemm));
  const Product<float> p;
  cl_command_queue queue = shared_session().queue();
  const auto with_pitch = [&](size_t lda) {
    return sgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, p.kM, p.kN, p.kK, 2, p.a.buffer(), 0,
                 lda, p.b.buffer(), 0, p.kN, -1, p.c.buffer(), 0, p.kN, &queue, nullptr);
  };
  CHECK(with_pitch(1) == CLBlastInvalidLeadDimA);
  REQUIRE(with_pitch(p.kK) == CLBlastSuccess);
  CHECK(p.error() < 1e-4);
}

}  // namespace hone::test
