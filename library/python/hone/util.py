"""What Kernel Tuner's scripts import from kernel_tuner.util."""

from collections.abc import Collection, Mapping


def get_config_string(
    params: Mapping[str, object], keys: Collection[str] | None = None, units: Mapping[str, str] | None = None
) -> str:
    """Such as "block_size_x=256, time=0.0113"."""
    return ", ".join(
        f"{key}={format(value, '.4g') if isinstance(value, float) else value}{(units or {}).get(key, '')}"
        for key, value in params.items()
        if not keys or key in keys
    )
