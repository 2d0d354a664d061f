#include "library/python/call.hpp"

#include "library/python/in_use.hpp"
#include "runtime/opencl/opencl.hpp"

namespace hone::python {
namespace {

template <typename Value, typename Ask, typename Handle>
Value fact(Ask ask, Handle handle, cl_uint name) {
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): OpenCL's handles are pointers
  check(ask(handle, name, sizeof value, &value, nullptr), "ask about a queue, a buffer or an event");
  return value;
}

bool is_complete(cl_event event) {
  return fact<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) == CL_COMPLETE;
}

}  // namespace

void raise_unless_ok(Status status) {
  if (status.ok()) return;
  if (status.code == HONE_INVALID_ARGUMENT || status.code == HONE_BUFFER_TOO_SMALL)
    refuse_value("{}", status.message());
  if (status.code == HONE_UNSUPPORTED_PRECISION) refuse_type("{}", status.message());
  if (status.code != HONE_OUT_OF_MEMORY) throw Error(status.message());
  PyErr_SetString(PyExc_MemoryError, status.message());
  throw nb::python_error();
}

Array Call::read_as_is(const Array& array) {
  if (operands_.empty()) {
    operands_.reserve(4);
    type_ = array.type;
    dtype_ = array.dtype();
  }
  operands_.push_back({array.object, array.memory, array.name, array.buffer, false});
  return array;
}

Array Call::read_any_type(nb::handle array, const char* name) {
  return input_that(suits_, read_as_is(Array(array, name)));
}

Array Call::read(nb::handle array, const char* name) { return input_that(suits_, read_alike(array, name)); }

Array Call::read_alike(nb::handle array, const char* name) {
  Array read = read_as_is(Array(array, name));
  if (read.type != type_)
    refuse_type("{} is {}, but {} is {}", name, type_name(read.type), operands_.front().name, type_name(type_));
  return read;
}

Array Call::read_matrix(nb::handle array, const char* name) {
  Array matrix = read(array, name);
  matrix.require_rank(2, 2);
  return matrix;
}

Array Call::read_square(nb::handle array, const char* name) {
  Array matrix = read_matrix(array, name);
  matrix.require_shape({matrix.rows(), matrix.rows()});
  return matrix;
}

Array Call::written(nb::handle array, const char* name) {
  const Array operand = read_alike(array, name);
  operands_.back().is_written = true;
  return output_that(suits_, operand);
}

Array Call::written_as_is(const Array& array) {
  read_as_is(array);
  operands_.back().is_written = true;
  return array;
}

nb::object Call::allocated(Shape shape, nb::handle dtype, Layout layout) {
  queue();
  nb::list sizes;
  for (const size_t size : shape) sizes.append(size);
  return imports().empty(queue_object_, nb::tuple(sizes), dtype, layout == Layout::row_major ? "C" : "F",
                         operands_.front().array.attr("allocator"));
}

Array Call::result(nb::handle out, Shape shape, Layout layout, nb::handle dtype) {
  if (!dtype.is_valid()) dtype = dtype_;
  const Array array = read_as_is(Array(out.is_none() ? allocated(shape, dtype, layout) : out, "out"));
  if (const hone_precision wanted = type_of(dtype, "out"); array.type != wanted)
    refuse_type("out is {}, not {}", type_name(array.type), type_name(wanted));
  array.require_shape(shape);
  operands_.back().is_written = true;
  return output_that(suits_, array);
}

std::pair<nb::object, ResultView> Call::number_result(nb::handle out, nb::handle dtype) {
  const Imports& py = imports();
  const nb::object array = out.is_none() ? allocated({}, dtype, Layout::row_major) : nb::borrow(out);
  size_t offset = 0;
  if (!out.is_none()) {
    if (!nb::isinstance(out, py.array) || !nb::getattr(out, py.dtype).equal(dtype))
      refuse_type("out is not a pyopencl.array.Array of {}", nb::str(dtype).c_str());
    const auto bytes = nb::cast<size_t>(nb::getattr(out, py.offset)), each = nb::cast<size_t>(dtype.attr("itemsize"));
    if (nb::cast<size_t>(out.attr("size")) != 1 || bytes % each != 0) refuse_value("out is not one whole element");
    offset = bytes / each;
  }
  const nb::object memory = nb::getattr(array, py.base_data);
  if (!nb::hasattr(memory, py.int_ptr)) refuse_type("out does not lie in a buffer");
  auto* const buffer = handle_of<cl_mem>(memory);
  operands_.push_back({array, memory, "out", buffer, true});
  return {array, {buffer, offset}};
}

Array Call::copy_of(const Array& array, Layout layout) {
  Call copying(queue_object_, wait_for_, is_any_layout);
  copying.read_as_is(array);
  // By columns, it is still the matrices of a batch that lie one after another.
  const bool turns = layout == Layout::column_major;
  const Array source = turns ? array.transposed() : array;
  Array copy = copying.result(nb::none(), source.shape());
  if (turns) copy = copy.transposed();
  copy_elements(copying, array, copy);
  copy.name = array.name;
  return read_as_is(copy);
}

Array Call::in_layout(const Array& matrix, Layout layout) {
  return matrix.lies_in(layout) ? matrix : copy_of(matrix, layout);
}

Array Call::input_that(Suits suits, const Array& input) {
  return suits(input) ? input : copy_of(input, Layout::row_major);
}

Array Call::output_that(Suits suits, const Array& output) {
  if (suits(output)) return output;
  const Array copy = copy_of(output, Layout::row_major);
  operands_.back().is_written = true;
  return staged_.emplace_back(copy, output).first;
}

nb::object Call::finish(const Array& result) {
  nb::object known = result.object;
  for (const auto& [copy, original] : staged_) {
    Call copying(queue_object_, nb::none(), is_any_layout);
    copying.read_as_is(copy);
    copy_elements(copying, copy, copying.written_as_is(original));
    if (copy.object.is(result.object)) known = original.object;
  }
  return known;
}

bool Call::is_written(const Array& array) const {
  return std::ranges::any_of(operands_,
                             [&](const Operand& each) { return each.is_written && each.array.is(array.object); });
}

Number Call::number(std::complex<double> value, const char* name) const {
  if (value.imag() != 0 && !is_complex(type_))
    refuse_type("{} is complex, but the arrays are {}", name, type_name(type_));
  return {value};
}

hone_scalar Call::scalar(nb::handle given, const char* name) {
  if (!nb::isinstance(given, imports().array)) {
    Complex value;
    if (!nb::try_cast(given, value)) refuse_type("{} is a {}, not a number", name, nb::inst_name(given).c_str());
    return {.scale = number(value, name).value.real(), .imaginary_scale = value.imag()};
  }
  const Array array = read_as_is(Array(given, name));
  if (array.type != type_ && array.type != real_type(type_))
    refuse_type("{} is {}, but the arrays are {}", name, type_name(array.type), type_name(type_));
  if (array.size() != 1) refuse_value("{} has {} elements, not one", name, array.size());
  return {1, {array.buffer, array.offset, array.type != type_ ? 1 : 0}};
}

Number Call::beta(std::complex<double> value, nb::handle out) const {
  if (value != 0.0 && out.is_none()) refuse_value("beta multiplies out, which was not given");
  return number(value, "beta");
}

cl_command_queue Call::queue() {
  if (queue_ != nullptr) return queue_;
  for (const Operand& operand : operands_) {
    if (queue_object_.is_none()) queue_object_ = nb::getattr(operand.array, imports().queue);
  }
  if (queue_object_.is_none()) refuse_value("no array has a queue; give one as queue=");
  if (!nb::isinstance(queue_object_, imports().queue_type)) refuse_type("queue is not a pyopencl.CommandQueue");
  return queue_ = handle_of<cl_command_queue>(queue_object_);
}

void Call::await_events() {
  auto* const context = fact<cl_context>(clGetCommandQueueInfo, queue(), CL_QUEUE_CONTEXT);
  const bool keeps_order = (fact<cl_command_queue_properties>(clGetCommandQueueInfo, queue_, CL_QUEUE_PROPERTIES) &
                            CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  std::vector<cl_event> pending;
  // wait_for may be a generator, whose events would not last.
  std::vector<nb::object> held;
  const auto await = [&](nb::handle events) {
    for (const nb::handle each : events) {
      if (!nb::isinstance(each, imports().event)) refuse_type("wait_for holds something other than a pyopencl.Event");
      auto* const event = handle_of<cl_event>(each);
      auto* const origin = fact<cl_command_queue>(clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE);
      if ((origin == queue_ && keeps_order) || is_complete(event)) continue;
      // Only a flush promises that the other queue ever gets to it.
      if (origin != nullptr && origin != queue_) check(clFlush(origin), "flush a queue");
      pending.push_back(event);
      held.push_back(nb::borrow(each));
    }
  };
  for (const Operand& operand : operands_) {
    if (operand.buffer != nullptr && fact<cl_context>(clGetMemObjectInfo, operand.buffer, CL_MEM_CONTEXT) != context)
      refuse_value("{} belongs to another context than the queue", operand.name);
    await(nb::getattr(operand.array, imports().events));
  }
  if (!wait_for_.is_none()) await(wait_for_);
  if (pending.empty()) return;
  check(clEnqueueBarrierWithWaitList(queue_, static_cast<cl_uint>(pending.size()), pending.data(), nullptr),
        "wait for the arrays' events");
}

void Call::raise(Status failure) const {
  // The library knows the operands by BLAS's names.
  const bool is_overlap = contains(failure.message(), "overlaps");
  for (const Operand& output : operands_) {
    for (const Operand& other : operands_) {
      if (is_overlap && output.is_written && &other != &output && other.buffer == output.buffer)
        Array(output.array, output.name).require_apart_from(Array(other.array, other.name));
    }
  }
  raise_unless_ok(failure);
}

// Array.add_event would make the host wait whenever a dozen calls are queued. The new event follows the old ones, so it
// replaces them, except for those that keep a host's array alive: their destructor waits too.
void Call::announce(cl_event event) {
  const Imports& py = imports();
  const nb::object wrapped = py.event_from_handle(reinterpret_cast<intptr_t>(event), false);
  std::vector<nb::object> held;
  for (const Operand& operand : operands_) {
    if (operand.buffer != nullptr && needs_holding(operand.memory)) held.push_back(operand.memory);
    if (!operand.is_written) continue;
    auto events = nb::cast<nb::list>(nb::getattr(operand.array, py.events));
    for (size_t i = events.size(); i-- > 0;) {
      const nb::object old = events[i];
      if (old.type().is(py.event) || is_complete(handle_of<cl_event>(old))) nb::del(events[i]);
    }
    events.append(wrapped);
  }
  if (!held.empty()) hold_until(event, std::move(held));
}

}  // namespace hone::python
