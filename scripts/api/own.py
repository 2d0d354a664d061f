"""Hone's C and C++ functions."""

import string

from api.table import PRECISIONS, Routine, wrapped


def prototypes(routine: Routine) -> str:
    """A line for each precision, so that grep shows a whole prototype and what it does."""
    heading = f"/* {routine.name}{': ' if routine.details else ''}{routine.details} */\n"
    return heading + "".join(
        f"HONE_API {routine.signature(each)}; /* {routine.about} */\n" for each in routine.precisions()
    )


def template(routine: Routine) -> str:
    remark = f" In a real precision this is {routine.real_as}." if routine.real_as else ""
    parameters = f"{routine.listed('cpp')}, cl_command_queue queue, cl_event* event = nullptr"
    functions = ", ".join(routine.c_name(each) if each.letter in routine.only else "nullptr" for each in PRECISIONS)
    return (
        f"/// {routine.about}.{remark}\ntemplate <typename Element>\n"
        + wrapped(f"Status {routine.name}({parameters}) {{")
        + wrapped(f"  const auto function = detail::pick<Element>({functions});")
        + wrapped(f"  return {{function({routine.listed('cpp_to_c')}, queue, event)}};")
        + "}\n"
    )


def definitions(routine: Routine) -> str:
    call = string.Template(routine.call).substitute(routine.forms("checked"))
    return "".join(
        f"{routine.signature(each)} {{ return submitted(Precision::{each.name}, queue, event, "
        f"[&](Call& call) {{ blas::{call}; }}); }}\n"
        for each in routine.precisions()
    )
