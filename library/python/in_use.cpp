#include "library/python/in_use.hpp"

#include <memory>
#include <mutex>

#include "runtime/opencl/opencl.hpp"

namespace hone::python {
namespace {

using Held = std::vector<nb::object>;

// A driver's thread may not wait for the GIL, so it leaves the objects here for the interpreter to drop.
class Finished {
 public:
  static Finished& instance() {
    // Never destroyed, as the driver may call back while the process ends.
    static auto* const finished = new Finished;
    return *finished;
  }

  void add(std::unique_ptr<Held> held) {
    const std::lock_guard lock(mutex_);
    held_.push_back(std::move(held));
    if (is_open_ && !is_scheduled_) is_scheduled_ = Py_AddPendingCall(drop_all, nullptr) == 0;
  }

  void drop() {
    std::vector<std::unique_ptr<Held>> dropped;
    const std::lock_guard lock(mutex_);
    dropped.swap(held_);
    is_scheduled_ = false;
  }

 private:
  Finished() {
    nb::module_::import_("atexit").attr("register")(nb::cpp_function([this] {
      const std::lock_guard lock(mutex_);
      is_open_ = false;
    }));
  }

  static int drop_all(void* /*unused*/) {
    instance().drop();
    return 0;
  }

  std::mutex mutex_;
  std::vector<std::unique_ptr<Held>> held_;
  bool is_open_ = true, is_scheduled_ = false;
};

void CL_CALLBACK on_end(cl_event /*event*/, cl_int /*status*/, void* held) {
  Finished::instance().add(std::unique_ptr<Held>(static_cast<Held*>(held)));
}

}  // namespace

bool needs_holding(nb::handle memory) {
  return !memory.type().is(imports().buffer_type) || !nb::getattr(memory, imports().hostbuf).is_none();
}

void hold_until(cl_event event, std::vector<nb::object> objects) {
  // Pending calls run only on the main thread, which may be waiting for this one.
  Finished::instance().drop();
  auto held = std::make_unique<Held>(std::move(objects));
  check(clSetEventCallback(event, CL_COMPLETE, on_end, held.get()), "follow a call's event");
  static_cast<void>(held.release());
}

}  // namespace hone::python
