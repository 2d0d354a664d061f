#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "cli/tables.hpp"
#include "tuner/verification.hpp"

namespace hone::cli {
namespace {

int run_verify(const Arguments& arguments) {
  // What is verified has to be the code that the library runs.
  ::setenv(tuner::kPoclSpecialization, "1", 0);
  const Selector selector = selector_from(arguments);
  size_t checked = 0;
  size_t failed = 0;
  const auto report = [&](const tuner::Verified& verified) {
    if (checked++ == 0) print_csv({"family", "precision", "variant", "config", "result"});
    failed += verified.failure.empty() ? 0 : 1;
    print_csv({std::string(verified.family), std::string(name(verified.precision)), verified.variant, verified.config,
               verified.failure.empty() ? "ok" : verified.failure});
  };
  try {
    const Device device = tuner::verify(lab_options_from(arguments), selector, families_from(arguments),
                                        precisions_from(arguments), report);
    note(concat(checked - failed, " of ", counted(checked, "configuration"), " are right on ", label(device.identity)));
  } catch (const tuner::Interrupted&) {
    throw Error("interrupted");
  }
  return failed == 0 ? 0 : kFailed;
}

}  // namespace

Command verify_command() {
  return {"verify",
          "Check every configuration that the database can select on a device, at ragged sizes with guard zones",
          "hone verify --precision f32 --db db",
          Options{kFamilyOption, kPrecisionOption, kDeviceOption} + database_options() + worker_options(), run_verify};
}

}  // namespace hone::cli
