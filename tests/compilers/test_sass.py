"""scripts/sass.py, on short listings in nvdisasm's format."""

import pytest
import sass

FIRST, SECOND = "DMMA.16x8x4 R8, R4, R2, R8", "DMMA.16x8x4 R16, R4, R2, R16"
READ_FIRST = "F2F.F32.F64 R0, R14"
FROM_MEMORY = "HGMMA.64x16x16.F32 R24, gdesc[UR4], R24, gsb0"


def line(text: str, counts_on: int = 7, awaits: int | None = None) -> str:
    high_word = counts_on << 46 | 7 << 49 | (0 if awaits is None else 1 << 52 + awaits)
    return f"  /*00a0*/   {text} ;   /* 0x{0:016x} */\n      /* 0x{high_word:016x} */\n"


def is_early(*lines: str) -> bool:
    return bool(sass.early_use("".join(lines) + line("EXIT")))


def from_registers(first: int) -> str:
    return line(f"HGMMA.64x16x16.F32 R24, R{first}, gdesc[UR4], R24, gsb0")


def await_all_but(groups: int) -> str:
    return line(f"WARPGROUP.DEPBAR.LE gsb0, {groups:#x}")


def test_a_read_has_to_await_the_scoreboard_of_its_product() -> None:
    assert not is_early(line(FIRST, counts_on=5), line(READ_FIRST, awaits=5))
    assert is_early(line(FIRST, counts_on=5), line(READ_FIRST))
    assert is_early(line(FIRST, counts_on=5), line(READ_FIRST, awaits=4))


def test_other_registers_are_free() -> None:
    assert not is_early(line(FIRST, counts_on=5), line("IADD3 R16, R7, UR8, RZ"))


def test_only_a_later_product_stands_in_for_one_without_a_scoreboard() -> None:
    assert not is_early(line(FIRST), line(SECOND, counts_on=5), line(READ_FIRST, awaits=5))
    assert is_early(line(FIRST), line("LDS R1, [R3]", counts_on=5), line(READ_FIRST, awaits=5))


@pytest.mark.parametrize("allowed", [0, 1, 2])
def test_a_counting_wait_covers_all_but_the_latest(allowed: int) -> None:
    products = line(FIRST, counts_on=5) + line(SECOND, counts_on=5)
    assert is_early(products, line(f"DEPBAR.LE SB5, {allowed:#x}"), line(READ_FIRST)) == (allowed == 2)


def test_a_wait_at_the_head_of_a_loop_does_not_cover_its_exit() -> None:
    loop = ".L_x_1:\n" + line(FIRST, counts_on=5, awaits=5) + line("@P2 BRA `(.L_x_1)")
    assert is_early(loop, line(READ_FIRST))
    assert not is_early(loop, line(READ_FIRST, awaits=5))


def test_a_wait_that_a_branch_skips_does_not_count() -> None:
    skipped = line("@P0 BRA `(.L_x_1)") + line("NOP", awaits=5) + ".L_x_1:\n"
    assert is_early(line(FIRST, counts_on=5), skipped, line(READ_FIRST))


def test_a_warp_groups_sums_are_read_after_its_wait() -> None:
    read = line("FADD R0, R31, R1")
    assert not is_early(line(FROM_MEMORY), line(FROM_MEMORY), await_all_but(0), read)
    assert is_early(line(FROM_MEMORY), line(FROM_MEMORY), await_all_but(1), read)


def test_a_left_factor_in_registers_stays_until_its_group_is_done() -> None:
    two_groups = from_registers(4) + from_registers(8) + await_all_but(1)
    assert not is_early(two_groups, line("MOV R7, R1"))
    assert is_early(two_groups, line("MOV R11, R1"))


def test_a_listing_that_is_not_understood_does_not_pass() -> None:
    with pytest.raises(ValueError, match="no matrix instruction"):
        sass.early_use(f"{FIRST}\n")


def test_a_call_that_leaves_a_loop_is_followed() -> None:
    def loop(awaits: int | None) -> str:
        body = line("DMMA.884 R8, R4, R2, R8", counts_on=5, awaits=5)
        leaving = line("@P0 CALL.REL.NOINC `(.L_x_2)", awaits=awaits)
        return ".L_x_1:\n" + body + leaving + line("BRA `(.L_x_1)") + ".L_x_2:\n"

    assert is_early(loop(awaits=None), line("DADD R0, R10, R2"))
    assert not is_early(loop(awaits=5), line("DADD R0, R10, R2"))
    assert not is_early(loop(awaits=None), line("DADD R0, R12, R2"))
