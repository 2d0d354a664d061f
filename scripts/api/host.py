"""libhone_blas: a row that describes each routine, and its functions under the names that programs call."""

import re
import string

from api.table import Precision, Routine, wrapped

# The system's BLAS, and those in the wheels of SciPy, NumPy 1 and NumPy 2. A name that ends in 64_ has wide integers.
FORTRAN_NAMES = ("{}_", "scipy_{}_", "scipy_{}_64_")
CBLAS_NAMES = ("cblas_{}", "cblas_{}64_", "scipy_cblas_{}64_")
WINDOWS = "mode channels height width kernel_h kernel_w pad_h pad_w stride_h stride_w dilation_h dilation_w".split()
RESULTS = ("result", "total", "index")
OPERANDS = ("vector", "matrix", "array", "number", *RESULTS)
# Where HostCall keeps an argument, if not under its own name.
MEMBERS = {"trans": "transa", "cosine": "alpha", "sine": "beta"}
CHECKS = {
    "layout": "is_row_major(given.@)",
    "transpose": "transposition(given.@)",
    "triangle": "is_lower(given.@)",
    "diagonal": "is_unit(given.@)",
    "side": "is_left(given.@)",
    "windows": "windows_from(&given.@)",
}


def is_complex(precision: Precision) -> bool:
    return precision.scalar != precision.real


def precisions(routine: Routine) -> list[Precision]:
    """Where CLBlast lacks a precision, so does BLAS."""
    letters = routine.clblast_only or routine.only
    return [each for each in routine.precisions() if each.letter in "sdcz" and each.letter in letters]


def blas_name(routine: Routine, precision: Precision) -> str:
    name, kinds = routine.c_name(precision).removeprefix("hone_"), routine.kinds().values()
    if "index" in kinds:
        return f"i{precision.letter}{name[2:]}"
    return {"c": "s", "z": "d"}.get(precision.letter, "") + name if "total" in kinds else name


def parameter(routine: Routine, name: str, kind: str) -> str:
    if kind in OPERANDS:
        use = "update" if name in routine.updates.split() else "set" if name in routine.sets.split() else "read"
        return f"{{Kind::{kind}, Use::{use}}}"
    return f"{{Kind::{'real_' + MEMBERS.get(name, name) if kind == 'real' else name}}}"


def row(routine: Routine) -> str:
    if not routine.host:
        return ""
    kinds = routine.kinds()
    operands = [name for name, kind in kinds.items() if kind in OPERANDS]
    values = {name: CHECKS.get(kind, "given.@").replace("@", MEMBERS.get(name, name)) for name, kind in kinds.items()}
    for place, name in enumerate(operands):
        values[name] = f"on[{place}].{'matrix' if kinds[name] == 'matrix' else 'vector'}()"

    def shape(name: str) -> str:
        text = re.sub(
            r"\w+",
            lambda word: f"given.{MEMBERS.get(word[0], word[0])}" if word[0] in kinds else word[0],
            routine.shapes[name],
        )
        return text if kinds[name] == "matrix" else f"line({text})"

    names = {each.letter: blas_name(routine, each) for each in precisions(routine)}
    spelt = ", ".join(f'"{names.get(letter, "")}"' for letter in "sdcz")
    shapes = ", ".join(map(shape, operands))
    unused = "" if "given" in shapes else "[[maybe_unused]] "
    call = string.Template(routine.call).substitute(values)
    return (
        f'{{.name = "{routine.name}",\n .blas_names = {{{spelt}}},\n'
        f" .has_fortran = {str('fortran' in routine.host).lower()},\n"
        f" .is_conjugated = {str(bool(routine.real_as)).lower()},\n"
        + wrapped(f" .parameters = {{{', '.join(parameter(routine, *each) for each in kinds.items())}}},")
        + wrapped(f" .shapes = []({unused}const HostCall& given) {{ return Shapes{{{shapes}}}; }},")
        + wrapped(f" .enqueue = [](Call& call, {unused}const HostCall& given, const Places& on) {{ {call}; }}}},")
    )


def parameters(routine: Routine, precision: Precision, is_cblas: bool) -> list[tuple[str, str]]:
    """Types and names. Fortran passes everything by address."""
    integer = "Integer" if is_cblas else "Address"
    listed = []
    for name, kind in routine.kinds().items():
        if kind == "windows":
            listed += [(integer, each) for each in WINDOWS]
        elif kind in ("real", "number") or (kind == "scalar" and not is_complex(precision)):
            listed += [(precision.real if is_cblas else "Address", name)]
        elif kind in ("scalar", "array"):
            listed += [("Address", name)]
        elif kind in ("vector", "matrix"):
            listed += [("Address", name), (integer, f"{'inc' if kind == 'vector' else 'ld'}{name}")]
        elif kind == "result" and is_complex(precision):
            # Some Fortran compilers pass the address of a complex result first, which takes one more argument.
            listed += [("Address", name if is_cblas else "spare")]
        elif kind not in RESULTS and (is_cblas or kind != "layout"):
            listed += [(integer, name)]
    return listed


def volume(routine: Routine, name: str) -> str:
    """A product of sizes that is quick to work out, and tells the calls that are surely too small."""
    kinds = routine.kinds()
    read = f"{'value' if 'cblas' in name else 'pointee'}<{'int64_t' if name.endswith('64_') else 'int32_t'}>"
    m, n, k = (f"{read}({size})" for size in "mnk")
    if "n" not in kinds:
        return "0"
    if not {"a", "ap"} & set(kinds):
        return n
    area = f"{m if 'm' in kinds else n} * {n}"
    if "side" in kinds:
        return f"{area} * std::max({m}, {n})"
    return f"{area} * {k}" if "c" in kinds else area


def entry_point(routine: Routine, precision: Precision, spelling: str) -> str:
    is_cblas, kinds = "cblas" in spelling, routine.kinds().values()
    has_complex_result = "result" in kinds and is_complex(precision)
    name = spelling.format(blas_name(routine, precision) + ("_sub" if has_complex_result and is_cblas else ""))
    size = volume(routine, name)
    result = "Integer" if "index" in kinds else precision.real if {"result", "total"} & set(kinds) else "void"
    if has_complex_result:
        result, size = ("void", size) if is_cblas else (f"Pair<{precision.real}>", "0")
    listed = parameters(routine, precision, is_cblas)
    declared, passed = ", ".join(map(" ".join, listed)), ", ".join(each for _, each in listed)
    return (
        f'{result} {name}({declared}) {{ static constinit Symbol own{{"{name}"}}; '
        f"return serve<{result}>(own, {size}, {passed}); }}\n"
    )


def entry_points(routine: Routine) -> str:
    spellings = FORTRAN_NAMES + CBLAS_NAMES if "fortran" in routine.host else CBLAS_NAMES[:1] if routine.host else ()
    return "".join(entry_point(routine, each, spelling) for each in precisions(routine) for spelling in spellings)
