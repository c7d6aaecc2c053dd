"""Statement-level transforms. Each is one module with one `Transform` function, listed in `TRANSFORMS`."""

from collections.abc import Callable, Iterable, Sequence

from ..edit import Edit, Patch
from ..preparation import PreparedPaste
from .casing import convert_casing
from .comments import drop_example_comments
from .echoes import drop_echoes
from .event_loops import reuse_event_loop
from .helper_names import name_helper
from .helpers import move_helpers
from .inline_value import extract_inline_value
from .main_guard import unwrap_main_guard
from .methods import move_methods
from .quotes import convert_quotes
from .results import assign_results
from .sample_data import drop_sample_dependents

type Transform = Callable[[PreparedPaste, Sequence[Edit]], Iterable[Patch]]
"""Takes the paste and its replacement edits. The patches refer to `prepared.snippet.code`."""

# A patch's condition sees only the patches of earlier transforms.
TRANSFORMS: tuple[Transform, ...] = (
    unwrap_main_guard,
    name_helper,
    move_helpers,
    move_methods,
    assign_results,
    extract_inline_value,
    drop_sample_dependents,
    drop_echoes,
    reuse_event_loop,
    drop_example_comments,
    convert_casing,
    convert_quotes,
)
