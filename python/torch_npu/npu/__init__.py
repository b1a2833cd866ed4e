"""`torch.npu`: the twin of `torch.cuda`."""

from types import SimpleNamespace

from torch.accelerator import (
    empty_cache,
    max_memory_allocated,
    max_memory_reserved,
    memory_allocated,
    memory_reserved,
    memory_stats,
    reset_peak_memory_stats,
)
from torch.accelerator import get_memory_info as mem_get_info

from . import amp
from .amp import get_amp_supported_dtype, is_bf16_supported
from .devices import (
    _is_in_bad_fork,
    current_device,
    device,
    device_count,
    get_device_name,
    get_device_properties,
    init,
    is_available,
    is_initialized,
    set_compile_mode,
    set_device,
    synchronize,
)
from .graphs import NPUGraph, graph, graph_pool_handle, is_current_stream_capturing
from .random import (
    get_rng_state,
    get_rng_state_all,
    initial_seed,
    manual_seed,
    manual_seed_all,
    set_rng_state,
    set_rng_state_all,
)
from .streams import Event, Stream, current_stream, default_stream, set_stream, stream

# Belay gives a tensor a private format only when asked to, whatever this says.
config = SimpleNamespace(allow_internal_format=False)
reset_max_memory_allocated = reset_peak_memory_stats
