"""The rows of library/routines.toml."""

import textwrap
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Precision:
    letter: str
    name: str
    scalar: str
    real: str


PRECISIONS = [
    Precision("h", "f16", "float", "float"),
    Precision("b", "bf16", "float", "float"),
    Precision("s", "f32", "float", "float"),
    Precision("d", "f64", "double", "double"),
    Precision("c", "c32", "cl_float2", "float"),
    Precision("z", "c64", "cl_double2", "double"),
]


@dataclass(frozen=True)
class Argument:
    """One argument in its four forms, in which @ stands for its name."""

    c: str
    cpp: str
    cpp_to_c: str
    checked: str


def enumerator(name: str, check: str) -> Argument:
    return Argument(f"hone_{name} @", f"{name.title()} @", "detail::plain(@)", f"{check}(@)")


KINDS = {
    "size": Argument("size_t @", "size_t @", "@", 'checked_size(@, "@")'),
    "scalar": Argument("Scalar @", "Scalar<Element> @", "detail::plain(@)", "number(@)"),
    "real": Argument("Real @", "Real<Element> @", "@", "number(@)"),
    "scalars": Argument(
        "const Scalar* @", "const Scalar<Element>* @", "detail::plain(@, batch).data()", "listed(@, batch)"
    ),
    "ratio": Argument("const hone_scalar* @", "const hone_scalar& @", "&@", "ratio_from(@)"),
    "vector": Argument(
        "cl_mem @, size_t @_offset, ptrdiff_t inc@",
        "const VectorView& @",
        "@.buffer, @.offset, @.increment",
        "vector(@, @_offset, inc@)",
    ),
    "result": Argument("cl_mem @, size_t @_offset", "const ResultView& @", "@.buffer, @.offset", "vector(@, @_offset)"),
    "array": Argument("cl_mem @, size_t @_offset", "const ArrayView& @", "@.buffer, @.offset", "vector(@, @_offset)"),
    "vectors": Argument(
        "cl_mem @, const size_t* @_offsets, ptrdiff_t inc@",
        "const VectorList& @",
        "@.buffer, @.offsets, @.increment",
        "ListedVectors{@, listed(@_offsets, batch), inc@}",
    ),
    "windows": Argument("const hone_windows* @", "const hone_windows& @", "&@", "windows_from(@)"),
    "matrix": Argument(
        "cl_mem @, size_t @_offset, size_t ld@",
        "const MatrixView& @",
        "@.buffer, @.offset, @.ld",
        "matrix(@, @_offset, ld@)",
    ),
    "strided": Argument(
        "cl_mem @, size_t @_offset, size_t ld@, size_t @_stride",
        "const MatrixView& @",
        "@.buffer, @.offset, @.ld, @.stride",
        "matrix(@, @_offset, ld@, @_stride)",
    ),
    "listed": Argument(
        "cl_mem @, const size_t* @_offsets, size_t ld@",
        "const MatrixList& @",
        "@.buffer, @.offsets, @.ld",
        'ListedMatrices{@, listed(@_offsets, batch), checked_size(ld@, "ld@")}',
    ),
    "layout": enumerator("layout", "is_row_major"),
    "transpose": enumerator("transpose", "transposition"),
    "triangle": enumerator("triangle", "is_lower"),
    "diagonal": enumerator("diagonal", "is_unit"),
    "side": enumerator("side", "is_left"),
}
# A result that is real even for complex data, and one that is a cl_uint.
KINDS["total"] = KINDS["index"] = KINDS["result"]
# One element, which CBLAS passes by value.
KINDS["number"] = KINDS["array"]

# The kind of an argument that is not written as NAME:KIND, unless its name is itself a kind.
ARGUMENTS = {
    name: kind
    for kind, names in {
        "size": "m n k kl ku filters batch",
        "scalar": "alpha beta",
        "scalars": "alphas betas",
        "vector": "x y z",
        "array": "ap image columns weights",
        "matrix": "a b c",
        "transpose": "trans transa transb",
    }.items()
    for name in names.split()
}


@dataclass(frozen=True)
class Routine:
    name: str
    about: str
    arguments: str
    call: str
    details: str = ""
    complex_name: str = ""
    real_as: str = ""
    only: str = "h b s d c z"
    clblast_only: str = "h s d c z"
    host: str = "fortran cblas"
    updates: str = ""
    sets: str = ""
    shapes: dict[str, str] = field(default_factory=dict)
    python: list[str] = field(default_factory=list)

    def kinds(self) -> dict[str, str]:
        """By the argument's name."""
        words = [word.partition(":") for word in self.arguments.split()]
        return {name: kind or ARGUMENTS.get(name, name) for name, _, kind in words}

    def forms(self, form: str) -> dict[str, str]:
        """Each argument's text in one of the forms of Argument, by its name."""
        return {name: getattr(KINDS[kind], form).replace("@", name) for name, kind in self.kinds().items()}

    def listed(self, form: str) -> str:
        return ", ".join(self.forms(form).values())

    def precisions(self) -> list[Precision]:
        offered = [each for each in PRECISIONS if each.letter in self.only]
        return [each for each in offered if not self.real_as or each.scalar != each.real]

    def c_name(self, precision: Precision) -> str:
        other = self.complex_name if precision.scalar != precision.real else self.real_as
        return f"hone_{precision.letter}{other or self.name}"

    def signature(self, precision: Precision) -> str:
        parameters = self.listed("c").replace("Scalar", precision.scalar).replace("Real", precision.real)
        return f"hone_status {self.c_name(precision)}({parameters}, cl_command_queue queue, cl_event* event)"


def wrapped(line: str) -> str:
    return textwrap.fill(line, 120, subsequent_indent="      ", break_on_hyphens=False) + "\n"


def camel_case(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))
