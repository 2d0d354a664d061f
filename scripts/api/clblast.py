"""CLBlast's C++ templates and C functions, which check their arguments as CLBlast does and then call Hone's."""

from dataclasses import dataclass

from api.table import Routine, camel_case, wrapped

WINDOWS = "channels height width kernel_h kernel_w pad_h pad_w stride_h stride_w dilation_h dilation_w".split()
ENUMS = {"layout", "transpose", "triangle", "diagonal", "side"}
BUFFER = [("cl_mem", "@_buffer"), ("size_t", "@_offset")]
BUFFERS = [("cl_mem", "@_buffer"), ("const size_t*", "@_offsets")]
PLACE = "hone::ArrayView(@_buffer, @_offset)"
# For each kind of argument: CLBlast's parameters, and Hone's value. # stands for the operand's shape.
KINDS: dict[str, tuple[list[tuple[str, str]], str]] = {
    "size": ([("size_t", "@")], "@"),
    "scalar": ([("{scalar}", "@")], "scalar(@)"),
    "real": ([("{real}", "@")], "@"),
    "scalars": ([("const {scalar}*", "@")], "scalars(@, batch).data()"),
    "vector": ([*BUFFER, ("size_t", "@_inc")], "vector_of(#, @_buffer, @_offset, @_inc)"),
    "vectors": ([*BUFFERS, ("size_t", "@_inc")], "Vectors(#, @_buffer, @_offsets, @_inc, batch)"),
    "matrix": ([*BUFFER, ("size_t", "@_ld")], "hone::MatrixView(@_buffer, @_ld, @_offset)"),
    "strided": (
        [*BUFFER, ("size_t", "@_ld"), ("size_t", "@_stride")],
        "hone::MatrixView(@_buffer, @_ld, @_offset, @_stride)",
    ),
    "listed": ([*BUFFERS, ("size_t", "@_ld")], "hone::MatrixList{@_buffer, @_ld, @_offsets}"),
    "windows": (
        [("{enum}KernelMode", "mode"), *(("size_t", name) for name in WINDOWS)],
        "hone_windows{channels, {height, width}, {kernel_h, kernel_w}, {pad_h, pad_w}, {stride_h, stride_w}, "
        "{dilation_h, dilation_w}, mode == KernelMode::kConvolution}",
    ),
    **dict.fromkeys(("array", "number", "result", "total", "index"), (BUFFER, PLACE)),
    **{kind: ([("{enum}" + kind.title(), "@")], f"static_cast<hone::{kind.title()}>(@)") for kind in ENUMS},
}
# Whose status codes an operand gets. Before 1.7.0, CLBlast has none for z.
CODES = {"a": "kA", "ap": "kA", "b": "kB", "weights": "kB", "c": "kC", "result": "kC", "x": "kX", "y": "kY", "z": "kY"}
UNCHECKED = {"image", "columns"}
QUEUE = "cl_command_queue* queue, cl_event* event"


@dataclass(frozen=True)
class Type:
    c: str
    cpp: str
    real: str


TYPES = {
    "h": Type("cl_half", "cl_half", "cl_half"),
    "s": Type("float", "float", "float"),
    "d": Type("double", "double", "double"),
    "c": Type("cl_float2", "std::complex<float>", "float"),
    "z": Type("cl_double2", "std::complex<double>", "double"),
}


def names(routine: Routine) -> dict[str, list[str]]:
    """The letters of the precisions of each of CLBlast's templates."""
    letters: dict[str, list[str]] = {}
    for precision in routine.precisions():
        name = routine.complex_name if precision.letter in "cz" and routine.complex_name else routine.name
        if precision.letter in routine.clblast_only:
            unprefixed = name.removeprefix("i") if "index" in routine.kinds().values() else name
            letters.setdefault(camel_case(unprefixed), []).append(precision.letter)
    return letters


def parameters(routine: Routine) -> list[tuple[str, str]]:
    """A reduction's result comes right after n."""
    order = list(routine.kinds().items())
    if order[-1][1] in ("result", "total", "index"):
        order.insert(1, order.pop())
    return [(typed, spelt.replace("@", name)) for name, kind in order for typed, spelt in KINDS[kind][0]]


def declared(routine: Routine, **types: str) -> str:
    return ", ".join(f"{typed.format(**types)} {name}" for typed, name in parameters(routine))


def template_types(routine: Routine) -> dict[str, str]:
    """A Hermitian routine is a template of the types of its scalars, which may be real."""
    kinds = set(routine.kinds().values())
    if not routine.real_as or "real" not in kinds:
        return {"scalar": "T", "real": "T", "element": "Element<T>"}
    if "scalar" in kinds:
        return {"scalar": "T", "real": "U", "element": "T"}
    return {"scalar": "", "real": "T", "element": "std::complex<T>"}


def template_arguments(routine: Routine, letter: str) -> str:
    types, given = template_types(routine), TYPES[letter]
    return given.real if not types["scalar"] else f"{given.cpp}, {given.real}" if types["real"] == "U" else given.cpp


def checks(routine: Routine) -> str:
    kinds = routine.kinds()
    is_band = any(shape.startswith("band") for shape in routine.shapes.values())
    sizes = [name for name in ("m", "n", "filters", *(() if is_band else ("k",))) if name in kinds]
    sizes += WINDOWS[:3] if "windows" in kinds else []
    text = f"Checks(sizeof(Own), {{{', '.join(sizes)}}}{', layout' if 'layout' in kinds else ''})"
    for name, shape in routine.shapes.items():
        if name in UNCHECKED:
            continue
        codes = "kScalar" if shape.isdigit() else CODES[name]
        batch = ", batch" if kinds[name] in ("strided", "listed") else ""
        text += (
            f"\n      .index({name})"
            if kinds[name] == "index"
            else f"\n      .operand({codes}, {shape}, {name}{batch})"
        )
    return text


def template(routine: Routine, name: str) -> str:
    types = template_types(routine)
    # Hone needs no temporary buffer.
    spare = ", cl_mem /*temp_buffer*/" if name == "Gemm" else ""
    lines = [f"template <typename T{', typename U' if types['real'] == 'U' else ''}>\n"]
    lines += [wrapped(f"StatusCode {name}({declared(routine, enum='', **types)}, {QUEUE}{spare}) {{")]
    lines += [f"  using Own = {types['element']};\n"]
    if "batch" in routine.kinds():
        lines += ["  if (batch == 0) return StatusCode::kInvalidBatchCount;\n"]
    passed = []
    for argument, kind in routine.kinds().items():
        spelt, value = KINDS[kind]
        value = value.replace("@", argument).replace("#", routine.shapes.get(argument, ""))
        if len(spelt) > 1:
            lines += [wrapped(f"  const auto {argument} = {value};")]
        passed += [argument if len(spelt) > 1 else value]
    lines += [f"  return {checks(routine)}\n"]
    call = f"served::{routine.name}<Own>({', '.join(passed)}, *queue, event)"
    return "".join(lines) + wrapped(f"      .then(queue, [&] {{ return {call}; }});") + "}\n"


def templates(routine: Routine) -> str:
    text = ""
    for name, letters in names(routine).items():
        instances = [f"{name}<{template_arguments(routine, letter)}>" for letter in letters]
        text += template(routine, name) + "".join(f"template decltype({each}) {each};\n" for each in instances)
    return text


def c_function(routine: Routine, name: str, letter: str) -> str:
    kinds, given = set(routine.kinds().values()), TYPES[letter]
    prefix = {"c": "Sc", "z": "Dz"}.get(letter, letter.upper()) if "total" in kinds else letter.upper()
    c_name = f"CLBlast{'i' if 'index' in kinds else ''}{prefix}{name[0].lower()}{name[1:]}"
    head = f"({declared(routine, enum='CLBlast', scalar=given.c, real=given.real)}, {QUEUE}"
    passed = ", ".join(
        f"converted({each}, batch).data()" if typed == "const {scalar}*" else each
        for typed, each in parameters(routine)
    )
    target = f"call(clblast::{name}<{template_arguments(routine, letter)}>, {passed}, queue, event"
    if name != "Gemm":
        return f"CLBlastStatusCode {c_name}{head}) {{ return {target}); }}\n"
    return (
        f"CLBlastStatusCode {c_name}{head}) {{ return {target}, nullptr); }}\n"
        f"CLBlastStatusCode {c_name}WithTempBuffer{head}, cl_mem temp_buffer) {{ return {target}, temp_buffer); }}\n"
    )


def c_functions(routine: Routine) -> str:
    return "".join(c_function(routine, name, letter) for name, letters in names(routine).items() for letter in letters)
