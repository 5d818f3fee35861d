"""The processors that games and training can run on, by name."""

from penlight.engine.errors import InputError

CPU, CUDA = "cpu", "cuda"


def check_device_name(name: str) -> str:
    if (known := name.strip().lower()) not in (CPU, CUDA):
        raise InputError(f"unknown device {name!r}; choose cpu or cuda")
    return known
