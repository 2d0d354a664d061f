#include <nanobind/stl/filesystem.h>

#include "core/error.hpp"
#include "core/platform/path.hpp"
#include "library/python/call.hpp"

NB_MODULE(_native, module) {
  using namespace hone;
  using namespace hone::python;
  imports();
  // What imports() holds is never released, by design.
  nb::set_leak_warnings(false);
  const nb::exception<Error> error(module, "Error", PyExc_RuntimeError);
  error.attr("__module__") = "hone";
  module.attr("__version__") = hone_version();
  module.def(
      "set_database", [](const Path& folder) { raise_unless_ok({hone_set_database(utf8(folder).c_str())}); },
      nb::arg("folder"), "Lays a database over the compiled-in one. It must come before the first routine.");
  module.def(
      "set_cache", [](const Path& folder) { raise_unless_ok({hone_set_cache(utf8(folder).c_str())}); },
      nb::arg("folder"), "Moves the cache of compiled kernels. It must come before the first routine.");
  module.def(
      "release",
      [](nb::handle context) {
        if (!context.is_none() && !nb::isinstance(context, imports().context_type))
          refuse_type("context is not a pyopencl.Context");
        forget_transform_plans();
        hone_release(context.is_none() ? nullptr : handle_of<cl_context>(context));
      },
      nb::arg("context") = nb::none(), "Frees the kernels and the scratch memory of a context, or of all.");
  define_routines(module);
  define_inference(module);
  define_tensors(module);
  define_transforms(module);
}
