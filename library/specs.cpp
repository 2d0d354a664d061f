// The C API's lookup for a user's own kernel.
#include "database/folder_index.hpp"
#include "database/spec_references.hpp"
#include "kernels/spec/family.hpp"
#include "kernels/spec/invocation.hpp"
#include "library/api.hpp"
#include "library/arguments.hpp"
#include "runtime/devices.hpp"

struct hone_spec_s {
  std::shared_ptr<const hone::spec::Spec> spec;
  hone::Family family;
  hone::Selector selector;
  const char* source;
};

namespace hone::blas {
namespace {

static_assert(sizeof hone_tuned::options > spec::kMaxOptionBytes &&
              std::extent_v<decltype(hone_tuned::launches)> >= spec::kMaxLaunches &&
              std::extent_v<decltype(hone_tuned::parameters)> >= spec::kMaxParameters &&
              std::extent_v<decltype(hone_tuned::arguments)> >= spec::kMaxArguments);

std::unique_ptr<hone_spec_s> opened_spec(const Path& file, const Path& database) {
  const auto read = std::make_shared<const spec::Spec>(spec::read_spec(file));
  auto opened =
      std::make_unique<hone_spec_s>(hone_spec_s{read, spec::family_of(read), Selector(), read->tuned.source.c_str()});
  if (database.empty()) return opened;
  try {
    const Database stored = FolderIndex(database).load(read->name, read->precision());
    opened->selector.lay_over({&opened->family, 1}, spec::References(read, opened->family).valid_part(stored),
                              utf8(database));
  } catch (const Error& failure) {
    throw BadDatabase(failure.what());
  }
  return opened;
}

Problem problem_with(const hone_spec_s& opened, std::span<const size_t> sizes) {
  const spec::Spec& described = *opened.spec;
  if (sizes.size() > described.sizes.size())
    refuse("{} has {}, not {}", described.name, counted(described.sizes.size(), "size"), sizes.size());
  Problem problem = opened.family.routine->blank(described.precision());
  for (size_t i = 0; i < sizes.size(); ++i) problem[i] = checked_size(sizes[i], described.sizes[i].name);
  return opened.family.routine->completed(problem);
}

hone_tuned tuned_for(hone_spec_s& opened, const Device& device, const Problem& problem) {
  const spec::Spec& described = *opened.spec;
  if (!device.supports(problem.precision))
    throw StatusError(HONE_UNSUPPORTED_PRECISION, formatted("{} does not support double", label(device.identity)));
  const Choice choice = opened.selector.choose(opened.family, device, problem);
  const Point point = spec::point_of(described, choice.config).value();
  const spec::Invocation invocation = spec::allowed_invocation(described, point, problem).value();

  hone_tuned tuned{1, &opened.source};
  std::ranges::copy(invocation.options, std::begin(tuned.options));
  std::ranges::copy(invocation.arguments, std::begin(tuned.arguments));
  for (size_t i = 0; i < point.size(); ++i) tuned.parameters[i] = described.parameters[i].number_at(point[i]);
  for (const Launch& launch : choice.schedule.launches) {
    hone_launch& filled = tuned.launches[tuned.launch_count++];
    filled = {launch.kernel.data(), static_cast<cl_uint>(launch.dimensions())};
    for (size_t i = 0; i < launch.groups.along.size(); ++i) {
      filled.local[i] = launch.group_size.along.at(i);
      filled.global[i] = filled.local[i] * launch.groups.along.at(i);
    }
  }
  tuned.is_tuned = choice.size_match != SizeMatch::fallback ? 1 : 0;
  return tuned;
}

}  // namespace
}  // namespace hone::blas

hone_status hone_spec_open(const char* file, const char* database, hone_spec* spec) {
  return hone::guarded([&] {
    if (spec != nullptr) *spec = nullptr;
    if (file == nullptr || spec == nullptr) hone::blas::refuse("the file or the place for the spec is NULL");
    *spec = hone::blas::opened_spec(hone::path_from_utf8(file),
                                    database != nullptr ? hone::path_from_utf8(database) : hone::process_database())
                .release();
  });
}

hone_status hone_spec_lookup(hone_spec spec, cl_device_id device, const size_t* sizes, size_t size_count,
                             hone_tuned* tuned) {
  return hone::guarded([&] {
    if (spec == nullptr || device == nullptr || tuned == nullptr || (sizes == nullptr && size_count > 0))
      hone::blas::refuse("the spec, the device, the sizes or the place for the result is NULL");
    *tuned = hone::blas::tuned_for(*spec, hone::describe(cl::Device(device, true)),
                                   hone::blas::problem_with(*spec, {sizes, size_count}));
  });
}

hone_status hone_spec_argument(hone_spec spec, size_t index, const void** bytes, size_t* size) {
  return hone::guarded([&] {
    if (spec == nullptr || bytes == nullptr || size == nullptr)
      hone::blas::refuse("the spec or a place for the result is NULL");
    const auto& arguments = spec->spec->arguments;
    if (index >= arguments.size() || arguments[index].literal.empty())
      hone::blas::refuse("argument {} is not one whose bytes the spec gives", index);
    *bytes = arguments[index].literal.data();
    *size = arguments[index].literal.size();
  });
}

void hone_spec_close(hone_spec spec) { const std::unique_ptr<hone_spec_s> closed(spec); }
