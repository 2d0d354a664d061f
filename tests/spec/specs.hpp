// Specs that the tests change as they need.
#pragma once

#include "core/json.hpp"
#include "kernels/spec/spec.hpp"
#include "tests/support/support.hpp"

namespace hone::test {

/// y = 2 x + y, in place. Each VARIANT above 1 has a fault of its own.
inline constexpr std::string_view kScaleSource = R"(
kernel void scale(global float* y, global float* x, int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  if (VARIANT != 2 && (VARIANT != 3 || i != n / 37)) y[i] += 2 * x[i];
  if (VARIANT == 4 && i == 0) y[n] += 1;
  if (VARIANT == 5 && i == 0) x[-1] = y[-1];
  if (VARIANT == 6 && i == n / 37) x[i] = 5;
  if (VARIANT == 7 && i == 0) *(volatile global int*)(size_t)n = 1;
#if VARIANT == 8
#error no such variant
#endif
}
kernel void plain(global float* y, global float* x, int n) {
  if (get_global_id(0) < n) y[get_global_id(0)] += x[get_global_id(0)] + x[get_global_id(0)];
}
)";

inline Json scale_spec(std::string_view variants = "[0, 1]") {
  Json spec = parse_json(R"({
    "Sizes": [{"Name": "n", "Default": 1000}],
    "ConfigurationSpace": {"TuningParameters": [{"Name": "VARIANT", "Type": "int"}]},
    "KernelSpecification": {
      "Language": "OpenCL", "KernelFile": "scale.cl", "KernelName": "scale",
      "GlobalSize": {"X": "n"}, "LocalSize": {"X": "16"},
      "Arguments": [
        {"Name": "y", "Type": "float", "MemoryType": "Vector", "Size": "n", "FillType": "Generator", "DataSource": "i % 7"},
        {"Name": "x", "Type": "float", "MemoryType": "Vector", "Size": "n", "AccessType": "ReadOnly", "FillValue": 1.5},
        {"Name": "n", "Type": "int32", "MemoryType": "Scalar", "FillValue": "n"}]}})");
  spec["ConfigurationSpace"]["TuningParameters"][0]["Values"] = variants;
  return spec;
}

inline Json plain_reference() {
  return {{"KernelName", "plain"}, {"GlobalSize", {{"X", "n"}}}, {"LocalSize", {{"X", 8}}}};
}

/// As numpy.save writes it.
template <typename Element>
std::string npy_file(std::string_view type, std::string_view shape, const std::vector<Element>& elements) {
  const std::string header =
      formatted("{:<117}", formatted("{{'descr': '{}', 'fortran_order': False, 'shape': {}, }}", type, shape)) + '\n';
  return formatted("{}{}{}", std::string_view("\x93NUMPY\1\0v\0", 10), header,
                   std::string_view(reinterpret_cast<const char*>(elements.data()), sizeof(Element) * elements.size()));
}

struct SpecBox : Sandbox {
  Path save(const Json& spec, std::string_view source = kScaleSource) const {  // NOLINT(modernize-use-nodiscard)
    write("scale.cl", source);
    return write("scale.json", json_text(spec, 2));
  }
};

}  // namespace hone::test
