"""Finds where NVIDIA's machine code uses the registers of a matrix instruction that may still be running.

The hardware does not check that. A slow instruction counts itself on a scoreboard until it is done, and the assembler
has to make a later one wait for that count. It reads what `nvdisasm --print-instruction-encoding` prints.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

# Ordinary instructions have six scoreboards, and those of warp-groups a seventh.
SCOREBOARDS = 7
WARPGROUP_SCOREBOARD = 6
# No wait tells higher counts apart.
MOST_COUNT = 64

LABEL_OR_INSTRUCTION = re.compile(
    r"^(?P<label>\S+):$|/\*(?P<address>\w+)\*/ +(?P<text>.*?) *; +/\* \w+ \*/\s+/\* (?P<high_word>\w+) \*/",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Instruction:
    address: str
    # Without its predicate.
    text: str
    is_predicated: bool
    scoreboard: int | None
    # For each scoreboard that it waits on, how many instructions may still be counted there.
    waits: dict[int, int]
    # The first register of each operand. Operands are aligned, so that tells which others they overlap.
    registers: list[int]

    @property
    def opcode(self) -> str:
        return re.split(r"[. ]", self.text)[0]


def decoded(address: str, text: str, high_word: int) -> Instruction:
    bare = re.sub(r"^@\S+ +", "", text)
    written, awaited = high_word >> 46 & 7, high_word >> 52 & 63
    scoreboard = WARPGROUP_SCOREBOARD if re.match("HGMMA.*gsb0", bare) else written if written < 6 else None
    waits = {}
    if counted := re.search(r"DEPBAR\.LE (?:SB(\d)|gsb0), (\w+)", bare):
        waits[int(counted[1] or WARPGROUP_SCOREBOARD)] = int(counted[2], 16)
    waits |= {board: 0 for board in range(6) if awaited >> board & 1}
    registers = [int(number) for number in re.findall(r"\bR(\d+)", bare)]
    return Instruction(address, bare, bare != text, scoreboard, waits, registers)


class Code:
    def __init__(self, listing: str) -> None:
        self.instructions: list[Instruction] = []
        self.labels: dict[str, int] = {}
        for found in LABEL_OR_INSTRUCTION.finditer(listing):
            if found["label"]:
                self.labels[found["label"]] = len(self.instructions)
            else:
                self.instructions.append(decoded(found["address"], found["text"], int(found["high_word"], 16)))

    def successors(self, index: int) -> Iterator[int]:
        instruction = self.instructions[index]
        # The assembler leaves some loops with a call that never returns.
        if instruction.opcode == "BRA" or re.match(r"CALL\S* `\(\.L", instruction.text):
            yield self.labels[instruction.text.rpartition("(")[2].rstrip(")")]
        is_conditional = instruction.is_predicated or "," in instruction.text
        if is_conditional or instruction.opcode not in ("BRA", "EXIT", "RET"):
            yield index + 1


def sum_registers(product: Instruction) -> range:
    shape = re.match(r"\w+\.(\d+)x(\d+)x", product.text.replace("DMMA.884", "DMMA.8x8x4"))
    assert shape, product.text
    rows, columns = int(shape[1]), int(shape[2])
    count = rows * columns // 16 if product.opcode == "DMMA" else rows * columns // 128
    # One that only ends a group has no sums.
    return range(product.registers[0], product.registers[0] + count) if product.registers else range(0)


def disturbs(user: Instruction, product: Instruction) -> bool:
    if product.opcode == "DMMA":
        return any(register in sum_registers(product) for register in user.registers)
    # A warp-group's instructions follow each other in order. They keep reading a left factor that is in registers.
    if user.opcode == "HGMMA":
        return False
    left = range(product.registers[1], product.registers[1] + 4) if len(product.registers) > 2 else range(0)
    return any(register in sum_registers(product) or register in left for register in user.registers)


def early_user(code: Code, start: int) -> Instruction | None:
    """Follows every path from the matrix instruction at `start` until that is known to be done."""
    product = code.instructions[start]

    # Instructions of one kind finish in order, so a wait for a later one will do.
    def counted(counts: tuple[int, ...], later: Instruction) -> tuple[int, ...]:
        board = later.scoreboard if later.opcode == product.opcode else None
        return tuple(min(count + (i == board), MOST_COUNT) for i, count in enumerate(counts))

    paths = [(start + 1, counted((0,) * SCOREBOARDS, product))]
    seen = set(paths)
    while paths:
        index, counts = paths.pop()
        instruction = code.instructions[index]
        if any(counts[board] > allowed for board, allowed in instruction.waits.items()):
            continue
        if disturbs(instruction, product):
            return instruction
        further = {(successor, counted(counts, instruction)) for successor in code.successors(index)} - seen
        seen |= further
        paths += further
    return None


def early_use(listing: str) -> str:
    """Describes the first use that comes too soon; empty if there is none."""
    code = Code(listing)
    products = [index for index, each in enumerate(code.instructions) if each.opcode in ("DMMA", "HGMMA")]
    if not products:
        raise ValueError("the listing has no matrix instruction that is waited for")
    for index in products:
        if user := early_user(code, index):
            product = code.instructions[index]
            return f"`{user.text}` at {user.address} does not wait for `{product.text}` at {product.address}"
    return ""
