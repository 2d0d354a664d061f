"""Python's functions, and their stubs."""

import re
from dataclasses import dataclass

from api.table import PRECISIONS, Routine, camel_case, wrapped


@dataclass(frozen=True)
class Parameter:
    annotation: str
    default: str = ""
    cpp_default: str = ""


FLAG = Parameter("bool", "False", "false")
SCALARS = {"alpha": "complex", "beta": "complex", "cosine": "float", "sine": "float"}
POSITIONAL = {"below": "int", "kernel": "_Pair", "alphas": "Sequence[complex]"}
KEYWORDS = {
    "out": Parameter("Array | None", "None", "nb::none()"),
    "rows": Parameter("int | None", "None", "nb::none()"),
    "betas": Parameter("Sequence[complex] | None", "None", "nb::none()"),
    "stride": Parameter("_Pair", "1", "1"),
    "padding": Parameter("_Pair", "0", "0"),
    "dilation": Parameter("_Pair", "1", "1"),
    "alpha": Parameter("complex", "1.0", "1.0"),
    "beta": Parameter("complex", "0.0", "0.0"),
}


@dataclass(frozen=True)
class Function:
    name: str
    form: str
    positional: list[str]
    keywords: list[str]
    result: str


def function_of(routine: Routine) -> Function:
    parts = re.fullmatch(r"(?:(\w+) = )?(\w+)(?:<([\w:]+)>)?\(([^*]*)\*?(.*)\)(?: -> (\w+))?", routine.python[0])
    if parts is None:
        raise ValueError(f"{routine.name}: python does not begin with a call such as form(x, *, out)")
    name, form, storage, positional, keywords, result = parts.groups()
    arguments = ", ".join(filter(None, (f"routines::{camel_case(routine.name)}", storage)))
    return Function(
        name or routine.name,
        f"forms::{form}<{arguments}>",
        re.findall(r"\w+", positional),
        re.findall(r"\w+", keywords),
        result or "Array",
    )


def callable_type(routine: Routine) -> str:
    """The routine's template as a type, with the types that Python's scalars have."""
    scalars = {name: "double" if routine.kinds().get(name) == "real" else "Complex" for name in ("alpha", "beta")}
    offered = ", ".join(str(each.letter in routine.only).lower() for each in PRECISIONS)
    return f"""struct {camel_case(routine.name)} {{
  static constexpr std::array<bool, 6> kIsOffered = {{{offered}}};
  using Alpha = {scalars["alpha"]};
  using Beta = {scalars["beta"]};
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) {{ return hone::{routine.name}<Element>(arguments...); }}
}};
"""


def definition(routine: Routine) -> str:
    if not routine.python:
        return ""
    function = function_of(routine)
    arguments = [f'"{name}"_a' for name in function.positional] + ["kKeywords"]
    arguments += [f'"{name}"_a = {KEYWORDS.get(name, FLAG).cpp_default}' for name in function.keywords]
    return f'  define(m, "{function.name}", "{routine.python[1]}",\n' + wrapped(
        f"      {function.form}, {', '.join(arguments)});"
    )


def stub(routine: Routine) -> str:
    if not routine.python:
        return ""
    function = function_of(routine)

    def annotation(name: str, otherwise: str) -> str:
        if name not in SCALARS or name not in routine.kinds():
            return otherwise
        number = "float" if routine.kinds()[name] == "real" else SCALARS[name]
        return f"{number} | Array" if "Indirect" in function.form else number

    arguments = [f"{name}: {annotation(name, POSITIONAL.get(name, 'Array'))}" for name in function.positional] + ["*"]
    for name in function.keywords:
        keyword = KEYWORDS.get(name, FLAG)
        arguments += [f"{name}: {annotation(name, keyword.annotation)} = {keyword.default}"]
    arguments += ["queue: _Queue = None", "wait_for: _Events = None"]
    return (
        f"def {function.name}(\n" + "".join(f"    {each},\n" for each in arguments) + f") -> {function.result}: ...\n"
    )
