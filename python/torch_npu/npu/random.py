"""Each device has a generator of its own. With the same seed it draws what the CPU's does."""

from collections.abc import Iterable

import torch

from .._library import native
from .devices import Device, device_count, index_of


def _generator(device: Device = None) -> torch.Generator:
    return native.default_generator(index_of(device))


def manual_seed(seed: int) -> None:
    _generator().manual_seed(int(seed))


def manual_seed_all(seed: int) -> None:
    for device in range(device_count()):
        _generator(device).manual_seed(int(seed))


def initial_seed() -> int:
    return _generator().initial_seed()


def get_rng_state(device: Device = None) -> torch.Tensor:
    return _generator(device).get_state()


def set_rng_state(new_state: torch.Tensor, device: Device = None) -> None:
    _generator(device).set_state(new_state)


def get_rng_state_all() -> list[torch.Tensor]:
    return [get_rng_state(device) for device in range(device_count())]


def set_rng_state_all(new_states: Iterable[torch.Tensor]) -> None:
    for device, state in enumerate(new_states):
        set_rng_state(state, device)
